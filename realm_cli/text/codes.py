"""Clause and version numbers, which look like decimals and are none: 1.10 is not 1.1, and follows 1.9."""

import re
from collections.abc import Sequence

from realm_cli.text.cells import read_figure
from realm_cli.text.table_words import may_name_codes, names_a_quantity, names_codes

_DOTTED = re.compile(r"(?:[vV§] ?)?\d+(?:\.\d+)*(?:\.|[a-z]| ?\(\w+\)|-[a-z][\w.]*)?")
_ENDS_IN_TENS = re.compile(r"\d+\.[1-9]0")
_ENDS_IN_ONES = re.compile(r"\d+\.[1-9]")


def are_codes(heading: str, cells: Sequence[str]) -> bool:
    """`cells` are the different ones of a column, in their order."""
    dotted = [cell for cell in cells if _DOTTED.fullmatch(cell)]
    if len(dotted) * 2 <= len(cells) or not any("." in cell for cell in dotted) or names_a_quantity(heading):
        return False
    if names_codes(heading) or _have_three_levels(dotted):
        return True
    # Decimals are written with their last zero or without it, seldom both ways in one column.
    is_mixed = any(map(_ENDS_IN_TENS.fullmatch, dotted)) and any(map(_ENDS_IN_ONES.fullmatch, dotted))
    return is_mixed and (may_name_codes(heading) or _count_past_nine(dotted))


def compare_codes(one: str, other: str) -> int:
    first, second = _parts(one), _parts(other)
    return (first > second) - (first < second)


def _have_three_levels(cells: Sequence[str]) -> bool:
    """As 1.2.3 has. One that stands under no 1.2 may be a slip among numbers."""
    deep = [cell for cell in cells if cell[0].isdigit() and read_figure(cell) is None]
    return len(deep) * 2 > len(cells) or not {cell.rpartition(".")[0] for cell in deep}.isdisjoint(cells)


def _count_past_nine(cells: Sequence[str]) -> bool:
    """Whether they are in order as codes, and would not be as numbers: 1.8, 1.9, 1.10."""
    plain = [cell for cell in cells if re.fullmatch(r"\d+(?:\.\d+)?", cell)]
    in_order = sorted(plain, key=_parts)
    return plain in (in_order, in_order[::-1]) and in_order != sorted(plain, key=float)


def _parts(code: str) -> list[tuple[int, int, str]]:
    """Words sort before numbers. v2, 2. and 2.0 are the same; 1.01 and 1.1 are not."""
    parts = re.findall(r"[0-9]+|[^\W\d]+", re.sub(r"^v ?(?=\d)", "", code.lower()))
    while len(parts) > 1 and parts[-1] == "0":
        parts.pop()
    return [(1, int(part), part) if part.isdecimal() else (0, 0, part) for part in parts]
