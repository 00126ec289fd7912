"""OpenDocument's markup is so close to HTML that renaming its tags converts it."""

import re
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from lxml import etree
from openpyxl.utils.datetime import from_excel

from realm_cli.documents.errors import PASSWORD_REASON, UnreadableError
from realm_cli.documents.formats.archive import open_archive, parse_member
from realm_cli.documents.formats.equations import equation_text
from realm_cli.documents.formats.html_text import Element, add_element
from realm_cli.documents.number_formats import shown
from realm_cli.documents.numbering import ListCounter, ListLevel

_TAGS = {"p": "p", "a": "a", "line-break": "br", "table-of-content": "nav", "note-citation": "sup"}
_TAGS |= {"table": "table", "table-header-rows": "thead", "table-row": "tr", "table-cell": "td"}
_ATTRIBUTES = {"href": "href", "number-columns-spanned": "colspan", "number-rows-spanned": "rowspan"}
_LEFT_OUT = ("{*}tracked-changes", "{*}annotation", "{*}binary-data", "{*}number", "{*}page-number")
_MOST_REPEATS = 100
_LONGEST_CHAIN = 20  # of styles based on one another


def settings(element: Element) -> dict[str, str]:
    """Its attributes, without their namespaces."""
    return {key.rpartition("}")[2]: value for key, value in element.items()}


class OpenDocument:
    def __init__(self, path: Path) -> None:
        with open_archive(path) as archive:
            if b"encryption-data" in archive.read("META-INF/manifest.xml"):
                raise UnreadableError(PASSWORD_REASON)
            content = parse_member(archive, "content.xml")
            for drawn in content.findall(".//{*}frame/{*}object"):
                name = f"{settings(drawn).get('href', '').strip('./')}/content.xml"
                if name in archive.namelist() and content.find("{*}body/{*}spreadsheet") is None:
                    drawn.extend(_embedded(parse_member(archive, name)))
            has_styles = "styles.xml" in archive.namelist()
            self.page_styles = parse_member(archive, "styles.xml") if has_styles else etree.Element("none")
        self.body = content.find("{*}body")
        found = (
            style
            for root in (self.page_styles, content)
            for style in root.iter("{*}style", "{*}list-style", "{*}outline-style")
        )
        self._styles = {settings(style).get("name"): style for style in found}
        self._outline = self.page_styles.find(".//{*}outline-style")
        self._counters: dict[Element, ListCounter] = defaultdict(ListCounter)
        self._lists: dict[
            str, Element
        ] = {}  # by id, and by style for the latest: the list that began the count

    def looks(self, name: str | None) -> dict[str, str]:
        looks: dict[str, str] = {}
        for _ in range(_LONGEST_CHAIN):
            if name is None or (style := self._styles.get(name)) is None:
                break
            for properties in style.iterchildren("{*}text-properties", "{*}table-properties"):
                looks = settings(properties) | looks
            name = settings(style).get("parent-style-name")
        return looks

    def as_html(self, source: Element) -> Element:
        """The element itself is changed."""
        etree.strip_elements(source, *_LEFT_OUT, with_tail=False)
        _move_notes_below_paragraphs(source)
        for paragraph in source.iter("{*}p", "{*}h"):
            if label := self._label(paragraph):
                paragraph.text = f"{label} {paragraph.text or ''}"
        for element in list(source.iter(etree.Element)):
            self._convert(element)
        return source

    def _label(self, paragraph: Element) -> str:
        item, own = paragraph.getparent(), settings(paragraph)
        if item is not None and etree.QName(item).localname == "list-item":
            if paragraph.getprevious() is not None or not "".join(paragraph.itertext()):
                return ""
            lists = list(paragraph.iterancestors("{*}list"))
            style = self._styles.get(settings(lists[-1]).get("style-name"))
            if style is None:
                return "-"
            counted, depth, own = self._first_list(lists[-1]), len(lists) - 1, settings(item)
        elif "outline-level" in own and self._outline is not None and own.get("is-list-header") != "true":
            style, counted, depth = self._outline, self._outline, int(own["outline-level"]) - 1
        else:
            return ""
        levels = {int(settings(level).get("level", 1)) - 1: _list_level(level) for level in style}
        restart = int(own["start-value"]) if "start-value" in own else None
        return self._counters[counted].label(levels, depth, restart).strip() if depth in levels else ""

    def _first_list(self, outermost: Element) -> Element:
        own = settings(outermost)
        key = own.get("continue-list") or (
            own["style-name"] if own.get("continue-numbering") == "true" else ""
        )
        first = self._lists.get(key, outermost) if key else outermost
        self._lists[own["style-name"]] = self._lists[own.get("id", own["style-name"])] = first
        return first

    def _convert(self, element: Element) -> None:
        name, own = etree.QName(element).localname, settings(element)
        element.attrib.clear()
        element.attrib.update({_ATTRIBUTES[key]: value for key, value in own.items() if key in _ATTRIBUTES})
        element.tag = _TAGS.get(name, "span")
        if name == "h":
            element.tag = f"h{min(int(own.get('outline-level', 1)) + 1, 6)}"
        elif name == "p" and own.get("style-name") == "Title":
            element.tag = "h1"
        elif name in ("s", "tab"):
            element.text = " "
        elif name in ("bookmark", "bookmark-start"):
            element.set("id", own.get("name", ""))
        elif name == "table-cell":
            for _ in range(1, min(int(own.get("number-columns-repeated", 1)), _MOST_REPEATS)):
                copy = etree.Element("td")
                copy.text = " ".join(element.itertext())
                element.addnext(copy)
        if name in ("span", "p", "h"):
            _show_looks(element, self.looks(own.get("style-name")))


def _embedded(content: Element) -> list[Element]:
    """An equation, or a chart's title and its copy of the figures."""
    if etree.QName(content).localname == "math":
        return [add_element(content, "span", equation_text(content))]
    if any(settings(axis).get("axis-type") == "date" for axis in content.iter("{*}axis")):
        for label in content.iterfind(".//{*}table-rows/{*}table-row/{*}table-cell[1]/{*}p"):
            with suppress(ValueError, TypeError):
                label.text = shown(from_excel(float(label.text)), "y-m-d")
    etree.strip_elements(content, "{*}g")  # names the cells that each figure came from
    return [*content.iterfind(".//{*}chart/{*}title"), *content.iterfind(".//{*}chart/{*}table")]


def _show_looks(element: Element, looks: dict[str, str]) -> None:
    shift = looks.get("text-position", "0").split()[0]
    if looks.get("text-line-through-style", "none") != "none" or looks.get("display") == "none":
        element.set("hidden", "")
    elif element.tag == "span" and not re.fullmatch(r"0%?", shift):
        element.tag = "sub" if shift.startswith(("sub", "-")) else "sup"
    elif looks.get("font-weight") == "bold":
        element.set("style", "font-weight:bold")


def _list_level(level: Element) -> ListLevel:
    own = settings(level)
    if "num-format" not in own:
        return ListLevel("", "-")
    last = int(own.get("level", 1))
    numbers = ".".join(f"%{at}" for at in range(last - int(own.get("display-levels", 1)) + 1, last + 1))
    template = own.get("num-prefix", "") + numbers + own.get("num-suffix", "") if own["num-format"] else ""
    return ListLevel(own["num-format"][:1], template, int(own.get("start-value", 1)))


def _move_notes_below_paragraphs(body: Element) -> None:
    """A footnote stands in the middle of the sentence that it belongs to."""
    for note in reversed(list(body.iter("{*}note-body"))):
        mark = note.getparent().find("{*}note-citation")
        if mark is not None and len(note):
            mark.text = f"[{mark.text}]"
            note[0].text = f"{mark.text} {note[0].text or ''}"
        list(note.iterancestors("{*}p", "{*}h"))[-1].addnext(note)
