"""A table's rows, before it is known which of them are data; and what is found out about them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from math import fsum, isclose

from realm_cli.tables.columns import Column

_ROUNDING = 0.02  # the most that it may account for
_COARSE_ROUNDING = 0.0001  # as of millions of people, counted in hundreds

Repeats = Mapping[int, Mapping[int, int]]  # by column: each later row of a merged cell, and the cell's first


class Grid:
    def __init__(self, columns: Sequence[Column], indents: Sequence[int], repeats: Repeats) -> None:
        self.columns = columns
        self.size = len(columns[0].cells)
        self.indents = indents or [0] * self.size
        # By column, a number or None for each row.
        self.numbers = {
            at: [column.numbers.get(cell) for cell in column.cells]
            for at, column in enumerate(columns)
            if column.kind in ("number", "figures")
        }
        for at in repeats.keys() & self.numbers.keys():
            for row in repeats[at]:
                self.numbers[at][row] = None  # a total counts a merged cell once

    def filled(self, row: int) -> list[str]:
        return [column.cells[row] for column in self.columns if column.cells[row]]

    def figures(self, row: int) -> dict[int, float]:
        """By column. A zero is the sum of too much to tell anything."""
        return {at: figure for at, numbers in self.numbers.items() if (figure := numbers[row])}

    def labels(self, row: int) -> list[str]:
        cells = ((column.cells[row], column.numbers) for column in self.columns if column.kind != "code")
        return [cell for cell, numbers in cells if cell and cell not in numbers]

    def parts(self, column: int, rows: Iterable[int]) -> list[float]:
        return [number for row in rows if (number := self.numbers[column][row]) is not None]

    def is_sum(self, row: int, others: Sequence[int], *, exactly: bool = False) -> bool:
        """In half of its figures, since others may be rates or averages."""
        return half(
            agrees(figure, fsum(parts), 0 if exactly else len(parts))
            for column, figure in self.figures(row).items()
            if (parts := self.parts(column, others))
        )

    def is_among(self, row: int, others: Sequence[int]) -> bool:
        """Whether it lies within their range, as an average or an extreme of them does."""
        return half(
            min(parts) <= figure <= max(parts)
            for column, figure in self.figures(row).items()
            if (parts := self.parts(column, others))
        )


@dataclass
class Structure:
    summaries: dict[int, Sequence[int]] = field(default_factory=dict)  # no data; each with the rows it is of
    names: dict[int, str] = field(default_factory=dict)  # of those summaries that name a group
    heads: set[int] = field(default_factory=set)  # those summaries that stand above their rows
    suspects: list[int] = field(default_factory=list)  # kept as data, though they may be none

    def add_head(self, row: int, members: Sequence[int], name: str) -> None:
        self.summaries[row] = members
        self.names[row] = name
        self.heads.add(row)


def agrees(stated: float, computed: float, rounded_parts: int = 0) -> bool:
    """Each part may have been rounded as the stated figure is."""
    decimals = len(f"{stated:.6f}".rstrip("0").partition(".")[2])
    slack = min(rounded_parts * 0.5 * 10**-decimals, _ROUNDING * abs(stated))
    return isclose(stated, computed, rel_tol=_COARSE_ROUNDING if rounded_parts else 0, abs_tol=slack + 1e-6)


def half(verdicts: Iterable[bool]) -> bool:
    verdicts = list(verdicts)
    return any(verdicts) and 2 * sum(verdicts) >= len(verdicts)
