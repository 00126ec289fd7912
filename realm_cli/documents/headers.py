"""Tell whether a table's first row names its columns, where nothing marks it.

A wrong yes stores false facts ("Project: Contractor"); a wrong no only loses the names. So doubt means no.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from realm_cli.documents.rows import Row
from realm_cli.documents.symbols import TICKED, UNTICKED
from realm_cli.text.table_words import is_column_word

_NUMBER = re.compile(r"\W{0,3}\d[\d\W]*(?:T[\d:.+Z-]+)?")  # amounts, percentages, dates and times
_PERIOD = re.compile(
    r"(?:19|20)\d\d(?:[-/.]\d\d?){0,2}|(?:\d\d?[-/.]){1,2}(?:19|20)\d\d|\d\d?/\d\d?/\d\d|\d{4}\s?[-–/]\s?\d{4}"
)
_FOOTNOTE_MARK = re.compile(r"\[[^\]]*\]$|\*+$")
_LONGEST_NAME = 200
_WIDEST_WITHOUT_A_HEADER = 5
_ROWS_COMPARED = 30  # a table longer than this is no list of labels, and seldom lacks a header


def is_number(text: str) -> bool:
    return bool(_NUMBER.fullmatch(text))


def without_footnote_mark(text: str) -> str:
    return _FOOTNOTE_MARK.sub("", text).strip()


def is_period(text: str) -> bool:
    """A year or a date, which is a number and yet may name a column."""
    return bool(_PERIOD.fullmatch(without_footnote_mark(text)))


def is_bold(row: Row) -> bool:
    return all(cell.bold for cell in row.filled.values())


def could_name_columns(row: Row) -> bool:
    texts = [cell.text for cell in row.filled.values()]
    numbers = [text for text in texts if is_number(text)]
    counts_up = len(numbers) > 2 and numbers == [str(number + 1) for number in range(len(numbers))]
    is_named = counts_up and is_column_word(texts[0])  # "Team, 1, 2, 3"
    return (
        bool(texts) and (is_named or all(map(is_period, numbers))) and max(map(len, texts)) <= _LONGEST_NAME
    )


def has_header(rows: Sequence[Row], *, is_typeset: bool = False) -> bool:
    """A table that is typeset in a document nearly always has one, unless it is labels with their values."""
    first = rows[0]
    names = {column: cell.text for column, cell in first.filled.items()}
    body = [row for row in rows[1 : _ROWS_COMPARED + 1] if row.cells != first.cells]
    if not body or not names:
        return could_name_columns(first)
    if {TICKED, UNTICKED} & set(names.values()):
        return False
    if is_bold(first) and not is_bold(body[0]):
        return len(names) != 2 or could_name_columns(first)  # "Total, 420" in bold is still a value
    below = {column: [row.cells[column].text for row in body if _is_filled(row, column)] for column in names}
    columns = [(name, below[column]) for column, name in names.items() if below[column]]
    over_figures = sum(
        not is_number(name) and _mostly(list(map(is_number, cells))) for name, cells in columns
    )
    if not (over_figures > 2 or could_name_columns(first)) or _has_labels_down_the_side(first, body):
        return False
    if over_figures or (0 not in names and any(_is_filled(row, 0) for row in body)):
        return True  # names over figures, or a blank corner
    if periods := [cells for name, cells in columns if is_number(name)]:
        stand_out = not all(_mostly(list(map(is_period, cells))) for cells in periods)
        return stand_out and (len(periods) > 1 or any(map(is_column_word, names.values())))
    # With two columns, "Name | Ada" begins with such a word too.
    if any(map(is_column_word, list(names.values())[len(names) == 2 :])):
        return True
    if any(name in cells for name, cells in columns):
        return False
    if len(rows) > _ROWS_COMPARED or len(names) > _WIDEST_WITHOUT_A_HEADER:
        return True
    return len(names) > 2 and (is_typeset or any(_stands_out(name, cells) for name, cells in columns))


def _has_labels_down_the_side(first: Row, body: Sequence[Row]) -> bool:
    label, *values = first.filled.values()
    if not values:
        return False
    if (label.text.endswith(":") and not values[-1].text.endswith(":")) or (
        label.bold and not values[0].bold
    ):
        return min(first.filled) == 0 and (
            len(values) == 1 or not any(is_period(cell.text) for cell in values)
        )
    labels = [row.cells[min(first.filled)].text for row in body if _is_filled(row, min(first.filled))]
    is_pairs = len(values) in (1, 3) and is_column_word(label.text) and not is_column_word(values[0].text)
    return is_pairs and _mostly([is_column_word(text) and not is_number(text) for text in labels])


def _is_filled(row: Row, column: int) -> bool:
    return column < len(row.cells) and bool(row.cells[column].text)


def _mostly(verdicts: Sequence[bool]) -> bool:
    return sum(verdicts) > len(verdicts) * 2 / 3


def _stands_out(name: str, cells: Sequence[str]) -> bool:
    """Whether it is written unlike the cells below it, or is none of the few values that they take."""
    if " " not in name and all(" " in cell for cell in cells):
        return True
    repeats = sum(a == b for a, b in pairwise(sorted(cells)))
    return _shape(name) not in map(_shape, cells) or repeats * 2 > len(cells)


def _shape(text: str) -> tuple[bool, ...]:
    return text.isupper(), text[0].islower(), any(map(str.isdigit, text)), "@" in text
