"""What a table leaves open. A query is run on the other readings too, and is in doubt only if they differ."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import IntEnum

Value = int | float | str | None

_FAR_OFF = 987_654_321_012


class Use(IntEnum):
    """What a query does with a column. Each includes those before it."""

    NONE = 0
    READS = 1
    COMPARES = 2
    CALCULATES = 3
    ADDS_UP = 4


@dataclass(frozen=True)
class Reading:
    """How a table would differ, if it were read in another way. Rows count from 0."""

    changed: Mapping[int, Value] = field(default_factory=dict)  # in the column that is in doubt
    dropped: tuple[int, ...] = ()


@dataclass(frozen=True, eq=False)
class Doubt:
    cause: str  # in words for the user
    # It holds if some reading changes the result. With several lists, one for each unit, in two of them.
    readings: list[list[Reading]]
    column: str = ""
    use: Use = Use.NONE  # the least that it could bear on
    unless_read: str = ""  # a column by which a query shows that it has taken care
    only_if_matched: bool = False  # it bears only on which of the column's cells are equal


def any_figure_in(rows: Iterable[int]) -> list[Reading]:
    """For rows whose true figure is not known."""
    rows = list(rows)
    return [Reading(dict.fromkeys(rows, figure)) for figure in (_FAR_OFF, -_FAR_OFF)]
