"""Web pages saved as one file, which is laid out as a mail."""

from pathlib import Path

from realm_cli.documents.formats.eml import parse_message, shown_parts, text_of
from realm_cli.documents.formats.html import page_sections
from realm_cli.documents.outline import Section


def read(path: Path) -> list[Section]:
    """The first page is the one that was saved; the others are its frames."""
    pages = (
        part
        for part in shown_parts(parse_message(path.read_bytes()))
        if part.get_content_type() == "text/html"
    )
    return [section for page in pages for section in page_sections(text_of(page), numbered=False)]
