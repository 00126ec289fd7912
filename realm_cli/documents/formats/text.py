"""Plain text and source code."""

from pathlib import Path

from realm_cli.documents.decoding import decode
from realm_cli.documents.outline import Outline, Section
from realm_cli.documents.source_lines import SourceLines


def read(path: Path) -> list[Section]:
    return read_text(decode(path.read_bytes()))


def read_text(text: str) -> list[Section]:
    source = SourceLines(text)
    outline = Outline(verbatim=True)
    outline.extend(source.paragraphs(0, len(source)))
    return outline.sections
