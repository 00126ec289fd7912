"""RTF. striprtf gives bare text, so marks are planted first to carry headings and cells through it."""

import re
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from realm_cli.documents.decoding import decode, well_formed
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.documents.rows import Row
from realm_cli.documents.tables import render_table

_CELL, _ROW, _IN_TABLE, _HEADING = "\ufdd0\ufdd1\ufdd2\ufdd3"  # noncharacters, which no text holds
_MARKS = {"cell": _CELL, "row": _ROW + "\\par ", "intbl": _IN_TABLE}
_CONTROL_WORD = re.compile(r"\\\\|\\(cell|row|intbl)(?![a-z0-9]) ?|\\outlinelevel([0-8]) ?")
_HEADING_MARK = re.compile(_HEADING + r"(\d)")


def read(path: Path) -> list[Section]:
    markup = decode(path.read_bytes())
    if not markup.lstrip().startswith("{\\rtf"):
        raise UnreadableError("damaged, or not RTF")
    text = well_formed(rtf_to_text(_CONTROL_WORD.sub(_mark, markup), errors="replace"))
    outline = Outline()
    rows: list[Row] = []
    row_text = ""  # a cell may hold several paragraphs
    for marked in [*text.split("\n"), ""]:
        line = _HEADING_MARK.sub("", marked)
        if _IN_TABLE in line or _CELL in line or _ROW in line or (row_text and line):
            row_text += " " + line.replace(_IN_TABLE, "")
            if _ROW in line:
                rows.append(Row.of_values(len(rows) + 1, row_text.replace(_ROW, "").split(_CELL)))
                row_text = ""
        elif not row_text:
            outline.extend(render_table(rows))
            rows = []
            if (heading := _HEADING_MARK.search(marked)) and line.strip():
                outline.open(int(heading[1]), line)
            else:
                outline.add(Block(line.strip()))
    if row_text:  # a table that the file never closes
        outline.extend(render_table([*rows, Row.of_values(len(rows) + 1, row_text.split(_CELL))]))
    return outline.sections


def _mark(word: re.Match[str]) -> str:
    if word[1]:
        return _MARKS[word[1]]
    return _HEADING + word[2] if word[2] else word[0]
