"""Word documents."""

from pathlib import Path

from lxml import etree

from realm_cli.documents.formats.archive import open_archive, parse_member, related_parts
from realm_cli.documents.formats.docx_body import BodyWriter
from realm_cli.documents.formats.docx_styles import Styles, attribute
from realm_cli.documents.formats.html import add_html, html_blocks
from realm_cli.documents.formats.html_text import Element
from realm_cli.documents.outline import Outline, Section


def read(path: Path) -> list[Section]:
    body, margins = etree.Element("body"), etree.Element("body")
    with open_archive(path) as archive:
        main = next(name for kind, name in related_parts(archive, "").values() if kind == "officeDocument")
        related = related_parts(archive, main)

        def parts(*kinds: str) -> Element:
            found = etree.Element("parts")
            found.extend(parse_member(archive, name) for kind, name in related.values() if kind in kinds)
            return found

        notes = {
            (etree.QName(note).localname, attribute(note, "id")): note
            for note in parts("footnotes", "endnotes").iter("{*}footnote", "{*}endnote")
        }
        styles = Styles(parts("styles"), parts("numbering"))
        writer = BodyWriter(styles, notes, lambda key: parse_member(archive, related[key or ""][1]))
        writer.write(parse_member(archive, main), body)
        # A header's drawings belong to its own part, and show only a logo.
        running = parts("header", "footer")
        etree.strip_elements(running, "{*}chart", "{*}relIds", "{*}docPr")
        writer.write(running, margins)
    outline = Outline()
    add_html(outline, body)
    outline.add_margins(block.text for block in html_blocks(margins))
    return outline.sections
