"""A Word document's styles and lists, from which a paragraph takes its level, its looks and its number."""

import re
from collections import defaultdict
from collections.abc import Iterator

from realm_cli.documents.formats.html_text import Element
from realm_cli.documents.numbering import ListCounter, ListLevel

_HEADING_NAME = re.compile(r"heading (\d)")
_NUMBER_STYLES = {"lowerLetter": "a", "upperLetter": "A", "lowerRoman": "i", "upperRoman": "I"}
_NUMBER_STYLES |= {"decimalZero": "01", "none": ""}
_LONGEST_CHAIN = 20  # of styles based on one another


def attribute(element: Element | None, name: str = "val") -> str | None:
    """In whichever namespace: strict and ordinary Word files have different ones."""
    if element is None:
        return None
    return next((value for key, value in element.items() if key.rpartition("}")[2] == name), None)


def is_on(setting: Element | None) -> bool:
    return setting is not None and attribute(setting) not in ("0", "false", "off")


class Styles:
    def __init__(self, styles: Element, numbering: Element) -> None:
        self._styles = {attribute(style, "styleId"): style for style in styles.iter("{*}style")}
        self._lists = {attribute(one, "numId"): one for one in numbering.iter("{*}num")}
        self._kinds = {attribute(one, "abstractNumId"): one for one in numbering.iter("{*}abstractNum")}
        self._counters: dict[Element, ListCounter] = defaultdict(ListCounter)
        self._restarted: set[Element] = set()

    def name(self, paragraph: Element) -> str:
        style = self._styles.get(attribute(paragraph.find("{*}pPr/{*}pStyle")))
        return "" if style is None else (attribute(style.find("{*}name")) or "").lower()

    def heading_level(self, paragraph: Element) -> int | None:
        """0 for the title."""
        name = self.name(paragraph)
        if named := _HEADING_NAME.fullmatch(name):
            return int(named[1])
        level = int(attribute(self._paragraph_setting(paragraph, "outlineLvl")) or 9)
        return 0 if name == "title" else level + 1 if level < 9 else None

    def looks(self, run: Element, paragraph: Element) -> dict[str, Element]:
        """The run's settings by name, its own over those of its style and its paragraph's."""
        names = paragraph.find("{*}pPr/{*}pStyle"), run.find("{*}rPr/{*}rStyle")
        owners = [owner for name in names for owner in reversed(list(self._chain(attribute(name))))]
        settings = (setting for owner in (*owners, run) for setting in owner.iterfind("{*}rPr/*"))
        return {setting.tag.rpartition("}")[2]: setting for setting in settings}

    def marks_first_row(self, table: Element) -> bool:
        styles = self._chain(attribute(table.find("{*}tblPr/{*}tblStyle")))
        parts = (attribute(part, "type") for style in styles for part in style.iter("{*}tblStylePr"))
        return attribute(table.find("{*}tblPr/{*}tblLook"), "firstRow") != "0" and "firstRow" in parts

    def label(self, paragraph: Element) -> str:
        """Such as "2.1" or "-". Call it once for each paragraph, in their order."""
        one = self._lists.get(attribute(self._paragraph_setting(paragraph, "numPr/{*}numId")))
        if one is None or (kind := self._kind_of(one)) is None:
            return ""
        definitions = {_depth(level): level for level in (*kind.iter("{*}lvl"), *one.iter("{*}lvl"))}
        depth = self._depth_of(paragraph, definitions)
        if depth not in definitions:
            return ""
        is_legal = is_on(definitions[depth].find("{*}isLgl"))  # "I.01" is then written "1.01"
        levels = {at: _list_level(level, is_legal) for at, level in definitions.items()}
        # Lists of one kind count on from each other, unless one restarts at its first item.
        restart = None
        for override in one.iter("{*}lvlOverride"):
            if _depth(override) == depth and override not in self._restarted:
                self._restarted.add(override)
                restart = attribute(override.find("{*}startOverride"))
        return self._counters[kind].label(levels, depth, None if restart is None else int(restart))

    def _kind_of(self, one: Element) -> Element | None:
        kind = self._kinds.get(attribute(one.find("{*}abstractNumId")))
        if kind is not None and (link := attribute(kind.find("{*}numStyleLink"))):
            linked = (
                other for other in self._kinds.values() if attribute(other.find("{*}styleLink")) == link
            )
            return next(linked, kind)
        return kind

    def _depth_of(self, paragraph: Element, definitions: dict[int, Element]) -> int:
        style = attribute(paragraph.find("{*}pPr/{*}pStyle"))
        if paragraph.find("{*}pPr/{*}numPr/{*}ilvl") is None:
            for depth, level in definitions.items():
                if style and attribute(level.find("{*}pStyle")) == style:
                    return depth
        return int(attribute(self._paragraph_setting(paragraph, "numPr/{*}ilvl")) or 0)

    def _paragraph_setting(self, paragraph: Element, path: str) -> Element | None:
        owners = (paragraph, *self._chain(attribute(paragraph.find("{*}pPr/{*}pStyle"))))
        return next((found for owner in owners for found in owner.iterfind("{*}pPr/{*}" + path)), None)

    def _chain(self, name: str | None) -> Iterator[Element]:
        for _ in range(_LONGEST_CHAIN):
            if name is None or (style := self._styles.get(name)) is None:
                return
            yield style
            name = attribute(style.find("{*}basedOn"))


def _depth(level: Element) -> int:
    return int(attribute(level, "ilvl") or 0)


def _list_level(level: Element, is_legal: bool) -> ListLevel:
    number_format = attribute(level.find("{*}numFmt")) or ""
    if number_format == "bullet":
        return ListLevel("", "-")
    style = _NUMBER_STYLES.get(number_format, "1")
    start = int(attribute(level.find("{*}start")) or 1)
    return ListLevel(
        "1" if is_legal and style.isalpha() else style, attribute(level.find("{*}lvlText")) or "", start
    )
