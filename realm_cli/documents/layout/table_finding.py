"""Find the runs of lines that make a table."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise

from realm_cli.documents.headers import is_number, is_period, without_footnote_mark
from realm_cli.documents.layout.lines import Line, Phrase, is_tabular
from realm_cli.documents.layout.page import Page
from realm_cli.text.table_words import is_column_word

_WIDEST_STEP = 4.5  # from one row to the next, in times the type's size
_TIGHT_STEP = 1.5  # from one line of a cell to the next
_MOST_LABELS_IN_A_ROW = 4  # lines that hold only the first column


def is_figure(text: str) -> bool:
    text = without_footnote_mark(text)
    return (is_number(text) and not is_period(text)) or text.lstrip("$£€¥").rstrip("%") in ("—", "–", "-")


def has_figure(line: Line) -> bool:
    figures = [phrase.text for phrase in line.phrases[1:] if is_figure(phrase.text)]
    is_footnote = len(figures) == 1 and len(line.phrases) > 3 and re.fullmatch(r"\(\d\)", figures[0])
    return bool(figures) and not is_footnote


def table_ranges(lines: Sequence[Line], page: Page) -> Iterator[tuple[int, int]]:
    start = done = 0
    while start < len(lines):
        if not is_tabular(lines[start]):
            start += 1
            continue
        end = _end(lines, start, page)
        while start > done and _is_over_the_columns(lines[start - 1], lines[start:end]):
            start -= 1
        yield start, end
        start = done = end


def _end(lines: Sequence[Line], start: int, page: Page) -> int:
    end = start + 1
    left, edge = lines[start].left, lines[start].phrases[1].left
    has_figures = has_figure(lines[start])
    labels = 0
    for index in range(start + 1, len(lines)):
        line, last = lines[index], lines[index - 1]
        step = (line.baseline - last.baseline) / line.size
        if step > _WIDEST_STEP or line.size > lines[start].size * 1.45:
            break
        if is_tabular(line) or (len(line.phrases) > 1 and _is_aligned(line, lines[end - 1])):
            if _starts_another(lines, start, index, has_figures) or _is_in_another_grid(last, line, page):
                break
            left, edge = min(left, line.left), min(edge, line.phrases[1].left)
            has_figures = has_figures or has_figure(line)
            end, labels = index + 1, 0
            continue
        is_label = line.left < (left + edge) / 2
        labels += is_label
        crosses = (
            line.right > edge + (6 if has_figures else 0) * line.size and line.left < edge - 3 * line.size
        )
        if (
            is_label and crosses and (has_figures or line.left < left + line.size)
        ) or labels > _MOST_LABELS_IN_A_ROW:
            break
        is_wrapped = step < _TIGHT_STEP and not page.is_ruled_between(
            last.baseline, line.baseline - line.size / 2, line.left + 1
        )
        is_total = is_figure(line.text) and not is_label and step < _TIGHT_STEP * 1.3
        may_wrap = not is_label or not has_figures or step < 0.9 or line.text[0].islower()
        if end == index and (is_total or (is_wrapped and may_wrap)):
            end = index + 1
    return end


def _is_in_another_grid(last: Line, line: Line, page: Page) -> bool:
    step = line.baseline - last.baseline
    if not (last.is_walled and line.is_walled) or step < line.size * 2.5 or has_figure(line):
        return False
    middle = last.baseline + step / 2 - line.size / 3
    return not any(wall.start - 1 < middle < wall.end + 1 for wall in page.walls)


def _is_aligned(line: Line, other: Line) -> bool:
    return all(
        any(abs(one.left - two.left) < one.size / 3 for two in other.phrases) for one in line.phrases[1:]
    )


def _starts_another(lines: Sequence[Line], start: int, index: int, has_figures: bool) -> bool:
    """Whether the line is a new header, below which the old column names no longer hold."""
    line, last = lines[index], lines[index - 1]
    if has_figure(line):
        return False
    if _heads_the_items(lines, start, index):
        return True
    steps = [after.baseline - before.baseline for before, after in pairwise(lines[start:index])]
    distance = (line.baseline - last.baseline) / max([*steps[-5:], 1]) if steps else 0
    is_apart = distance > 1.4
    is_newly_bold = line.phrases[-1].bold and not last.phrases[-1].bold
    if not has_figures:
        earlier = next(row for row in reversed(lines[start:index]) if len(row.phrases) > 1)
        if (
            earlier is not last
            and len(steps) > 1
            and last.left < earlier.phrases[0].right
            and not _is_aligned(line, earlier)
        ):
            return True  # under a title of its own
        return (
            is_apart
            and len(steps) > 1
            and (is_newly_bold or distance > 2.5 or len(line.phrases) != len(lines[start].phrases))
            and not any(map(has_figure, lines[index : index + 3]))
        )
    has_years = any(is_period(word.text) for phrase in line.phrases[1:] for word in phrase.words)
    has_no_label = line.left > _edge(lines[start:index]) - 2 * line.size
    return (has_years or line.phrases[-1].bold) + (is_apart or not is_tabular(last)) + (
        has_no_label or is_newly_bold
    ) >= 2 or is_apart


def _heads_the_items(lines: Sequence[Line], start: int, index: int) -> bool:
    """As on an invoice, where "Item, Quantity, Price" comes after a block of details."""
    line, names = lines[index], [phrase.text for phrase in lines[index].phrases]
    is_apart = line.baseline - lines[index - 1].baseline > line.size * 1.9
    has_details = any(row.left < line.phrases[0].right for row in lines[start:index])
    are_names = sum(map(is_column_word, names)) * 2 > len(names) > 2
    return is_apart and has_details and are_names and any(map(has_figure, lines[index + 1 : index + 3]))


def _edge(lines: Sequence[Line]) -> float:
    """Where the first column has ended and the others begin."""
    rows = [line for line in lines if has_figure(line)] or lines
    seconds: list[Phrase] = [line.phrases[1] for line in rows if len(line.phrases) > 1]
    return min(phrase.left for phrase in seconds)


def _is_over_the_columns(line: Line, table: Sequence[Line]) -> bool:
    """Whether it is a part of the header. A title is centred over the labels too."""
    if table[0].baseline - line.baseline > line.size * 2.6 or line.size > table[0].size * 1.2:
        return False
    left, right = min(row.left for row in table), max(row.right for row in table)
    is_wrapped_name = table[0].baseline - line.baseline < line.size * _TIGHT_STEP and any(
        min(abs(name.left - line.left), abs(name.right - line.right)) < 1 for name in table[0].phrases[1:]
    )
    if abs(line.left + line.right - left - right) < 2 * line.size and not is_wrapped_name:
        return False
    edge = _edge(table)
    is_over_one = line.left > (left + edge) / 2 and edge < line.right < right + 3 * line.size
    return (is_over_one and any(map(has_figure, table))) or line.left > edge - 3 * line.size
