"""Jupyter notebooks: Markdown, code and printed output, cell by cell."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from realm_cli.documents.decoding import decode, well_formed, without_colours
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats.markdown import add_markdown
from realm_cli.documents.outline import Block, Outline, Section

_REDRAWN = re.compile(r"^.*\r(?!\n|\Z)", re.MULTILINE)  # the earlier states of a progress bar
_OBJECT = re.compile(r"<[^\n]*>")  # "<Figure size 640x480>" stands in for a picture


def read(path: Path) -> list[Section]:
    notebook = json.loads(decode(path.read_bytes()))
    if "worksheets" in notebook:
        raise UnreadableError("a notebook in the format from before 2015; open it in Jupyter and save it")
    outline = Outline()
    for number, cell in enumerate(notebook["cells"], 1):
        outline.turn_to(locator=f"cell {number}")
        if cell["cell_type"] == "markdown":
            add_markdown(outline, _text(cell["source"]))
        else:
            outline.add(Block(_text(cell["source"])))
            outline.extend(Block(text, locator="output") for text in _outputs(cell))
    for section in outline.sections:
        for block in (*section.blocks, *(heading.source for heading in section.headings)):
            block.text, block.lines = block.text.rstrip(), []  # a cell's lines are not the file's
    return outline.sections


def _outputs(cell: dict[str, Any]) -> Iterator[str]:
    for output in cell.get("outputs", ()):
        data = output.get("data", {})
        if "ename" in output:
            yield _text(f"{output['ename']}: {output['evalue']}")
        else:
            text = _text(output.get("text") or data.get("text/markdown") or data.get("text/plain", ""))
            if not _OBJECT.fullmatch(text):
                yield text


def _text(lines: str | list[str]) -> str:
    text = _REDRAWN.sub("", without_colours("".join(lines)))
    return well_formed(text.replace("\r", ""))
