"""`realm ask --each`: the answers of many files, on the terminal and as a spreadsheet."""

import csv
import os
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from realm_cli.cli.common import console, print_json, short_path, styled
from realm_cli.cli.places import one_line, place_text
from realm_cli.errors import RealmError

if TYPE_CHECKING:
    from realm_cli.cli.reporter import TerminalReporter
    from realm_cli.each import FileAnswer
    from realm_cli.reasoning.events import Citation

EachOption = Annotated[bool, typer.Option("--each", help="Ask every file in turn, one question or several.")]
SheetOption = Annotated[
    Path | None, typer.Option("--csv", metavar="FILE", help="With --each: write the answers to this file.")
]
JobsOption = Annotated[
    int | None, typer.Option("--jobs", metavar="N", help="With --each and a server: ask N files at once.")
]

_NOT_FOUND = "not found"
_QUOTE_WIDTH = 200
_FORMULA_STARTS = ("=", "+", "-", "@")


def report_each(
    answers: Iterable["FileAnswer"], reporter: "TerminalReporter", sheet: Path | None, as_json: bool
) -> bool:
    """Whether any file had an answer. A run that is cut short still writes what it has."""
    if sheet and (sheet.is_dir() or not os.access(sheet if sheet.exists() else sheet.parent, os.W_OK)):
        raise RealmError(f"Cannot write {sheet}.", "Give --csv a file in a folder that you may write to.")
    rows: list[FileAnswer] = []
    try:
        for row in answers:
            rows.append(row)
            if not as_json:
                with reporter.hidden():
                    _show(row, is_new_file=len(rows) == 1 or rows[-2].path != row.path)
    finally:
        if sheet and rows:
            _write_sheet(sheet, rows)
    if as_json:
        print_json({"rows": [row.to_json() for row in rows]})
    return any(row.status == "answered" for row in rows)


def _show(row: "FileAnswer", is_new_file: bool) -> None:
    out = console()
    if is_new_file:
        out.print(styled(short_path(row.path), "bold"))
    answer = styled(one_line(row.answer), "green") if row.answer else styled(_NOT_FOUND, "yellow")
    out.print(styled(f"  {row.question}  ", "dim") + answer)
    for cited in row.citations[:1]:
        out.print(styled("    ") + place_text(cited))
        out.print(styled(f'    "{one_line(cited.quote, _QUOTE_WIDTH)}"', "dim"))


def _write_sheet(sheet: Path, rows: Sequence["FileAnswer"]) -> None:
    """A row for each file, and three columns for each question."""
    questions = dict.fromkeys(row.question for row in rows)
    header = ["file", *(name for text in questions for name in (text, f"place: {text}", f"quote: {text}"))]
    lines = [["file", "answer", "place", "quote"] if len(questions) == 1 else header]
    for path, answers in groupby(rows, key=lambda row: row.path):
        lines.append([short_path(path), *(cell for row in answers for cell in _cells(row))])
    # Excel takes a file for UTF-8 only if it begins with the mark.
    with sheet.open("w", encoding="utf-8-sig", errors="replace", newline="") as file:
        csv.writer(file, quoting=csv.QUOTE_ALL).writerows(map(_as_text, line) for line in lines)


def _cells(row: "FileAnswer") -> list[str]:
    places = dict.fromkeys(map(_place, row.citations))
    return [row.answer or _NOT_FOUND, "; ".join(places), "\n".join(cited.quote for cited in row.citations)]


def _place(cited: "Citation") -> str:
    where = f"page {cited.page}" if cited.page else f"line {cited.line}" if cited.line else ""
    return ", ".join(dict.fromkeys(filter(None, (where, cited.locator))))


def _as_text(cell: str) -> str:
    """A spreadsheet would run a cell that looks like a formula."""
    cell = styled(cell).plain
    return f"'{cell}" if cell.lstrip().startswith(_FORMULA_STARTS) else cell
