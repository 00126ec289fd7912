"""The running text of HTML elements, with its lines, links and anchors."""

# ruff: noqa: SIM905
# A list of short words reads better as one string than as a line for each.

import re
from typing import TypeAlias

from lxml import etree

from realm_cli.documents.links import is_local
from realm_cli.documents.outline import Block
from realm_cli.documents.passage import Link

Element: TypeAlias = etree._Element

HEADING_TAGS = ("h1", "h2", "h3", "h4", "h5", "h6")
BLOCK_TAGS = frozenset(HEADING_TAGS) | frozenset(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset figcaption "
    "figure footer form header hgroup hr legend li main ol p pre section summary table td th tr ul".split()
)
_LAST_COUNTED_LINE = 65_535  # libxml2 gives every later element this line
_SHORTEST_CAPTION = 3  # words; a shorter alt text is "logo" or a file name
_INVISIBLE = re.compile("[\u00ad\u200b\ufeff]")


class RunningText:
    """Gathers text as a browser shows it, until it is taken as a block."""

    def __init__(self, numbered: bool) -> None:
        self._numbered = numbered  # whether the markup's lines are those of the user's file
        self._line = 1
        self._preformatted = 0
        self._block = Block("")
        self._parts: list[str] = []
        self._length = 0
        self._gap = ""  # written only if more text follows
        self._link: tuple[str, int] | None = None  # its target, and the part where its words start
        self.bullet = ""

    def enter(self, element: Element) -> None:
        line = element.sourceline or self._line
        self._line = line if line < _LAST_COUNTED_LINE else max(line, self._line)
        if anchor := element.get("id") or (element.tag == "a" and element.get("name")):
            self._block.anchors.append(anchor)
        if element.tag == "a" and is_local(target := element.get("href", "").strip()):
            self._link = (target, len(self._parts))
        elif element.tag == "pre":
            self._preformatted += 1
        elif element.tag == "br":
            self._gap = "\n\n" if "\n" in self._gap else "\n"
        elif element.tag == "img" and len((alt := element.get("alt", "")).split()) >= _SHORTEST_CAPTION:
            self.write(f" {alt} ")

    def leave(self, element: Element) -> None:
        if element.tag == "a":
            self._end_link()
        elif element.tag == "pre":
            self._preformatted -= 1

    def write(self, text: str | None) -> None:
        if not text:
            return
        for index, line in enumerate((text if text.isascii() else _INVISIBLE.sub("", text)).split("\n")):
            self._line += index > 0
            if self._preformatted:
                words = line.strip()
                self._gap += "\n" * (index > 0) + line[: len(line) - len(line.lstrip())]
                after = line[len(line.rstrip()) :]
            else:
                words = " ".join(line.split())
                if index or line[:1].isspace():
                    self._gap = self._gap or " "
                after = " " * line[-1:].isspace()
            if words:
                self._append(words)
                self._gap = after

    def take(self) -> Block:
        """The text so far. If there is none, its anchors wait for the text that follows."""
        if not self._parts:
            return Block("")
        self._end_link()
        block, self._block = self._block, Block("")
        block.text = "".join(self._parts)
        self._parts, self._length = [], 0
        return block

    def take_anchors(self) -> list[str]:
        anchors, self._block.anchors = self._block.anchors, []
        return anchors

    def keep_anchors(self, anchors: list[str]) -> None:
        self._block.anchors += anchors

    def _append(self, words: str) -> None:
        gap = self._gap if self._parts else self.bullet
        lines = self._block.lines
        if self._numbered and (not lines or lines[-1][1] != self._line):
            lines.append((self._length + len(gap), self._line))
        self._parts += (gap, words)
        self._length += len(gap) + len(words)
        self.bullet = ""

    def _end_link(self) -> None:
        if self._link:
            target, first = self._link
            if words := "".join(self._parts[first + 1 :]):
                self._block.links.append(Link(self._length - len(words), words, target))
            self._link = None


def one_line(element: Element, numbered: bool = False) -> Block:
    """All the text inside a heading, term or table cell."""
    text = RunningText(numbered)
    for event, inner in etree.iterwalk(element, events=("start", "end")):
        if inner.tag in BLOCK_TAGS or inner.tag == "br":
            text.write(" ")
        elif event == "end":
            text.leave(inner)
        if event == "start":
            if inner.tag not in ("br", "pre"):
                text.enter(inner)
            text.write(inner.text)
        elif inner is not element:
            text.write(inner.tail)
    return text.take()


def add_element(parent: Element, tag: str, text: str = "") -> Element:
    element = etree.SubElement(parent, tag)
    element.text = text or None
    return element
