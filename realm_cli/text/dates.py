"""Dates as people write them: a day, a month or a year."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

# Not `calendar`'s own names, which follow the locale.
MONTHS = "january february march april may june july august september october november december".split()  # noqa: SIM905
_MONTH_NUMBERS = {name: n for n, month in enumerate(MONTHS, 1) for name in (month, month[:3])} | {"sept": 9}

_YEAR = r"(?P<year>(?:19|20)\d\d)"
_MONTH = rf"(?<![a-z])(?P<month>{'|'.join(_MONTH_NUMBERS)})\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_GAP = r"[\s,._-]{1,3}"
# The more exact forms come first, and a later one takes no text that an earlier one took.
_FORMS = [
    re.compile(rf"(?<!\d){form}(?!\d)", re.IGNORECASE)
    for form in (
        rf"{_YEAR}(?P<gap>[-_/])(?P<month>\d\d?)(?P=gap)(?P<day>\d\d?)",
        rf"(?<![a-z]){_YEAR}(?P<gap>[. ]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)(?![a-su-z])",
        rf"{_YEAR}年(?P<month>\d\d?)月(?P<day>\d\d?)日",
        rf"{_DAY}(?:\s+day)?(?:\s+of)?{_GAP}{_MONTH}{_GAP}{_YEAR}",
        rf"{_MONTH}{_GAP}{_DAY}{_GAP}{_YEAR}",
        rf"(?P<day>\d\d?)\.(?P<month>\d\d?)\.{_YEAR}",
        rf"(?P<one>\d\d?)(?P<gap>[-_/])(?P<other>\d\d?)(?P=gap){_YEAR}",
        rf"{_MONTH}(?:\s+of)?{_GAP}{_YEAR}",
        rf"(?<![a-z]){_YEAR}[-_](?P<month>\d\d)(?![a-z])",
        rf"(?:(?<![a-z])|(?<=fy)){_YEAR}(?![a-pr-z]|\.\d)",  # also FY2024 and 2024Q1
    )
]


@dataclass(frozen=True, order=True)
class Period:
    """The days from `first` to `last`, both included."""

    first: date = date.min
    last: date = date.max

    @classmethod
    def of(cls, year: int, month: int | None = None, day: int | None = None) -> "Period":
        if month is None:
            return cls(date(year, 1, 1), date(year, 12, 31))
        if day is None:
            return cls(date(year, month, 1), date(year, month, calendar.monthrange(year, month)[1]))
        return cls(date(year, month, day), date(year, month, day))

    @classmethod
    def from_iso(cls, text: str) -> "Period":
        return cls.of(*map(int, text.split("-")))

    @property
    def iso(self) -> str:
        """A day, month or year, with no more figures than it has: 2024-03-15, 2024-03 or 2024."""
        if self.first.month != self.last.month:
            return str(self.first.year)
        return self.first.isoformat() if self.is_day else self.first.isoformat()[:7]

    @property
    def is_day(self) -> bool:
        return self.first == self.last

    @property
    def is_year(self) -> bool:
        return self == Period.of(self.first.year)

    def __contains__(self, day: date) -> bool:
        return self.first <= day <= self.last


@dataclass(frozen=True)
class WrittenDate:
    period: Period
    start: int
    end: int
    is_ambiguous: bool = False  # 03/04/2024 is in March or in April, so only its year is known


def find_dates(text: str) -> list[WrittenDate]:
    """In the order in which they stand."""
    if not re.search(_YEAR, text):
        return []
    found: list[WrittenDate] = []
    for written in _readings(text):
        if all(written.end <= other.start or other.end <= written.start for other in found):
            found.append(written)
    return sorted(found, key=lambda written: written.start)


def _readings(text: str) -> Iterator[WrittenDate]:
    for form in _FORMS:
        for match in form.finditer(text):
            with suppress(ValueError):  # no such day
                yield _read(match)


def _read(match: re.Match[str]) -> WrittenDate:
    parts, year = match.groupdict(), int(match["year"])
    if "one" in parts:
        month, day = sorted((int(parts["one"]), int(parts["other"])))
        is_ambiguous = month != day and day <= len(MONTHS)
        period = Period.of(year) if is_ambiguous else Period.of(year, month, day)
        return WrittenDate(period, *match.span(), is_ambiguous)
    figures = [parts[name].lower() for name in ("month", "day") if name in parts]
    numbers = [_MONTH_NUMBERS.get(figure) or int(figure) for figure in figures]
    return WrittenDate(Period.of(year, *numbers), *match.span())
