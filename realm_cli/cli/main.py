"""The `realm` command. Each subcommand imports what it needs when it runs, so that --help stays quick."""

import io
import os
import sys

import typer

from realm_cli.cli import ask, eval, index, models, search, status, trace, tune
from realm_cli.cli.common import EXIT_ERROR, print_error
from realm_cli.errors import RealmError

app = typer.Typer(
    name="realm",
    help="Answer questions over a folder of documents, with a local model that pauses to search.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(index.index)
app.command()(search.search)
app.command()(ask.ask)
app.command()(trace.trace)
app.command()(status.status)
app.command("eval")(eval.evaluate)
app.command()(tune.tune)
app.add_typer(models.app, name="models")


def run() -> None:
    # realm's matrices are small, and idle BLAS threads would spin on the cores that llama.cpp needs.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # documents hold letters that a pipe's encoding may lack
    if "--json" not in sys.argv:
        app()
        return
    try:  # a program that asked for JSON gets it for a wrong flag too
        sys.exit(app(standalone_mode=False))
    except Exception as error:
        if not hasattr(error, "format_message"):  # the mark of a usage error, whose class typer keeps private
            raise
        print_error(RealmError(error.format_message(), "See `realm --help`."), as_json=True)
        sys.exit(EXIT_ERROR)
