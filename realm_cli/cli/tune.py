"""`realm tune`: fit realm to the user's model and folder."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer

from realm_cli.cli.common import IndexOption, JsonOption, console, print_json, reported_errors, styled
from realm_cli.cli.options import ModelOption, ServerOption, ThinkOption
from realm_cli.errors import RealmError

_ROWS = {
    "f1": ("F1", ".0%"),
    "not_found": ("Not found", ".0%"),
    "retrievals": ("Retrievals", ".2f"),
    "tokens": ("Tokens", ",.0f"),
    "reciprocal_rank": ("Reciprocal rank", ".2f"),
}


def tune(
    questions_file: Annotated[
        Path | None,
        typer.Argument(
            metavar="[QUESTIONS.jsonl]", help="As for `realm eval`. Without one, realm writes its own."
        ),
    ] = None,
    minutes: Annotated[float, typer.Option(help="Stop after about this long. Run it again to go on.")] = 20,
    retriever: Annotated[
        bool, typer.Option("--retriever", help="Also train the query side of search.")
    ] = False,
    strategy: Annotated[
        str, typer.Option(help="Teach skr, adaptive-rag, probing-rag or skill-rag in place of realm.")
    ] = "realm",
    reset: Annotated[bool, typer.Option("--reset", help="Forget all that was tuned for this index.")] = False,
    model: ModelOption = None,
    server: ServerOption = None,
    think: ThinkOption = None,
    index: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """Fit the signals, the pauses and "not found" to your model and folder."""
    with reported_errors(as_json):
        from realm_cli.api import Realm
        from realm_cli.cli.reporter import TerminalReporter
        from realm_cli.evaluation.questions import read_questions

        if reset and (questions_file or retriever):
            raise RealmError(
                "--reset does not go with a question file or --retriever.", "Reset first, then tune."
            )
        if strategy != "realm" and (reset or retriever):
            raise RealmError("--strategy does not go with --reset or --retriever.", "Run them apart.")
        if not 0 < minutes < math.inf:
            raise RealmError(f"--minutes is {minutes:g}.", "It must be a number above 0.")
        with TerminalReporter() as reporter:
            realm = Realm(index, reporter=reporter, model=model, server=server, think=think)
            if reset:
                report = {"reset": realm.reset_tuning()}
            else:
                report = realm.tune(
                    read_questions(questions_file) if questions_file else None,
                    60 * minutes,
                    retriever,
                    strategy,
                )
    if as_json:
        print_json(report)
    elif reset:
        print("Tuning is reset." if report["reset"] else "Nothing had been tuned.")
    elif strategy != "realm":
        _show_labels(report)
    else:
        _show(report, retriever)


def _show_labels(report: dict[str, Any]) -> None:
    labels = ", ".join(f"{count} {label}" for label, count in report["labels"].items()) or "none"
    console().print(
        styled(f"{report['studied']} questions studied with {report['model']}. Labels: {labels}.")
    )
    if report["kept"]:
        print(f"{report['strategy']} is ready. Compare it with `realm eval`, on other questions.")
    else:
        print(
            "That is too little to learn from, so nothing has changed. Give it more questions or --minutes."
        )


def _show(report: dict[str, Any], retriever: bool) -> None:
    out = console()
    counts = f"{report['studied']} questions studied, {report['held_back']} held back"
    out.print(styled(f"{counts}, with {report['model']}", "bold"))
    if report["policy"]:
        _compare('Signals, pauses and "not found"', report["policy"])
        if report["retriever"]:
            _compare("Query side of search", report["retriever"])
        elif retriever:
            out.print("\nToo few searches had a sure passage to train the query side on.")
    else:
        remedy = "" if report["out_of_time"] else " Give it a file of questions."
        out.print(f"That is too few to fit anything, so nothing has changed.{remedy}")
    if report["out_of_time"]:
        out.print("\nThe time ran out before the questions did. Run the same command again to go on.")


def _compare(title: str, comparison: dict[str, Any]) -> None:
    out = console()
    out.print(styled(f"\n{title:34}{'before':>8}{'after':>8}", "bold"))
    for name, (label, form) in _ROWS.items():
        if name in comparison["before"]:
            out.print(f"{label:34}{comparison['before'][name]:>8{form}}{comparison['after'][name]:>8{form}}")
    if comparison["kept"]:
        out.print(styled("Better on the held-back questions, so it is kept.", "green"))
    else:
        out.print("No better on the held-back questions, so nothing has changed.")
