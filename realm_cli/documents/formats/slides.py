"""Put the shapes of a slide in the order in which a person reads them."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from realm_cli.documents.outline import Block
from realm_cli.documents.rows import Row
from realm_cli.documents.tables import render_table

_LONGEST_CELL = 150
_MOST_OVERLAP = 0.3  # of the smaller shape; text boxes are drawn roomier than their words


class Shape(NamedTuple):
    across: tuple[float, float]  # its left and right
    down: tuple[float, float]  # its top and bottom
    blocks: list[Block]

    @property
    def is_cell(self) -> bool:
        return (
            len(self.blocks) == 1 and len(self.blocks[0].text) <= _LONGEST_CELL and not self.blocks[0].locator
        )


def in_reading_order(shapes: Sequence[Shape]) -> Iterator[Block]:
    """From the top down. Short texts side by side are a row; longer ones are columns, read one by one."""
    shapes = [
        shape._replace(blocks=kept) for shape in shapes if (kept := [b for b in shape.blocks if b.text])
    ]
    for is_wide, group in groupby(_cut(shapes, "down"), lambda band: len(_cut(band, "across")) > 1):
        bands = list(group)
        together = [shape for band in bands for shape in band]
        columns = _cut(together, "across")
        if not is_wide:
            yield from (block for shape in together for block in shape.blocks)
        elif len(columns) == 1:
            yield from (block for band in bands for block in in_reading_order(band))
        elif all(shape.is_cell for shape in together) and all(
            len(_cut(band, "across")) == len(band) for band in bands
        ):
            yield from _as_table(bands, columns)
        elif len(bands) > 1 and all(shape.is_cell for shape in columns[0]):  # labels, each beside its text
            yield from (block for band in bands for block in in_reading_order(band))
        else:
            yield from (block for column in columns for block in in_reading_order(column))


def _cut(shapes: Sequence[Shape], direction: str) -> list[list[Shape]]:
    """The groups that a clear strip parts, in their order."""
    groups: list[list[Shape]] = []
    last = (0.0, 0.0)
    for shape in sorted(shapes, key=lambda shape: getattr(shape, direction)[0]):
        start, end = getattr(shape, direction)
        if groups and last[1] - start > min(end - start, last[1] - last[0]) * _MOST_OVERLAP:
            groups[-1].append(shape)
            last = (last[0], max(last[1], end))
        else:
            groups.append([shape])
            last = (start, end)
    return groups


def _as_table(bands: Sequence[list[Shape]], columns: Sequence[list[Shape]]) -> Iterator[Block]:
    rows = [
        Row.of_values(
            number, [" ".join(one.blocks[0].text for one in band if one in column) for column in columns]
        )
        for number, band in enumerate(bands, 1)
    ]
    for block in render_table(rows, header_rows=0):
        block.locator = ""
        yield block
