"""Find a printed table's columns, and the names that stand over them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from realm_cli.documents.layout.lines import Line, Phrase
from realm_cli.documents.layout.page import Page
from realm_cli.documents.layout.table_finding import has_figure


class Column(NamedTuple):
    left: float
    right: float

    @property
    def middle(self) -> float:
        return (self.left + self.right) / 2


def find_columns(head: Sequence[Line], body: Sequence[Line]) -> list[Column]:
    """Where the body's cells overlap from row to row. A cell across several columns is outvoted."""
    if counted := _counted_columns([*head[-1:], *body]):
        return counted
    columns: list[Column] = []
    for left, right in sorted(_cells_of_one_column(body)):
        if columns and left < columns[-1].right:
            columns[-1] = Column(columns[-1].left, max(columns[-1].right, right))
        else:
            columns.append(Column(left, right))
    # A column that is blank all the way down shows only in the header.
    names = head[-1].phrases if head else ()
    for name in names:
        if columns and not overlapped(name, columns):
            rivals = [other for other in names if other is not name]
            if any(other.overlaps(*columns[nearest(name, columns)]) for other in rivals):
                columns = sorted([*columns, Column(name.left, name.right)])
    # Centred dashes beside right-aligned figures make two stacks of one column.
    for index in range(len(columns) - 1, 0, -1):
        before, after = columns[index - 1 : index + 1]
        is_near = after.left - before.right < 3 * body[0].size
        if is_near and not any(_fills_both(line, columns, index) for line in (*head, *body)):
            columns[index - 1 : index + 1] = [Column(before.left, after.right)]
    return columns


def overlapped(phrase: Phrase, columns: Sequence[Column]) -> list[int]:
    return [index for index, column in enumerate(columns) if phrase.overlaps(*column)]


def nearest(phrase: Phrase, columns: Sequence[Column]) -> int:
    return min(
        range(len(columns)),
        key=lambda at: max(columns[at].left - phrase.right, phrase.left - columns[at].right),
    )


def cells_of(line: Line, columns: Sequence[Column]) -> Iterator[Phrase]:
    """Its phrases, with those cut apart that a narrow gutter ran together."""
    for phrase in line.phrases:
        start = 0
        if len(overlapped(phrase, columns)) > 1 and not phrase.words[0].monospaced:
            for index, (before, after) in enumerate(pairwise(phrase.words), 1):
                if after.left - before.right > phrase.size * 0.45:
                    parts = Phrase(phrase.words[start:index]), Phrase(phrase.words[index:])
                    if nearest(parts[0], columns) != nearest(parts[1], columns):
                        yield parts[0]
                        start = index
        yield Phrase(phrase.words[start:]) if start else phrase


def stacked_names(head: Sequence[Line], columns: Sequence[Column], page: Page) -> list[list[str]]:
    """For each column, the phrases of the header that stand over it, from the top down."""
    stacks: list[list[str]] = [[] for _ in columns]
    for line in reversed(head):
        phrases = list(cells_of(line, columns))
        owned = [_columns_under(phrase, phrases, columns, stacks, page) for phrase in phrases]
        for phrase, indexes in reversed(list(zip(phrases, owned, strict=True))):
            for index in indexes:
                stacks[index].insert(0, phrase.text)
    return stacks


def _columns_under(
    phrase: Phrase, line: Sequence[Phrase], columns: Sequence[Column], stacks: Sequence[list[str]], page: Page
) -> Sequence[int]:
    own = nearest(phrase, columns)
    if own == 0:
        return [0]
    touched = [index for index in overlapped(phrase, columns) if index]
    others = [other for other in line if other is not phrase]
    if underlined := _underlined(phrase, others, columns, page):
        return underlined
    if not any(stacks[index] for index in touched or [own]):
        return touched if len(touched) > 1 and not others else [own]
    # One line of a column's wrapped name, or the name of a group, which tells like-named columns apart.
    is_ambiguous = stacks.count(stacks[own]) > 1 and all(other.text != phrase.text for other in others)
    groups = [other for other in line if nearest(other, columns)]
    if len(touched) <= 1 and not (is_ambiguous and len(groups) * 2 < len(columns)):
        return touched or [own]
    return _group(phrase, groups, columns) or touched or [own]


def _underlined(phrase: Phrase, others: Sequence[Phrase], columns: Sequence[Column], page: Page) -> list[int]:
    """The columns that a rule under this phrase alone reaches over."""
    reached = []
    for rule in page.rules:
        is_below = 0 < rule.at - phrase.baseline < phrase.size
        is_as_long = columns[0].middle < rule.start < phrase.left + 2 and rule.end > phrase.right - 2
        if is_below and is_as_long and not any(other.overlaps(rule.start, rule.end) for other in others):
            reached.append([at for at, column in enumerate(columns) if rule.start < column.middle < rule.end])
    return max(reached, key=len, default=[])


def _group(phrase: Phrase, groups: Sequence[Phrase], columns: Sequence[Column]) -> Sequence[int]:
    """An equal share of the columns if it is over one, or else the most columns that it is centred over."""
    middle = (phrase.left + phrase.right) / 2
    share, rest = divmod(len(columns) - 1, len(groups))
    first = 1 + groups.index(phrase) * share
    is_over_share = not rest and columns[first - 1].right < middle < columns[first + share - 1].right
    if is_over_share and (len(groups) > 1 or abs(phrase.right - columns[-1].right) < phrase.size):
        return range(first, first + share)
    taken = {index for other in groups if other is not phrase for index in overlapped(other, columns)}
    centred = [
        range(first, last + 1)
        for first in range(1, len(columns))
        for last in range(first, len(columns))
        if abs((columns[first].left + columns[last].right) / 2 - middle) < 2 * phrase.size
        and taken.isdisjoint(range(first, last + 1))
    ]
    return max(centred, key=len, default=())


def _counted_columns(lines: Sequence[Line]) -> list[Column]:
    """Where most rows have a cell for each name, they go by count: a name need not stand over its figures."""
    count = len(lines[0].phrases)
    full = [line.phrases for line in lines if len(line.phrases) == count]
    if (
        has_figure(lines[0])
        or len(full) * 2 <= len(lines)
        or any(len(line.phrases) > count for line in lines)
    ):
        return []
    columns = [
        Column(min(cell.left for cell in cells), max(cell.right for cell in cells))
        for cells in zip(*full, strict=True)
    ]
    return columns if all(before.right < after.left for before, after in pairwise(columns)) else []


def _cells_of_one_column(body: Sequence[Line]) -> list[tuple[float, float]]:
    cells = np.array([(phrase.left, phrase.right) for line in body for phrase in line.phrases])
    gaps = np.array([(a.right, b.left) for line in body for a, b in pairwise(line.phrases)]).reshape(-1, 2)
    bridges = (cells[:, :1] < gaps[:, 0]) & (cells[:, 1:] > gaps[:, 1])
    alike = ((gaps[:, :1] < gaps[:, 1]) & (gaps[:, 1:] > gaps[:, 0])).sum(axis=0)
    is_gutter = alike >= bridges.sum(axis=0)
    return [(left, right) for left, right in cells[~(bridges & is_gutter).any(axis=1)].tolist()]


def _fills_both(line: Line, columns: Sequence[Column], second: int) -> bool:
    return {second - 1, second} <= {nearest(phrase, columns) for phrase in line.phrases}
