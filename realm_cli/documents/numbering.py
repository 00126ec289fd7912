"""The labels of automatic lists, such as "2.1" and "(a)", which a file stores only as a rule."""

import re
from collections.abc import Mapping
from typing import NamedTuple

_ROMAN = (
    *((1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")),
    *((40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")),
)
_LEVEL_NUMBER = re.compile(r"%(\d)")


class ListLevel(NamedTuple):
    style: str  # how the first is written: "1", "01", "a", "A", "i" or "I"; or "" for no number
    template: str  # "%1.%2" takes the numbers of the first and second level
    start: int = 1


class ListCounter:
    def __init__(self) -> None:
        self._numbers: dict[int, int] = {}

    def label(self, levels: Mapping[int, ListLevel], depth: int, restart_at: int | None = None) -> str:
        """Of the next item at `depth`, which counts from 0."""
        level = levels[depth]
        number = self._numbers.get(depth, level.start - 1) + 1 if restart_at is None else restart_at
        above = {at: self._numbers.get(at, levels[at].start) for at in levels if at < depth}
        self._numbers = above | {depth: number}

        def write(match: re.Match[str]) -> str:
            at = int(match[1]) - 1
            return numeral(self._numbers[at], levels[at].style) if at in self._numbers else ""

        return _LEVEL_NUMBER.sub(write, level.template)


def numeral(number: int, style: str) -> str:
    if not style:
        return ""
    if style not in ("a", "A", "i", "I") or not 0 < number < 4000:
        return str(number).zfill(len(style))
    text = ""
    if style in "aA":
        text = chr(ord("a") + (number - 1) % 26) * ((number - 1) // 26 + 1)
    else:
        for value, letters in _ROMAN:
            count, number = divmod(number, value)
            text += letters * count
    return text.upper() if style.isupper() else text
