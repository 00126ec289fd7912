"""Dates and amounts as they are written, in a form that can be ordered. Only like compares with like."""

import calendar
import re

from realm_cli.text.wording import in_figures

Quantity = tuple[str, tuple[float, ...]]  # its kind, and its value from the largest part down

_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
_AMOUNT = re.compile(r"(\D*?)(-?\d+(?:\.\d+)?)(\D*)")
_ROUGHLY = re.compile(r"\b(?:about|around|approximately|roughly|some|up to|at most|a maximum of)\b")
_UNITS: dict[str, dict[str, float]] = {
    "size": {
        "byte": 1,
        "kb kilobyte": 2**10,
        "mb megabyte": 2**20,
        "gb gigabyte": 2**30,
        "tb terabyte": 2**40,
    },
    "time": {
        "ms millisecond": 0.001,
        "s sec second": 1,
        "min minute": 60,
        "h hr hour": 3600,
        "day": 86_400,
        "week": 604_800,
        "month": 2_629_800,
        "year": 31_557_600,
    },
    "length": {
        "mm": 0.001,
        "cm": 0.01,
        "ft foot feet": 0.3048,
        "m metre meter": 1,
        "km": 1000,
        "mile": 1609.344,
    },
    "mass": {"g gram": 0.001, "lb": 0.4536, "kg kilogram": 1, "tonne": 1000},
}
_SCALES = {
    name: (kind, scale)
    for kind, units in _UNITS.items()
    for names, scale in units.items()
    for name in names.split()
}


def read_date(text: str) -> Quantity | None:
    """Year, month and day, as far as they are given."""
    plain = in_figures(text)
    years = re.findall(r"\b\d{3,4}\b", plain)
    if len(years) != 1 or re.search(r"\b(?:bce?|years?|months?|days?)\b", plain):
        return None
    month = [_MONTHS[word[:3]] for word in re.findall(r"[a-z]+", plain) if word[:3] in _MONTHS][:1]
    day = [int(day) for day in re.findall(r"\b\d\d?\b", plain)][: len(month)]
    return "date", (int(years[0]), *month, *day)


def read_amount(text: str) -> Quantity | None:
    """A bare year is no amount."""
    match = _AMOUNT.fullmatch(_ROUGHLY.sub("", in_figures(text)))
    if not match or re.fullmatch(r"[12]\d{3}", text):
        return None
    unit = f"{match[1].strip()} {match[3].strip()}".strip()
    kind, scale = _SCALES.get(unit) or _SCALES.get(singular := unit.removesuffix("s"), (singular, 1))
    return kind, (float(match[2]) * scale,)
