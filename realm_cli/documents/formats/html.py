"""HTML, and through it the formats that are HTML inside or convert to it."""

import re
from pathlib import Path

from lxml import etree

from realm_cli.documents.decoding import decode
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats.html_clutter import remove_clutter
from realm_cli.documents.formats.html_shown import write_out_looks
from realm_cli.documents.formats.html_tables import holds_data, table_blocks
from realm_cli.documents.formats.html_text import BLOCK_TAGS, HEADING_TAGS, Element, RunningText, one_line
from realm_cli.documents.links import slug
from realm_cli.documents.numbering import numeral
from realm_cli.documents.outline import Block, Heading, Outline, Section

TITLE_LEVEL = 0
_LEVELS_A_TERM = 10  # a term ranks below every heading around it, and above those in its definition
_SHORTEST_DEFINITION = 30  # characters; "Author: Ada" is a line of text, not a section
_MOST_SYNONYMS = 6
_BOX_CLASS = re.compile(r"\b(?:note|tip|warning|caution|important|admonition|callout|alert)\b")
_TITLE_SEPARATOR = re.compile(r" [|–—·•»:-]+ ")
_LIST_STYLES = {"lower-alpha": "a", "upper-alpha": "A", "lower-roman": "i", "upper-roman": "I"}
_LIST_STYLE = re.compile("|".join(_LIST_STYLES))
_END_OF_PAGE = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)


def read(path: Path) -> list[Section]:
    return page_sections(decode(path.read_bytes()), numbered=True)


def page_sections(markup: str, *, numbered: bool) -> list[Section]:
    outline = Outline()
    page = parse_html(markup)
    if (title := page.find("head/title")) is not None:
        source = one_line(title, numbered)
        outline.open(TITLE_LEVEL, source.text, source)
    add_html(outline, page, numbered=numbered)
    return outline.sections


def parse_html(markup: str) -> Element:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True, huge_tree=True)
    # Browsers show what follows </html>; libxml2 drops it.
    page = etree.fromstring(_END_OF_PAGE.sub("", markup).encode(errors="replace") or b" ", parser)
    if fatal := parser.error_log.filter_from_fatals():
        cause = fatal[0].message.partition(",")[0].strip().lower()  # the rest is advice to programmers
        raise UnreadableError(f"its HTML cannot be read past line {fatal[0].line}: {cause}")
    return etree.Element("html") if page is None else page


def add_html(outline: Outline, page: Element, *, numbered: bool = False) -> None:
    """`numbered` says that the markup's lines are those of the user's file."""
    remove_clutter(page)
    write_out_looks(page)
    _PageReader(outline, numbered).read(page)


def html_blocks(element: Element) -> list[Block]:
    """Its text, with headings as plain lines."""
    for heading in element.iter(*HEADING_TAGS):
        heading.tag = "p"
    add_html(outline := Outline(), element)
    return [block for section in outline.sections for block in section.blocks]


class _PageReader:
    def __init__(self, outline: Outline, numbered: bool) -> None:
        self.outline = outline
        self.numbered = numbered
        self.text = RunningText(numbered)
        self.terms: list[Block] = []  # waiting for their definition
        self.definitions: list[tuple[Element, tuple[Heading, ...]]] = []  # open, with the headings outside
        self.item_numbers: dict[Element, int] = {}

    def read(self, page: Element) -> None:
        walker = etree.iterwalk(page, events=("start", "end"))
        for event, element in walker:
            if event == "end":
                self._leave(element)
                self.text.write(element.tail)
                continue
            if element.tag in BLOCK_TAGS:
                self._end_block()
            self.text.enter(element)
            if self._take_whole(element):
                walker.skip_subtree()
            else:
                self._enter(element)
                self.text.write(element.text)
        self._end_block()
        self._end_terms()

    def _take_whole(self, element: Element) -> bool:
        if element.tag in HEADING_TAGS and not _is_box_title(element):
            self._open_heading(int(element.tag[1]), self._line_of(element))
        elif element.tag == "dt":
            self.terms.append(self._line_of(element))
        elif element.tag == "table" and holds_data(element):
            self._end_terms()
            for block in table_blocks(element, self.numbered):
                if block.text:
                    block.anchors += self.text.take_anchors()
                    self.outline.add(block)
        else:
            return False
        return True

    def _enter(self, element: Element) -> None:
        if element.tag == "li":
            self.text.bullet = self._bullet(element)
        elif element.tag == "dd" and self.terms:
            if len(" ".join("".join(element.itertext()).split())) >= _SHORTEST_DEFINITION:
                self._open_definition(element)
            else:
                term = self._take_term()
                self.text.bullet = term.text.rstrip(":") + ": "
                self.text.keep_anchors(term.anchors)

    def _leave(self, element: Element) -> None:
        self.text.leave(element)
        if element.tag in BLOCK_TAGS:
            self._end_block()
        if element.tag == "dd" and self.text.bullet:  # a term with an empty definition
            self.outline.add(Block(self.text.bullet.removesuffix(": ")))
        if element.tag in ("li", "dd"):
            self.text.bullet = ""
        elif element.tag == "dl":
            self._end_terms()
        if self.definitions and self.definitions[-1][0] is element:
            following = element.getnext()
            if following is not None and following.tag == "dd":  # a second definition of the same term
                self.definitions[-1] = (following, self.definitions[-1][1])
            else:
                self.outline.resume(self.definitions.pop()[1])

    def _end_block(self) -> None:
        if (block := self.text.take()).text:
            self._end_terms()
            self.outline.add(block)

    def _end_terms(self) -> None:
        self.outline.extend(self.terms)
        self.terms = []

    def _line_of(self, element: Element) -> Block:
        block = one_line(element, self.numbered)
        if block.text:
            block.anchors += self.text.take_anchors()
        return block

    def _bullet(self, item: Element) -> str:
        parent = item.getparent()
        if parent.tag != "ol":
            return "- "
        step = 1 if parent.get("reversed") is None else -1
        if parent not in self.item_numbers:
            self.item_numbers[parent] = _whole(
                parent.get("start"), 1 if step > 0 else len(parent.findall("li"))
            )
        number = _whole(item.get("value"), self.item_numbers[parent])
        self.item_numbers[parent] = number + step
        named = _LIST_STYLE.search(parent.get("style", ""))
        style = _LIST_STYLES[named[0]] if named else parent.get("type", "1")
        return f"{numeral(number, style[:1] or '1')}. "

    def _open_heading(self, level: int, source: Block) -> None:
        if not source.text:
            return
        self._end_terms()
        source.anchors += filter(None, [slug(source.text)])
        title = next((heading for heading in self.outline.headings if heading.level == TITLE_LEVEL), None)
        if title and not self.definitions and _repeats(title.text, source.text):
            self.outline.resume((title,))
            self.text.keep_anchors(source.anchors)
        else:
            self.outline.open(level + _LEVELS_A_TERM * len(self.definitions), source.text, source)

    def _open_definition(self, element: Element) -> None:
        term = self._take_term()
        self.definitions.append((element, self.outline.headings))
        self.outline.open(_LEVELS_A_TERM * len(self.definitions), term.text, term)

    def _take_term(self) -> Block:
        """A few terms in a row share a definition ("-h, --help"). A long run is a list of its own."""
        shared = len(self.terms) if len(self.terms) <= _MOST_SYNONYMS else 1
        terms, self.terms = self.terms[-shared:], self.terms[:-shared]
        self._end_terms()
        anchors = [anchor for term in terms for anchor in term.anchors]
        text = ", ".join(term.text for term in terms if term.text)
        return Block(text, terms[0].lines[:1], anchors=anchors)


def _whole(text: str | None, default: int) -> int:
    return int(text) if text and text.isdecimal() else default


def _is_box_title(heading: Element) -> bool:
    """The "Note" over a box does not end the section that the box stands in."""
    box = heading.getparent()
    is_box = box.tag in ("aside", "blockquote", "figure") or _BOX_CLASS.search(box.get("class", ""))
    return bool(is_box) and box.tag != "body" and len(list(box.iterchildren(*HEADING_TAGS))) == 1


def _repeats(title: str, heading: str) -> bool:
    """Whether the title is this heading, perhaps with the site's name before or after it."""
    title, heading = (f" | {_TITLE_SEPARATOR.sub(' | ', text.casefold())} | " for text in (title, heading))
    return heading in title
