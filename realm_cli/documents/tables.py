"""Turn table rows into text that carries its column names: `| Team: Blues | Cups: 1 |`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from realm_cli.documents.blobs import without_base64
from realm_cli.documents.outline import Block

_NUMBER = re.compile(r"\W{0,3}\d[\d\W]*(?:T[\d:.+Z-]+)?")  # amounts, percentages, dates and times
_YEAR = re.compile(r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}")
_LONGEST_NAME = 200


@dataclass
class Row:
    number: int
    cells: list[Block]  # one a column; a merged cell is the same object in each column that it spans
    line: int | None = None

    @classmethod
    def of_values(cls, number: int, values: Sequence[str], line: int | None = None) -> "Row":
        return cls(number, [Block(" ".join(without_base64(value).split())) for value in values], line)

    @property
    def filled(self) -> dict[int, Block]:
        """The cells that hold text by column, a merged one under its first."""
        return {
            column: cell
            for column, cell in enumerate(self.cells)
            if cell.text and (column == 0 or cell is not self.cells[column - 1])
        }


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def could_name_columns(row: Row) -> bool:
    texts = [cell.text for cell in row.filled.values()]
    numbers = [text for text in texts if is_number(text)]
    periods = len(numbers) > 1 and all(map(_YEAR.fullmatch, numbers))  # "Region, 2023, 2024"
    return bool(texts) and (not numbers or periods) and max(map(len, texts)) <= _LONGEST_NAME


def column_names(header: Sequence[Row]) -> list[str]:
    """A header of several rows gives names such as "2024 Sales"."""
    width = max((len(row.cells) for row in header), default=0)
    columns = (
        [row.cells[column].text for row in header if column < len(row.cells)] for column in range(width)
    )
    return [" ".join(dict.fromkeys(filter(None, texts))) for texts in columns]


def render_row(row: Row, names: Sequence[str] = ()) -> Block:
    block = Block("", [(0, row.line)] if row.line else [], f"row {row.number}")
    parts, length = [], 0
    for column, cell in row.filled.items():
        name = names[column].rstrip(":") if column < len(names) else ""
        label = f"| {name}: " if name else "| "
        block.links += (replace(link, offset=link.offset + length + len(label)) for link in cell.links)
        block.anchors += cell.anchors
        parts.append(f"{label}{cell.text} ")
        length += len(parts[-1])
    if parts:
        block.text = "".join(parts) + "|"
        block.reminder = parts[0][2:-1]  # the first cell says whose row it is
    return block


def render_table(rows: Sequence[Row], header_rows: int | None = None) -> Iterator[Block]:
    """A table inside a document. `header_rows` is None where the document does not mark its header."""
    is_guess = header_rows is None
    width = max((len(row.filled) for row in rows), default=0)
    while len(rows) > 1 and len(rows[0].filled) <= 1 < width and not _has_blank_corner(rows[0], width):
        yield render_row(rows[0])  # a title across the top
        rows, header_rows = rows[1:], header_rows and header_rows - 1
    if header_rows is None:
        header_rows = int(width > 1 and could_name_columns(rows[0]) and not _is_form(rows[0]))
    header, body = rows[:header_rows], rows[header_rows:]
    names = column_names(header)
    used = {column for row in body for column in row.filled}
    # A guessed header may be data, and the name of an empty column would be lost.
    if is_guess or any(name and column not in used for column, name in enumerate(names)):
        yield from map(render_row, header)
    for row in body:
        yield render_row(row, names if len(row.filled) > 1 or row.cells[:1] != row.cells[1:2] else ())


def _has_blank_corner(row: Row, width: int) -> bool:
    return width == 2 and list(row.filled) == [1]


def _is_form(row: Row) -> bool:
    """Whether it reads "Name: | Ada", with the labels down the side."""
    texts = [cell.text for cell in row.filled.values()]
    return texts[0].endswith(":") and not texts[-1].endswith(":")
