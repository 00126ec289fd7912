"""CSV and TSV, whichever separator they were saved with."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from realm_cli.documents.decoding import decode
from realm_cli.documents.headers import has_header
from realm_cli.documents.limits import MAX_TEXT_BYTES
from realm_cli.documents.outline import Outline, Section
from realm_cli.documents.rows import Row
from realm_cli.documents.sheets import add_sheet

_SEPARATORS = "\t;,|"  # on a tie, the one that is least likely to stand inside a value
_DECLARED_SEPARATOR = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)  # Excel's first line
_BARE_COMMA = re.compile(r",(?! )")
_ROWS_SAMPLED = 100


def read(path: Path) -> list[Section]:
    text = decode(path.read_bytes())
    csv.field_size_limit(MAX_TEXT_BYTES)
    if declared := _DECLARED_SEPARATOR.match(text):
        text, separator, first_line = text[declared.end() :], declared[1], 2
    else:
        separator, first_line = max(_SEPARATORS, key=lambda candidate: _regularity(text, candidate)), 1
        separator = "\0" if separator == "," and _is_one_column(text) else separator
    outline = Outline(locator="")
    add_sheet(outline, _rows(text, separator, first_line))
    return outline.sections


def _is_one_column(text: str) -> bool:
    """Whether it reads "Name" over "Smith, John": one name, and commas that belong to the values."""
    lines = text.split("\n", _ROWS_SAMPLED)[:_ROWS_SAMPLED]
    if "," in lines[0] or any(_BARE_COMMA.search(line) for line in lines):
        return False
    rows = [row for row in islice(_rows(text, ","), 1, _ROWS_SAMPLED) if len(row.filled) > 1]
    return len(rows) < 2 or not has_header(rows)  # or else the first line is a title


def _regularity(text: str, separator: str) -> int:
    """How many rows it cuts into the same number of cells. csv.Sniffer fails on a title above the header."""
    rows = [row for row in islice(_rows(text, separator), _ROWS_SAMPLED) if row.filled]
    widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
    return max(widths.values(), default=0) * 2 + widths.total()


def _rows(text: str, separator: str, first_line: int = 1) -> Iterator[Row]:
    """Numbered as a spreadsheet shows them: the header counts, and a cell may span lines."""
    source = io.StringIO(text)
    line, number = first_line, 1
    while (start := source.tell()) < len(text):
        try:
            values = next(csv.reader(source, delimiter=separator, skipinitialspace=True, strict=True))
        except csv.Error:  # a stray quote must not swallow the rows after it
            source.seek(start)
            values = next(csv.reader([source.readline()], delimiter=separator, skipinitialspace=True))
        yield Row.of_values(number, values, line)
        line += text.count("\n", start, source.tell())
        number += 1
