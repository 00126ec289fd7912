"""OpenDocument text. Its markup is so close to HTML that renaming the tags converts it."""

from pathlib import Path

from lxml import etree

from realm_cli.documents.errors import PASSWORD_REASON, UnreadableError
from realm_cli.documents.formats.archive import open_archive, parse_member
from realm_cli.documents.formats.html import add_html
from realm_cli.documents.formats.html_text import Element
from realm_cli.documents.outline import Outline, Section

_TAGS = {
    "p": "p",
    "a": "a",
    "list": "ul",
    "list-item": "li",
    "line-break": "br",
    "table": "table",
    "table-header-rows": "thead",
    "table-row": "tr",
    "table-cell": "td",
    "table-of-content": "nav",
}
_ATTRIBUTES = {"href": "href", "number-columns-spanned": "colspan", "number-rows-spanned": "rowspan"}
_LEFT_OUT = ("{*}tracked-changes", "{*}annotation", "{*}note-citation", "{*}binary-data")
_MOST_REPEATS = 100


def read(path: Path) -> list[Section]:
    with open_archive(path) as archive:
        if b"encryption-data" in archive.read("META-INF/manifest.xml"):
            raise UnreadableError(PASSWORD_REASON)
        body = parse_member(archive, "content.xml").find("{*}body")
    etree.strip_elements(body, *_LEFT_OUT, with_tail=False)
    _move_notes_below_paragraphs(body)
    for element in list(body.iter(etree.Element)):
        _convert(element)
    outline = Outline()
    add_html(outline, body)
    return outline.sections


def _move_notes_below_paragraphs(body: Element) -> None:
    """A footnote stands in the middle of the sentence that it belongs to."""
    for note in list(body.iter("{*}note-body")):
        anchor = list(note.iterancestors("{*}p", "{*}h"))[-1]
        anchor.addnext(note)


def _convert(element: Element) -> None:
    name = etree.QName(element).localname
    attributes = {etree.QName(key).localname: value for key, value in element.attrib.items()}
    element.attrib.clear()
    element.attrib.update(
        {_ATTRIBUTES[key]: value for key, value in attributes.items() if key in _ATTRIBUTES}
    )
    element.tag = _TAGS.get(name, "span")
    if name == "h":
        element.tag = f"h{min(int(attributes.get('outline-level', 1)) + 1, 6)}"
    elif name == "p" and attributes.get("style-name") == "Title":
        element.tag = "h1"
    elif name in ("s", "tab"):
        element.text = " "
    elif name in ("bookmark", "bookmark-start"):
        element.set("id", attributes.get("name", ""))
    elif name == "table-cell":
        for _ in range(1, min(int(attributes.get("number-columns-repeated", 1)), _MOST_REPEATS)):
            copy = etree.Element("td")
            copy.text = " ".join(element.itertext())
            element.addnext(copy)
