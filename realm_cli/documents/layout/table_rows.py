"""Gather a printed table's lines into rows. One cell may take several lines."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from realm_cli.documents.layout.lines import Line, Phrase
from realm_cli.documents.layout.page import Page
from realm_cli.documents.layout.paragraphs import Joiner
from realm_cli.documents.layout.table_columns import Column, cells_of, nearest, overlapped
from realm_cli.documents.layout.table_finding import is_figure
from realm_cli.documents.outline import Block


@dataclass
class PrintedRow:
    cells: list[list[Phrase]]  # by column
    last_line: Line

    @property
    def filled(self) -> set[int]:
        return {index for index, cell in enumerate(self.cells) if cell}

    @property
    def figures(self) -> set[int]:
        return {index for index in self.filled if is_figure(self.cells[index][0].text)}

    def blocks(self, joiner: Joiner) -> list[Block]:
        return [
            Block(joiner.join_all(phrase.text for phrase in cell), bold=all(phrase.bold for phrase in cell))
            for cell in self.cells
        ]


def gather_rows(lines: Sequence[Line], columns: Sequence[Column], page: Page) -> list[PrintedRow]:
    middle = columns[-1].middle
    is_ruled = [
        page.is_ruled_between(a.baseline - a.size / 4, b.baseline - b.size / 3, middle)
        for a, b in pairwise(lines)
    ]
    steps = [b.baseline - a.baseline for a, b in pairwise(lines)]
    printed = [_row_of(line, columns) for line in lines]
    has_grid = _is_grid(printed, is_ruled)
    full_steps = [
        step for step, row in zip(steps, printed[1:], strict=True) if len(row.filled) > 1 and 0 in row.filled
    ]
    row_step = sorted(full_steps)[len(full_steps) // 2] if full_steps else 0
    rows = printed[:1]
    for row, step, ruled in zip(printed[1:], steps, is_ruled, strict=True):
        is_close = has_grid or step < row_step * 0.8 or step < row.last_line.size * 0.85
        if not ruled and not rows[-1].figures & row.figures and (is_close or _wraps(rows[-1], row, columns)):
            for cell, more in zip(rows[-1].cells, row.cells, strict=True):
                cell += more
            rows[-1].last_line = row.last_line
        else:
            rows.append(row)
    return rows


def _row_of(line: Line, columns: Sequence[Column]) -> PrintedRow:
    cells: list[list[Phrase]] = [[] for _ in columns]
    for phrase in cells_of(line, columns):
        touched = overlapped(phrase, columns)
        cells[touched[0] if touched and not is_figure(phrase.text) else nearest(phrase, columns)].append(
            phrase
        )
    return PrintedRow(cells, line)


def _is_grid(rows: Sequence[PrintedRow], is_ruled: Sequence[bool]) -> bool:
    """Whether a rule parts every row from the next, and not only the header and the total."""
    if sum(is_ruled) < 2:
        return False
    starts = [row for row, ruled in zip(rows[1:], is_ruled, strict=True) if not ruled and 0 in row.filled]
    unruled_rows = sum(len(row.filled) > 1 and not row.cells[0][0].text[0].islower() for row in starts)
    return (
        unruled_rows * 3 <= sum(is_ruled)
        and len(starts) <= 2 * sum(is_ruled)
        and not (unruled_rows and any(row.figures for row in starts))
    )


def _wraps(row: PrintedRow, following: PrintedRow, columns: Sequence[Column]) -> bool:
    line = following.last_line
    if line.baseline - row.last_line.baseline > line.size * 1.6:
        return False
    if 0 not in following.filled:
        is_short = len(following.filled) < len(row.filled - {0}) or len(columns) == 2
        runs_on = any(following.cells[index][0].text[0].islower() for index in following.filled)
        return row.filled == {0} or (not following.figures and (is_short or runs_on))
    label = following.cells[0][0]
    if not row.cells[0] or row.cells[0][-1].text.endswith(":"):
        return False
    last = row.cells[0][-1]
    if row.filled != {0} and len(following.filled) >= len(row.filled):
        return False
    if label.text[0].islower() and not row.cells[0][0].text[0].islower():
        return True
    is_full = last.right + label.words[0].right - label.words[0].left > columns[0].right
    return row.filled == {0} and is_full and last.bold == label.bold and len(last.words) > 3
