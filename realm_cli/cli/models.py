"""`realm models`: list, fetch, choose and delete language models."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from realm_cli import config
from realm_cli.cli.common import JsonOption, console, print_json, reported_errors, styled
from realm_cli.cli.examples import examples
from realm_cli.errors import RealmError

if TYPE_CHECKING:
    from realm_cli.models.profile import ModelFile

app = typer.Typer(help="List the language models, or pull, use or remove one.")

NameArgument = Annotated[
    str,
    typer.Argument(
        metavar="MODEL", help="A name from the list, a GGUF file, owner/repo, or owner/repo/file.gguf."
    ),
]


@app.callback(invoke_without_command=True)
def show_models(context: typer.Context, as_json: JsonOption = False) -> None:
    """List the language models, or pull, use or remove one."""
    context.obj = as_json  # `models --json pull` means the same as `models pull --json`
    if context.invoked_subcommand:
        return
    from realm_cli.models.hub.listing import list_models
    from realm_cli.models.hub.storage import models_directory

    with reported_errors(as_json):
        models = list_models(_chosen_name())
        if as_json:
            print_json({"models": [vars(model) for model in models], "directory": models_directory()})
            return
        from rich.filesize import decimal
        from rich.table import Column, Table

        name = Column("Model", overflow="fold")
        table = Table("", name, Column("Size", justify="right"), "On disk", "", box=None, pad_edge=False)
        for model in models:
            size = decimal(model.size) if model.size else ""
            cells = ("*" * model.in_use, model.name, size, "yes" if model.path else "no", model.description)
            table.add_row(*(styled(cell, "bold" if model.in_use else "") for cell in cells))
        console().print(table)
        console().print(styled(f"\n* in use. Models are kept in {models_directory()}", "dim"))
        console().print(styled("Choose another with `realm models use MODEL`.", "dim"))


@app.command(epilog=examples("models pull"))
def pull(context: typer.Context, name: NameArgument, as_json: JsonOption = False) -> None:
    """Fetch a model now, so that no question has to wait for it."""
    with reported_errors(as_json := as_json or context.obj):
        model = _resolve(name)
        _report(f"{model.name} is ready: {model.path}", {"model": model.name, "path": model.path}, as_json)


@app.command(epilog=examples("models use"))
def use(context: typer.Context, name: NameArgument, as_json: JsonOption = False) -> None:
    """Answer with this model from now on, fetching it if need be."""
    from realm_cli.models.hub.names import parse_name

    with reported_errors(as_json := as_json or context.obj):
        _chosen_name()  # a broken realm.toml should show before a long download, not after it
        model = _resolve(name)
        setting = str(model.path) if isinstance(parse_name(name), Path) else name.strip()
        config.save_user_setting("model", setting)
        file = config.user_settings_file().absolute()
        result = {"model": model.name, "path": model.path, "settings": file}
        _report(f"Using {model.name}, as recorded in {file}", result, as_json)
        if (winner := _chosen_name()) != setting:
            _warn(f"Here REALM_MODEL or the realm.toml beside the index still chooses {winner}.")


@app.command(epilog=examples("models remove"))
def remove(context: typer.Context, name: NameArgument, as_json: JsonOption = False) -> None:
    """Delete a model that realm fetched. Your own files are never deleted."""
    from rich.filesize import decimal

    from realm_cli.models.hub.listing import is_named, locate_model
    from realm_cli.models.hub.storage import delete_stored, size_on_disk, stored_models, stored_name

    with reported_errors(as_json := as_json or context.obj):
        chosen, path = _chosen_name(), locate_model(name)
        if path is None:
            raise RealmError(f"The model {name} is not on disk.", "`realm models` shows which are.")
        if path not in stored_models():
            raise RealmError(f"{path} is your own file, and realm leaves it alone.", "Delete it yourself.")
        was_chosen = chosen is not None and is_named(path, chosen)
        name, size = stored_name(path), size_on_disk(path)
        delete_stored(path)
        _report(f"Removed {name} ({decimal(size)}).", {"removed": name, "path": path, "size": size}, as_json)
        if was_chosen:
            _warn("It is still the chosen model. Choose another with `realm models use MODEL`.")


def _chosen_name() -> str | None:
    return config.load_settings(config.locate_index()).model


def _resolve(name: str) -> "ModelFile":
    from realm_cli.cli.reporter import TerminalReporter
    from realm_cli.models.hub.resolve import resolve_model

    with TerminalReporter() as reporter:
        return resolve_model(name, reporter)


def _report(message: str, result: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(result)
    else:
        console().print(styled(message))


def _warn(message: str) -> None:
    console(stderr=True).print(styled(message, "yellow"))
