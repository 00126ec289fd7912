"""Cut a page into the parts that are read one after another: columns, and what stands above and below."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from realm_cli.documents.layout.lines import Line, Phrase, rows_of
from realm_cli.documents.layout.page import Page

_STOP_INSIDE = re.compile(r"[^\W\dA-Z]{3}[.!?] \w")
_FEWEST_LINES = 3
_NARROWEST_COLUMN = 8  # times the type's size
_SLACK = 3  # points by which the lines of a column may differ in where they begin


def regions(lines: Sequence[Line], page: Page) -> Iterator[Sequence[Line]]:
    for gutter in _possible_gutters(lines):
        start = 0
        for is_crossed, group in groupby(lines, lambda line: _crosses(line, gutter)):  # noqa: B023
            end = start + len(list(group))
            if not is_crossed and (columns := _columns(lines[start:end], gutter, page)):
                for part in (lines[:start], *columns, lines[end:]):
                    yield from regions(part, page)
                return
            start = end
    if lines:
        yield lines


def _possible_gutters(lines: Sequence[Line]) -> list[float]:
    """Just left of where several wide phrases begin, well inside the page."""
    margin = min((line.left for line in lines), default=0)
    starts = Counter(
        round(phrase.left / _SLACK)
        for line in lines
        for phrase in line.phrases
        if min(phrase.left - margin, phrase.right - phrase.left) > phrase.size * _NARROWEST_COLUMN
    )
    return [(start - 1) * _SLACK for start in sorted(starts) if starts[start] + starts[start + 1] > 1]


def _crosses(line: Line, gutter: float) -> bool:
    return any(phrase.left < gutter < phrase.right for phrase in line.phrases)


def _columns(lines: Sequence[Line], gutter: float, page: Page) -> tuple[list[Line], list[Line]] | None:
    """The two sides of the gutter, unless they are the cells of a table."""
    phrases = [phrase for line in lines for phrase in line.phrases]
    left = rows_of(phrase for phrase in phrases if phrase.left < gutter)
    right = rows_of(phrase for phrase in phrases if phrase.left >= gutter)
    if len(left) < _FEWEST_LINES or len(right) < 2:
        return None
    top, bottom = max(left[0].baseline, right[0].baseline), min(left[-1].baseline, right[-1].baseline)
    if (
        top > bottom
        or sum(top < rule.at < bottom and rule.start < gutter - 20 < gutter < rule.end for rule in page.rules)
        > 1
    ):
        return None
    sides = [line.phrases[-1] for line in left], [line.phrases[0] for line in right]
    if all(map(_is_prose, sides)):
        return left, right
    # Beside a list or a table, a column of prose gives itself away by keeping its own line spacing.
    level = sum(any(abs(one.baseline - other.baseline) < 1 for other in right) for one in left)
    is_independent = level * 3 < min(len(left), len(right)) >= 2 * _FEWEST_LINES
    return (left, right) if is_independent and any(map(_is_prose, sides)) else None


def _is_prose(phrases: Sequence[Phrase]) -> bool:
    """Whether most lines fill the column, and sentences run on from one to the next."""
    widths = sorted(phrase.right - phrase.left for phrase in phrases)
    full = widths[len(widths) * 9 // 10] * 0.7
    if median(widths) < max(full, phrases[0].size * _NARROWEST_COLUMN):
        return False
    running_on = sum(
        before.right - before.left > full
        and after.baseline - before.baseline < after.size * 2.2
        and _runs_on(before.text, after.text)
        for before, after in pairwise(phrases)
    )
    return running_on * 5 >= (len(phrases) - 1) * 2


def _runs_on(before: str, after: str) -> bool:
    """A line may begin with a name or a German noun. Then a sentence that ends in mid-line is the sign."""
    if after[0].isalpha() and not after[0].isupper():
        return True
    return before[-1] not in ".!?:" and bool(_STOP_INSIDE.search(before) or _STOP_INSIDE.search(after))
