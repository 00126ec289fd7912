"""What the cells of a column are: numbers, dates, codes or text."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from realm_cli.tables.amounts import Amounts, read_amounts
from realm_cli.tables.doubts import Doubt, Reading, Use, Value, any_figure_in
from realm_cli.text.cells import is_blank, proven_mark, read_figure
from realm_cli.text.codes import are_codes
from realm_cli.text.date_columns import Dates, read_dates
from realm_cli.text.folding import fold
from realm_cli.text.table_words import names_a_quantity
from realm_cli.text.words import stems

# A column of figures is text that mostly begins with a number: "320 pp", "2nd", "7:30", "02139".
# One of codes has clause or version numbers.
Kind = Literal["number", "date", "figures", "code", "text"]

_MOSTLY_FIGURES = 0.5
_CODE = re.compile(r"'?(?:0\d+|\+\d{9,}|\d{16,})")  # as a number it would lose its zero, plus or last digits
_RANGE = re.compile(r"(?:[-–/+x×]|to |or )\s*\D?\d")  # after a number: "10-20", "2 x 30"
_ORDERS = {"dmy": "day", "mdy": "month", "ymd": "year"}


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # in a query
    heading: str  # in the document
    kind: Kind
    cells: Sequence[str]
    values: Mapping[str, Value]  # of each different cell, in the order in which they first stand
    unit: str = ""
    mark: str = "."  # the decimal mark, or IN_SECONDS
    doubts: tuple[Doubt, ...] = ()
    note: str = ""  # how it is read, where whoever writes a query could not guess
    merges: tuple[Sequence[int], ...] = ()  # the rows of each figure that is merged over several
    is_totalled_once: bool = False  # a stated total shows that such a figure counts once

    @cached_property
    def folded(self) -> dict[str, str]:
        return {cell: fold(cell) for cell, value in self.values.items() if value is not None}

    @cached_property
    def numbers(self) -> dict[str, int | float]:
        """Of the cells that hold one."""
        if self.kind == "figures":
            read = {cell: read_figure(str(self.values[cell]), self.mark) for cell in self.folded}
            return {cell: figure.value for cell, figure in read.items() if figure}
        return {cell: value for cell, value in self.values.items() if isinstance(value, int | float)}

    @cached_property
    def first_rows(self) -> dict[int, int]:
        """For each later row of a merged figure."""
        return {row: rows[0] for rows in self.merges for row in rows[1:]}

    def holding(self, wanted: Set[str]) -> dict[str, frozenset[str]]:
        """The cells that have any of these stems, and which each has."""
        likely = (cell for cell, text in self.folded.items() if any(word in text for word in wanted))
        return {cell: held for cell in likely if (held := stems(cell) & wanted)}

    def rows_of(self, cells: Set[str]) -> list[int]:
        return [at for at, cell in enumerate(self.cells) if cell in cells]

    def read_as(self, values: Mapping[str, Value]) -> list[list[Reading]]:
        return [[Reading({at: values[cell] for at, cell in enumerate(self.cells) if cell in values})]]


def likeliest_mark(cells: Iterable[str], otherwise: str = "") -> str:
    votes = Counter(proven_mark(cell) for cell in cells if "," in cell or "." in cell)
    return otherwise if votes["."] == votes[","] else max(".,", key=votes.__getitem__)


def typed_column(name: str, heading: str, cells: Sequence[str], mark: str = "", order: str = "") -> Column:
    """The decimal `mark` and the `order` of a date's parts are those that the table has shown, if any."""
    counts = Counter(cells)
    filled = [cell for cell in counts if not is_blank(cell)]
    column = Column(name, heading, "text", cells, dict.fromkeys(counts))
    if readings := read_dates(heading, filled, order):
        return _of_dates(column, filled, readings)
    if are_codes(heading, filled):
        return _of_codes(column, filled)
    mark = likeliest_mark(filled, mark)
    amounts = read_amounts(filled, mark or ".")
    column = replace(column, mark=amounts.mark)
    doubts = tuple(_doubts_of_figures(column, filled, amounts, is_mark_known=bool(mark)))
    if amounts.are_plain and len(amounts.figures) == len(filled) and not any(map(_is_code, filled)):
        numbers = {cell: figure.value for cell, figure in amounts.figures.items()}
        column = replace(column, kind="number", values={**column.values, **numbers}, unit=amounts.unit)
    elif sum(counts[cell] for cell in amounts.figures) > _MOSTLY_FIGURES * sum(
        counts[cell] for cell in filled
    ):
        texts = {cell: amounts.text_of(cell) for cell in filled}
        column = replace(column, kind="figures", values={**column.values, **texts})
    else:
        texts = {cell: cell for cell in counts if cell.strip("-–— ")}
        column = replace(column, values={**column.values, **texts})
        return replace(column, doubts=(*doubts, *_doubts_of_spelling(column)))
    return replace(column, doubts=doubts, note=amounts.note and f"In {name}, {amounts.note}.")


def _of_codes(column: Column, filled: list[str]) -> Column:
    """A query may still calculate with them."""
    doubts = _doubts_of_figures(column, filled, read_amounts(filled, "."), is_mark_known=True)
    codes = {cell: cell for cell in filled}
    return replace(column, kind="code", values={**column.values, **codes}, doubts=tuple(doubts))


def _of_dates(column: Column, filled: list[str], readings: dict[str, Dates]) -> Column:
    (order, dates), *others = readings.items()
    doubts = []
    if unread := [cell for cell in filled if cell not in dates]:
        rows = column.rows_of(set(unread))
        days = (min(dates.values()), max(dates.values()), "0001-01-01", "9999-01-01")
        any_day = [Reading(dict.fromkeys(rows, day)) for day in days]
        doubts.append(Doubt(_holding_no("date", column, unread), [any_day], column.name, Use.CALCULATES))
    for other_order, other in others:
        example = next(cell for cell in dates if dates[cell] != other.get(cell))
        cause = (
            f'The dates of {column.name}, such as "{example}", could have the {_ORDERS[other_order]} or '
            f"the {_ORDERS[order]} first; the {_ORDERS[order]} was taken."
        )
        doubts.append(Doubt(cause, column.read_as(other), column.name, Use.READS))
    return replace(column, kind="date", values={**column.values, **dates}, doubts=tuple(doubts))


def _doubts_of_figures(
    column: Column, filled: list[str], amounts: Amounts, *, is_mark_known: bool
) -> Iterator[Doubt]:
    figures, name = amounts.figures, column.name
    if not figures:
        return
    if unread := [cell for cell in filled if cell not in figures]:
        readings = [any_figure_in(column.rows_of(set(unread)))]
        yield Doubt(_holding_no("number", column, unread), readings, name, Use.CALCULATES)
    if ranges := [cell for cell, figure in figures.items() if _RANGE.match(figure.rest)]:
        readings = [any_figure_in(column.rows_of(set(ranges)))]
        yield Doubt(_holding_no("single number", column, ranges), readings, name, Use.ADDS_UP)
    if not is_mark_known and (thousands := _as_thousands(figures)):
        example = next(iter(thousands))
        cause = f'In {name}, the point of "{example}" could mark thousands; it was taken for a decimal point.'
        yield Doubt(cause, column.read_as(thousands), name, Use.CALCULATES)


def _doubts_of_spelling(column: Column) -> Iterator[Doubt]:
    """The engine overlooks the case of ASCII letters, but not an accent or a full stop."""
    spellings: dict[str, str] = {}
    firsts = {cell: spellings.setdefault(text.rstrip("."), cell) for cell, text in column.folded.items()}
    others = {
        cell: first for cell, first in firsts.items() if cell.encode().lower() != first.encode().lower()
    }
    if others:
        cell, first = next(iter(others.items()))
        cause = f'In {column.name}, "{first[:40]}" and "{cell[:40]}" could be the same; they were kept apart.'
        yield Doubt(cause, column.read_as(others), column.name, Use.COMPARES)


def doubts_of_codes(column: Column) -> Iterator[Doubt]:
    """1.1 and 1.10 in one column, where nothing tells whether they are numbers."""
    if column.kind != "number" or column.unit or names_a_quantity(column.heading):
        return
    longer = [c for c in column.numbers if re.fullmatch(r"\d+\.[1-9]0", c) and c[:-1] in column.numbers]
    if longer:
        pair = f'"{longer[0][:-1]}" and "{longer[0]}"'
        cause = f"In {column.name}, {pair} could be different codes; they were taken for the same number."
        yield Doubt(cause, [any_figure_in(column.rows_of(set(longer)))], column.name, only_if_matched=True)


def _as_thousands(cells: Iterable[str]) -> dict[str, Value]:
    read = ((cell, read_figure(cell, ",")) for cell in cells if "." in cell and not re.search("[+%]", cell))
    return {cell: figure.value for cell, figure in read if figure and figure != read_figure(cell)}


def _holding_no(noun: str, column: Column, cells: list[str]) -> str:
    count = len(column.rows_of(set(cells)))
    return f'{count:,} of the cells of {column.name} hold no {noun}, such as "{cells[0][:40]}".'


def _is_code(cell: str) -> bool:
    return _CODE.fullmatch(cell) is not None
