"""`realm show`: what realm reads from a file, so that a user can check it."""

import re
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from realm_cli.cli.common import (
    IndexOption,
    JsonOption,
    console,
    print_json,
    reported_errors,
    short_path,
    styled,
    unbroken,
)
from realm_cli.config import DEFAULT_EMBEDDER, load_settings, locate_index
from realm_cli.errors import RealmError

if TYPE_CHECKING:
    from realm_cli.documents.passage import Passage, Place


def show(
    file: Annotated[Path, typer.Argument(help="Any file. It need not be indexed.", show_default=False)],
    page: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only this page or slide.")] = None,
    index: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """Print what realm reads from a file, passage by passage, with the place of each."""
    with reported_errors(as_json):
        passages = _read(file, index)
        if page is not None:
            passages = _on_page(passages, page, file)
        if as_json:
            print_json(
                {"passages": [asdict(passage.place_at()) | {"text": passage.text} for passage in passages]}
            )
            return
        out = console()
        for passage in passages:
            out.print(styled(_label(passage), "cyan") + styled(f"\n{passage.text}\n"))


def _read(file: Path, index: Path | None) -> list["Passage"]:
    from realm_cli.cli.reporter import TerminalReporter
    from realm_cli.documents.errors import UnreadableError
    from realm_cli.documents.isolated import IsolatedReader
    from realm_cli.models.encoders.bulk_embedder import BulkEmbedder

    if not file.is_file():
        raise RealmError(
            f"{short_path(file)} is not a file.", "Name one file, such as: realm show report.pdf"
        )
    with TerminalReporter() as reporter:
        # The embedder's limit decides where passages are cut.
        embedder = BulkEmbedder(load_settings(locate_index(index)).embedder or DEFAULT_EMBEDDER, reporter)
        with IsolatedReader(embedder.count_tokens, embedder.max_tokens) as reader:
            try:
                return reader.read(file, lambda note: reporter.notice(f"Not read: {note}"))
            except UnreadableError as error:
                raise RealmError(
                    f"{short_path(file)}: {error.reason}.", "realm index skips it too."
                ) from error


def _on_page(passages: list["Passage"], page: int, file: Path) -> list["Passage"]:
    pages = [{_page_of(place) for _, place in passage.places} - {0} for passage in passages]
    if not (last := max(set().union(*pages), default=0)):
        raise RealmError(f"{short_path(file)} has no pages.", "Leave out --page.")
    if page > last:
        raise RealmError(
            f"{short_path(file)} has no text after page {last}.", f"Give a --page from 1 to {last}."
        )
    return [passage for passage, own in zip(passages, pages, strict=True) if page in own]


def _page_of(place: "Place") -> int:
    slide = re.match(r"slide (\d+)", place.locator)
    return place.page or (int(slide[1]) if slide else 0)


def _label(passage: "Passage") -> str:
    place = passage.place_at()
    heading = "" if place.locator.startswith(passage.heading) else passage.heading
    parts = (place.page and f"p.{place.page}", place.line and f"line {place.line}", place.locator, heading)
    return unbroken(f"[{', '.join(str(part) for part in parts if part) or 'text'}]")
