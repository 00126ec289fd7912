"""Word documents, converted to HTML by mammoth, which also finds text boxes, footnotes and merged cells."""

import re
from pathlib import Path
from zipfile import ZipFile

import mammoth

from realm_cli.documents.formats.archive import open_archive, parse_member
from realm_cli.documents.formats.html import add_html, parse_html
from realm_cli.documents.outline import Block, Outline, Section

# Word's Title stands above Heading 1, so the headings move down a level.
_STYLES = "\n".join(
    [
        "p[style-name='Title'] => h1:fresh",
        *(f"p[style-name='heading {level}'] => h{min(level + 1, 6)}:fresh" for level in range(1, 10)),
        *(f"p[style-name='toc {level}'] => !" for level in range(1, 10)),
    ]
)
_MARGIN_PART = re.compile(r"word/(?:header|footer)\d*\.xml")


def read(path: Path) -> list[Section]:
    with open_archive(path) as archive:
        margins = _headers_and_footers(archive)
    with path.open("rb") as file:
        converted = mammoth.convert_to_html(
            file,
            style_map=_STYLES,
            include_embedded_style_map=False,
            convert_image=mammoth.images.img_element(lambda image: {}),  # its description, not its bytes
        )
    outline = Outline()
    add_html(outline, parse_html(converted.value))
    outline.resume(())
    outline.turn_to(locator="header or footer")
    outline.extend(map(Block, margins))
    return outline.sections


def _headers_and_footers(archive: ZipFile) -> list[str]:
    """Letterheads and document numbers often stand nowhere else. A bare page number is left out."""
    parts = (
        parse_member(archive, name) for name in sorted(archive.namelist()) if _MARGIN_PART.fullmatch(name)
    )
    texts = (
        "".join(run.text or " " for run in paragraph.iter("{*}t", "{*}tab")).strip()
        for part in parts
        for paragraph in part.iter("{*}p")
        if paragraph.find(".//{*}p") is None
    )
    return list(dict.fromkeys(text for text in texts if not text.isdigit()))
