"""JSON and JSON Lines: records as rows, other values as `path: value`."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from realm_cli.documents.blobs import without_base64
from realm_cli.documents.decoding import decode, well_formed
from realm_cli.documents.formats.text import read_text
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.documents.tables import Row, render_row

# Objects become tuples of pairs, so that a repeated key is not lost; numbers stay as they are spelled.
_DECODER = json.JSONDecoder(object_pairs_hook=tuple, parse_float=str, parse_int=str, parse_constant=str)
_SCALAR = re.compile(r'"(?:[^"\\]++|\\.)*+"(\s*:)?|[-\w.+]+')
_SPACE = re.compile(r"\s*")
_LONGEST_CELL = 300  # characters; a record with a longer value is prose, to be quoted a sentence at a time
_MOST_CELLS = 40


@dataclass
class _Field:
    name: str
    value: str
    line: int


def read(path: Path) -> list[Section]:
    text = decode(path.read_bytes())
    try:
        values = list(_parse(text))
    except (ValueError, RecursionError):  # comments, trailing commas, a file cut short: still worth finding
        return read_text(text)
    reader = _Reader(_lines_of_scalars(text))
    reader.add(values[0] if len(values) == 1 else values, "")
    return reader.outline.sections


def _parse(text: str) -> Iterator[Any]:
    end = 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        value, end = _DECODER.raw_decode(text, space.end())
        yield value


def _lines_of_scalars(text: str) -> Iterator[int]:
    """In the order of the file, which is the order that `_Reader` meets them in."""
    line, counted = 1, 0
    for match in _SCALAR.finditer(text):
        if not match[1]:
            line += text.count("\n", counted, match.start())
            counted = match.start()
            yield line


class _Reader:
    def __init__(self, lines: Iterator[int]) -> None:
        self.lines = lines
        self.outline = Outline(locator="")

    def add(self, value: Any, path: str) -> None:
        if isinstance(value, tuple):
            for key, inner in value:
                self.add(inner, _below(path, key))
        elif isinstance(value, list) and any(isinstance(item, tuple | list) for item in value):
            for index, item in enumerate(value):
                self._add_record(item, path, index)
        else:
            self.outline.extend(map(_paragraph, _merged(self._fields(value, path))))

    def _add_record(self, record: Any, path: str, index: int) -> None:
        outside = self.outline.sections[-1]
        self.outline.open(len(outside.headings), path)
        self.outline.sections[-1].locator = f"{path}[{index}]"
        if _count_scalars(record) > _MOST_CELLS:
            self.add(record, "" if isinstance(record, tuple) else f"[{index}]")
        elif fields := _merged(self._fields(record, "")):
            if all(len(field.value) <= _LONGEST_CELL for field in fields):
                row = Row.of_values(index, [field.value for field in fields], fields[0].line)
                block = render_row(row, [field.name for field in fields])
                block.locator = ""
                self.outline.add(block)
            else:
                self.outline.extend(_paragraph(field, fields[0]) for field in fields)
        self.outline.resume(outside.headings)
        self.outline.sections[-1].locator = outside.locator

    def _fields(self, value: Any, path: str) -> Iterator[_Field]:
        if isinstance(value, tuple):
            for key, inner in value:
                yield from self._fields(inner, _below(path, key))
        elif isinstance(value, list):
            for index, item in enumerate(value):
                yield from self._fields(item, f"{path}[{index}]" if isinstance(item, tuple | list) else path)
        else:
            text = well_formed(without_base64(value)) if isinstance(value, str) else json.dumps(value)
            yield _Field(path, text.strip(), next(self.lines))


def _below(path: str, key: str) -> str:
    return f"{path}.{well_formed(key)}" if path else well_formed(key)


def _count_scalars(value: Any) -> int:
    if isinstance(value, tuple):
        return sum(_count_scalars(inner) for _, inner in value)
    return sum(map(_count_scalars, value)) if isinstance(value, list) else 1


def _merged(fields: Iterator[_Field]) -> list[_Field]:
    """The items of a list of plain values become one field."""
    groups = (list(group) for _, group in groupby((f for f in fields if f.value), key=lambda f: f.name))
    return [_Field(group[0].name, ", ".join(f.value for f in group), group[0].line) for group in groups]


def _paragraph(field: _Field, first: _Field | None = None) -> Block:
    """`first` is the first field of its record, which says whose the text is."""
    text = f"{field.name}: {field.value}" if field.name else field.value
    reminder = field.name if first is None or first is field else f"{first.name}: {first.value}"
    return Block(text, [(0, field.line)], reminder=reminder)
