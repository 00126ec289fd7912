"""Excel workbooks: each row of each sheet, with the values last calculated."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, time
from pathlib import Path
from typing import Any

from lxml import etree
from openpyxl import load_workbook
from openpyxl.utils import range_boundaries

from realm_cli.documents.formats.archive import check_archive
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.documents.rows import Row
from realm_cli.documents.sheets import add_sheet

_DEFAULT_NAME = re.compile(r"(?:Sheet|Tabelle|Feuil|Hoja|Foglio|Blad|Planilha|Лист)\s?\d*")
_QUOTED = re.compile(r'"[^"]*"|\\.')


def read(path: Path) -> Iterator[Section]:
    check_archive(path)
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # about styles and extensions, which hold no text
        with closing(load_workbook(file, read_only=True, data_only=True, keep_links=False)) as workbook:
            for sheet in workbook.worksheets:
                if rows := list(_rows(sheet)):
                    outline = Outline(locator=f"sheet {sheet.title}")
                    outline.open(0, "" if _DEFAULT_NAME.fullmatch(sheet.title) else sheet.title)
                    add_sheet(outline, rows)
                    yield from outline.sections


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs state a size that is wrong
    merges = _downward_merges(sheet)
    hanging: dict[int, tuple[Block, int]] = {}  # by column: a cell from above, and the last row it spans
    for number, cells in enumerate(sheet.iter_rows(), 1):
        values = [_shown(cell) for cell in cells]
        while values and not values[-1]:
            values.pop()
        if not values:
            continue
        row = Row.of_values(number, values)
        hanging = {column: entry for column, entry in hanging.items() if entry[1] >= number}
        for column, (cell, _) in hanging.items():
            row.cells += [Block("")] * (column + 1 - len(row.cells))
            row.cells[column] = cell
        hanging |= {
            column: (row.cells[column], last) for column, last in merges[number] if column < len(values)
        }
        yield row


def _downward_merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row: the column and the last row. openpyxl reads merges only when it loads every cell."""
    merges = defaultdict(list)
    with sheet._get_source() as source:
        for _, element in etree.iterparse(source, tag=("{*}mergeCell", "{*}row"), resolve_entities=False):
            if reference := element.get("ref"):
                left, top, _, bottom = range_boundaries(reference)
                merges[top].append((left - 1, bottom))
            element.clear()
    return merges


def _shown(cell: Any) -> str:
    """The value at full precision, in the unit that the sheet shows it in."""
    value = cell.value
    if value is None:
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime):
        return str(value.date() if value.time() == time() else value.replace(microsecond=0))
    if not isinstance(value, int | float):
        return str(value)
    pattern = _QUOTED.sub("", cell.number_format or "")
    if "%" in pattern:
        return f"{value * 100:.13g}%"
    digits = str(value) if isinstance(value, int) else f"{value:.15g}"
    return digits.zfill(len(pattern)) if set(pattern) == {"0"} else digits  # postcodes keep their zeros
