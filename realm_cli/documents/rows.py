"""A row of cells, and its text, which carries the column names: `| Team: Blues | Cups: 1 |`."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from realm_cli.documents.blobs import without_base64
from realm_cli.documents.outline import Block
from realm_cli.documents.passage import TableHead, TableRow


@dataclass
class Row:
    number: int
    cells: list[Block]  # one a column; a merged cell is the same object wherever it reaches
    line: int | None = None
    notes: list[str] = field(default_factory=list)  # what people have pinned to its cells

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

    @property
    def groups_columns(self) -> bool:
        """Whether a cell is merged over some columns, as in a header's upper row. A title is over all."""
        is_merged = len(self.filled) < sum(bool(cell.text) for cell in self.cells)
        return is_merged and (len(self.filled) > 1 or 0 not in self.filled)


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
    parts += (f"| Note: {note} " for note in row.notes)
    if parts:
        block.text = "".join(parts) + "|"
        block.reminder = parts[0][2:-1]  # the first cell says whose row it is
    return block


def data_row(
    row: Row, names: Sequence[str], head: TableHead | None = None, above: Row | None = None
) -> Block:
    """Its text, with the cells kept beside it. `head` goes with the first row of a table."""
    block = render_row(row, names)
    indent = next((cell.indent for cell in row.cells if cell.text), 0)
    pairs = zip(row.cells, above.cells if above and not head else (), strict=False)
    merged = tuple(column for column, (cell, upper) in enumerate(pairs) if cell.text and cell is upper)
    block.rows = [TableRow(0, tuple(cell.exact or cell.text for cell in row.cells), head, indent, merged)]
    return block
