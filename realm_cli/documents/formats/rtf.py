"""RTF. striprtf gives bare text, so marks are planted first to carry headings and cells through it."""

import re
from pathlib import Path

from striprtf.striprtf import rtf_to_text

from realm_cli.documents.decoding import decode, well_formed
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats.rtf_looks import FALL, LEVEL, RISE, without_looks
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.documents.raised import lowered, raised
from realm_cli.documents.rows import Row
from realm_cli.documents.tables import render_table

_CELL, _ROW, _IN_TABLE, _HEADING, _MARGINS = (
    "\ufdd0\ufdd1\ufdd2\ufdd3\ufdd7"  # noncharacters, which no text holds
)
_MARKS = {"cell": _CELL, "row": _ROW + "\\par ", "intbl": _IN_TABLE}
_CONTROL_WORD = re.compile(r"\\\\|\\(cell|row|intbl)(?![a-z0-9]) ?|\\outlinelevel([0-8]) ?")
_HEADING_MARK = re.compile(_HEADING + r"(\d)")
_ANY_MARK = re.compile(f"[{_CELL}{_ROW}{_IN_TABLE}]|{_HEADING}\\d")
_SHIFTED = re.compile(f"([{RISE}{FALL}])(.*?){LEVEL}", re.DOTALL)


def read(path: Path) -> list[Section]:
    markup = decode(path.read_bytes())
    if not markup.lstrip().startswith("{\\rtf"):
        raise UnreadableError("damaged, or not RTF")
    body, margins = without_looks(markup)
    # At the end of the same file, the margins are decoded by its fonts and code page.
    body = f"{body.rpartition('}')[0] or body}\\par {_MARGINS}{margins}}}"
    text = well_formed(rtf_to_text(_CONTROL_WORD.sub(_mark, body), errors="replace"))
    text, _, running = _SHIFTED.sub(_shifted, text.replace(LEVEL + RISE, "")).partition(_MARGINS)
    outline = Outline()
    rows: list[Row] = []
    row_text = ""  # a cell may hold several paragraphs
    for marked in [*text.split("\n"), ""]:
        line = _HEADING_MARK.sub("", marked)
        if _IN_TABLE in line or _CELL in line or _ROW in line or (row_text and line):
            row_text += " " + line.replace(_IN_TABLE, "")
            if _ROW in line:
                rows.append(
                    Row.of_values(
                        len(rows) + 1, row_text.replace(_ROW, "").strip().removesuffix(_CELL).split(_CELL)
                    )
                )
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
    outline.add_margins(_ANY_MARK.sub(" ", running).split("\n"))
    return outline.sections


def _shifted(match: re.Match[str]) -> str:
    write = raised if match[1] == RISE else lowered
    return write(match.string[max(match.start() - 8, 0) : match.start()], match[2]) + " " * match[2].endswith(
        " "
    )


def _mark(word: re.Match[str]) -> str:
    if word[1]:
        return _MARKS[word[1]]
    return _HEADING + word[2] if word[2] else word[0]
