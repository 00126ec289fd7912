"""A table inside a document: as rows of text, and put together again from its passages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from realm_cli.documents.headers import has_header
from realm_cli.documents.outline import Block
from realm_cli.documents.passage import HEADING_SEPARATOR, Passage, Place, TableHead
from realm_cli.documents.rows import Row, column_names, data_row, render_row


@dataclass
class Table:
    title: str  # the headings above it, then its caption or unit
    columns: list[str]  # a column that the document does not name has ""
    rows: list[list[str]] = field(default_factory=list)  # each as long as `columns`
    places: list[Place] = field(default_factory=list)  # one a row


def tables_in(passages: Iterable[Passage]) -> list[Table]:
    """The tables of a file, from all its passages in their order."""
    tables: list[Table] = []
    for passage in passages:
        for row in passage.rows:
            if row.head:
                title = HEADING_SEPARATOR.join(filter(None, (passage.heading, row.head.caption)))
                tables.append(Table(title, list(row.head.columns)))
            tables[-1].rows.append(list(row.cells))
            tables[-1].places.append(passage.place_at(row.offset))
    for table in tables:
        width = max(map(len, (table.columns, *table.rows)))
        for cells in (table.columns, *table.rows):
            cells += [""] * (width - len(cells))
    return tables


def render_table(rows: Sequence[Row], header_rows: int | None = None) -> Iterator[Block]:
    """`header_rows` is None where the document does not mark its header."""
    is_guess = header_rows is None
    width = max((len(row.filled) for row in rows), default=0)
    titles = []
    while len(rows) > 1 and len(rows[0].filled) <= 1 < width and not _has_blank_corner(rows[0], width):
        yield render_row(rows[0])  # a title across the top
        titles += [cell.text for cell in rows[0].filled.values()]
        rows, header_rows = rows[1:], header_rows and header_rows - 1
    if header_rows is None:
        header_rows = _count_header_rows(rows) if width > 1 else 0
    header, body = rows[:header_rows], rows[header_rows:]
    names = column_names(header)
    used = {column for row in body for column in row.filled}
    # A guessed header may be data, and the name of an empty column would be lost.
    if is_guess or any(name and column not in used for column, name in enumerate(names)):
        yield from map(render_row, header)
    for index, row in enumerate(row for row in body if row.filled):
        is_banner = len(row.filled) == 1 and row.cells[:1] == row.cells[1:2]
        yield data_row(
            row, () if is_banner else names, None if index else TableHead(" ".join(titles), tuple(names))
        )


def _count_header_rows(rows: Sequence[Row]) -> int:
    """A name merged over several columns has their own names in the row below."""
    is_grouped = len(rows) > 2 and len(rows[0].filled) < sum(bool(cell.text) for cell in rows[0].cells)
    return 2 if is_grouped and has_header(rows[1:]) else int(has_header(rows))


def _has_blank_corner(row: Row, width: int) -> bool:
    return width == 2 and list(row.filled) == [1]
