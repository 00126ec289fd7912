"""A table inside a document: as rows of text, and put together again from its passages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from realm_cli.documents.headers import has_header
from realm_cli.documents.outline import Block
from realm_cli.documents.passage import HEADING_SEPARATOR, Passage, Place, TableHead, TableRow
from realm_cli.documents.rows import Row, column_names, data_row, render_row

_MOST_GATHERED_COLUMNS = 1000  # records that use ids as keys would give a column to each


@dataclass
class Table:
    title: str  # the headings above it, then its caption or unit
    columns: list[str]  # a column that the document does not name has ""
    rows: list[list[str]] = field(default_factory=list)  # each as long as `columns`
    places: list[Place] = field(default_factory=list)  # one a row
    indents: list[int] = field(default_factory=list)  # likewise
    merged: list[tuple[int, ...]] = field(default_factory=list)  # likewise; see TableRow


def tables_in(passages: Iterable[Passage]) -> list[Table]:
    """The tables of a file, from all its passages in their order."""
    tables: dict[object, Table] = {}
    head, table = TableHead("", ()), None
    for passage in passages:
        for row in passage.rows:
            if row.head or table is None:
                head = row.head or head
                key = head.caption if head.is_gathered else len(tables)
                title = filter(None, ("" if head.is_gathered else passage.heading, head.caption))
                table = tables.setdefault(key, Table(HEADING_SEPARATOR.join(title), list(head.columns)))
            table.rows.append(_by_name(table, head, row) if head.is_gathered else list(row.cells))
            table.places.append(passage.place_at(row.offset))
            table.indents.append(row.indent)
            table.merged.append(row.merged)
    for table in tables.values():
        _square_off(table)
    return list(tables.values())


def _square_off(table: Table) -> None:
    """Gives every row the same columns, and leaves out the empty ones."""
    width = max(map(len, (table.columns, *table.rows)))
    for cells in (table.columns, *table.rows):
        cells += [""] * (width - len(cells))
    used = [at for at in range(width) if table.columns[at] or any(row[at] for row in table.rows)]
    if len(used) < width:
        for cells in (table.columns, *table.rows):
            cells[:] = [cells[at] for at in used]
        table.merged = [tuple(used.index(at) for at in merged if at in used) for merged in table.merged]


def _by_name(table: Table, head: TableHead, row: TableRow) -> list[str]:
    """Its cells in the order of the table's columns, which gain the names that are new."""
    cells = dict(zip(head.columns, row.cells, strict=True))
    known = [cells.pop(name, "") for name in table.columns]
    if len(table.columns) >= _MOST_GATHERED_COLUMNS:
        return known
    table.columns += cells
    return known + list(cells.values())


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
    above = None
    for row in (row for row in body if row.filled):
        is_banner = len(row.filled) == 1 and row.cells[:1] == row.cells[1:2]
        head = None if above else TableHead(" ".join(titles), tuple(names))
        yield data_row(row, () if is_banner else names, head, above)
        above = row


def _count_header_rows(rows: Sequence[Row]) -> int:
    """A name merged over several columns has their own names in the row below."""
    return (
        2
        if len(rows) > 2 and rows[0].groups_columns and has_header(rows[1:], is_typeset=True)
        else int(has_header(rows, is_typeset=True))
    )


def _has_blank_corner(row: Row, width: int) -> bool:
    return width == 2 and list(row.filled) == [1]
