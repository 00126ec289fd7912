"""The numbers in a text with their units, so that 25 days is told from 25 weeks and $500 from £500."""

import math
import re
from dataclasses import dataclass

from realm_cli.text.dates import MONTHS

_ONES = """zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
    sixteen seventeen eighteen nineteen"""
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
NUMBER_WORDS = {word: number for number, word in enumerate(_ONES.split())}
NUMBER_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 2)}
_MAGNITUDES = {"hundred": 1e2, "k": 1e3, "thousand": 1e3, "million": 1e6, "billion": 1e9, "bn": 1e9}

# By kind: each unit's names, and its size in the kind's smallest unit.
_UNITS: dict[str, dict[str, float]] = {
    "time": {
        "ms millisecond": 0.001,
        "sec second": 1,
        "min minute": 60,
        "hr hour": 3600,
        "day": 86_400,
        "week": 604_800,
        "month": 2_629_800,
        "year": 31_557_600,
    },
    "size": {
        "byte": 1,
        "kb kilobyte": 2**10,
        "mb megabyte": 2**20,
        "gb gigabyte": 2**30,
        "tb terabyte": 2**40,
    },
    "length": {"mm": 1, "cm": 10, "ft foot feet": 304.8, "metre meter": 1e3, "km": 1e6, "mile": 1_609_344},
    "mass": {"g gram": 1, "lb": 453.6, "kg kilogram": 1e3, "tonne": 1e6},
    "share": {"% percent": 1},
    "dollars": {"$ usd dollar": 1},
    "pounds": {"£ gbp": 1},
    "euros": {"€ eur euro": 1},
    "yen": {"¥ jpy yen": 1},
}
_SCALES = {
    name: (kind, scale)
    for kind, units in _UNITS.items()
    for names, scale in units.items()
    for name in names.split()
}
_WORDS = "|".join(sorted(NUMBER_WORDS, key=len, reverse=True))
_FIGURE = re.compile(
    rf"(?:(?P<sign>[$£€¥]|\b(?:usd|gbp|eur|jpy))\s?\(?)?"
    rf"(?:(?P<digits>\d+(?:[.,]\d+|[\u00a0\u202f']\d{{3}}\b)*)"
    rf"|\b(?P<words>(?:{_WORDS})(?:[- ](?:{_WORDS}))?)\b)"
    rf"(?:\s?(?P<magnitude>{'|'.join(_MAGNITUDES)})\b)?"
)
# As in "six (6) months", "a 30-day notice" and "12 contiguous weeks".
_UNIT_AFTER = re.compile(r"(?:\s\(\d+\))?[)\s*-]*([%$£€¥](?!\s?\d)|[a-z]+)(?:\s([a-z]+))?")
_A_UNIT = re.compile(
    r"\b(?:an?|per|every|each) (year|month|week|day|hour)\b|\b(annual|yearly|monthly|weekly)"
)
_ADVERBS = {"annual": "year", "yearly": "year", "monthly": "month", "weekly": "week"}
_MONTH = re.compile(rf"\b({'|'.join(MONTHS)})\b")
_ROUNDING = 0.02  # 180 days are six months


@dataclass(frozen=True)
class Figure:
    text: str
    values: tuple[float, ...]  # the likeliest first: 1.200 is 1.2 in England and 1200 in Germany
    kind: str = ""  # of its unit, if it has one
    scale: float = 1.0

    def is_in(self, others: "list[Figure]") -> bool:
        return any(self._equals(other) for other in others)

    def _equals(self, other: "Figure") -> bool:
        if not self.values or not other.values:  # a version, or the number of a clause
            return f"{other.text}.".startswith(f"{self.text}.")
        if self.kind and other.kind and self.kind != other.kind:
            return False
        if self.kind and other.kind and self.scale != other.scale:
            return math.isclose(self.values[0] * self.scale, other.values[0] * other.scale, rel_tol=_ROUNDING)
        return any(math.isclose(a, b) for a in self.values for b in other.values)


def figures_claimed(text: str) -> list[Figure]:
    """Those that a reader would check. A small word with no unit ("the two parties") is not one of them."""
    figures = (_read(match) for match in _FIGURE.finditer(text.lower()))
    return [figure for figure in figures if figure.kind or re.search(r"\d", figure.text)]


def figures_given(text: str) -> list[Figure]:
    """All that a text may be said to give: "a year" gives 1 year, "June" 6, and "3.4.2024" its parts."""
    text = text.lower()
    figures = [_read(match) for match in _FIGURE.finditer(text)]
    parts = [part for figure in figures if not figure.values for part in re.findall(r"\d+", figure.text)]
    figures += [Figure(part, (float(part),)) for part in parts]
    figures += [Figure(m[0], (1.0,), *_SCALES[m[1] or _ADVERBS[m[2]]]) for m in _A_UNIT.finditer(text)]
    return figures + [Figure(month, (MONTHS.index(month) + 1.0,), "month") for month in _MONTH.findall(text)]


def _read(match: re.Match[str]) -> Figure:
    if match["digits"]:
        values = _values(match["digits"])
    else:
        values = [float(sum(NUMBER_WORDS[word] for word in re.split("[- ]", match["words"])))]
    if magnitude := _MAGNITUDES.get(
        match["magnitude"]
    ):  # a table may give "millions" once, above its figures
        values = [value * magnitude for value in values] + values
    after = _UNIT_AFTER.match(match.string, match.end())
    names = [match["sign"], *(after.groups() if after else ())]
    units = (_SCALES.get(name) or _SCALES.get(name.removesuffix("s")) for name in filter(None, names))
    return Figure(match["digits"] or match["words"], tuple(values), *next(filter(None, units), ()))


def _values(digits: str) -> list[float]:
    digits = re.sub(r"[^\d.,]", "", digits)
    values = []
    for thousands, point in (",.", ".,"):
        if re.fullmatch(rf"(?:\d{{1,3}}(?:[{thousands}]\d{{3}})+|\d+)(?:[{point}]\d+)?", digits):
            values.append(float(digits.replace(thousands, "").replace(point, ".")))
    return values
