"""From printed pages to sections under their headings."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from realm_cli.documents.layout.headings import FIRST_LEVEL, clause_title, heading_level
from realm_cli.documents.layout.lines import phrases_of, rows_of
from realm_cli.documents.layout.margins import Margins
from realm_cli.documents.layout.page import Page
from realm_cli.documents.layout.paragraphs import Joiner, Paragraph
from realm_cli.documents.layout.parts import Part, PartFinder
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.text.sentences import sentence_spans

Bookmark = tuple[int, str]  # level and title

_NUMBERING = re.compile(r"^(?:\d+|[A-Z]\b)[\d.]*\s")
_MOST_HEADINGS_IN_A_ROW = 3  # more are a cover or a list


def sections_of(pages: Sequence[Page], bookmarks: Mapping[int, list[Bookmark]]) -> Iterator[Section]:
    """`bookmarks` are by the index of their page."""
    lines = [rows_of(phrases_of(page.words, page.walls)) for page in pages]
    sizes: Counter[float] = Counter()
    for line in (line for of_page in lines for line in of_page):
        sizes[round(line.size, 1)] += len(line.text)
    margins, joiner = Margins(lines), Joiner(line for of_page in lines for line in of_page)
    finder, writer = PartFinder(joiner), _Writer(joiner, max(sizes, key=sizes.__getitem__, default=0))
    for index, page in enumerate(pages):
        own, running = margins.split(index, lines[index], page)
        done = len(writer.outline.sections)
        writer.add_page(index + 1, finder.parts(own, page), bookmarks.get(index, []))
        earlier = pages[index - 1].asides if index else []  # a watermark is on every page
        writer.outline.extend(Block(text) for text in (*running, *page.asides) if text not in earlier)
        yield from writer.outline.sections[done:]


class _Writer:
    def __init__(self, joiner: Joiner, body_size: float) -> None:
        self.outline = Outline()
        self._joiner = joiner
        self._body_size = body_size
        self._last: tuple[Paragraph, Block] | None = None  # of the page, if a sentence could go on from it
        self._pages_by_level: dict[int, set[int]] = {}

    def add_page(self, number: int, parts: list[Part], bookmarks: list[Bookmark]) -> None:
        self.outline.turn_to(page=number)
        marked = _place_bookmarks(parts, bookmarks)
        levels = self._heading_levels(parts)
        if parts and isinstance(parts[0], Paragraph) and 0 not in marked and not levels[0]:
            self._finish_sentence(parts[0])
        self._last = None
        for index, part in enumerate(parts):
            for bookmark in marked.get(index, []):
                self.outline.open(*bookmark)
            if not isinstance(part, Paragraph):
                self.outline.extend(part.blocks(self._joiner))
                self._last = None
            elif any(title == part.text for _, title in marked.get(index, [])):
                self._last = None
            elif levels[index]:
                self._open(levels[index], part.text, number)
            elif part.text:
                self._add_paragraph(part, number)

    def _heading_levels(self, parts: Sequence[Part]) -> list[int]:
        """0 for a part that is no heading. One that follows another at once stands under it."""
        levels: list[int] = []
        found = [heading_level(part, self._body_size) if isinstance(part, Paragraph) else 0 for part in parts]
        for is_heading, group in groupby(found, bool):
            run = list(group)
            if len(run) > _MOST_HEADINGS_IN_A_ROW:
                run = [0] * len(run)
            for index in range(1, len(run) if is_heading and run[0] else 0):
                run[index] = max(run[index], run[index - 1] + 1)
            levels += run
        return levels

    def _open(self, level: int, text: str, page: int) -> None:
        # A cover's large type would stay above every later heading. A style ranks only once it has recurred.
        self._pages_by_level.setdefault(level, set()).add(page)
        lasting = tuple(
            heading
            for heading in self.outline.headings
            if heading.level < FIRST_LEVEL or self._pages_by_level[heading.level] != {1} or page == 1
        )
        self.outline.resume(lasting)
        self.outline.open(level, text)
        self._last = None

    def _add_paragraph(self, paragraph: Paragraph, page: int) -> None:
        if title := clause_title(paragraph, self._body_size):
            self._open(*title, page)
        self.outline.add(block := Block(paragraph.text))
        is_footnote = self._last and paragraph.size < min(self._last[0].size, self._body_size) * 0.92
        if not is_footnote:
            self._last = (paragraph, block)

    def _finish_sentence(self, first: Paragraph) -> None:
        """The rest of a sentence that the page before broke off moves there."""
        if self._last and self._last[0].runs_on_into(first):
            block, end = self._last[1], sentence_spans(first.text)[0][1]
            block.text = self._joiner.join(block.text, first.text[:end])
            block.turns_page_at = len(block.text) - end
            first.text = first.text[end:].strip()


def _place_bookmarks(parts: Sequence[Part], bookmarks: Sequence[Bookmark]) -> dict[int, list[Bookmark]]:
    """By the index of the part that each begins at, with the title as the page prints it if it does."""
    texts = [part.text if isinstance(part, Paragraph) else "" for part in parts]
    comparable = list(map(_comparable, texts)) if bookmarks else []
    placed: dict[int, list[Bookmark]] = {}
    start = 0
    for level, title in bookmarks:
        wanted = _comparable(title)
        matches = [at for at in range(start, len(parts)) if wanted and comparable[at].startswith(wanted)]
        start = next((at for at in matches if comparable[at] == wanted), matches[0] if matches else start)
        placed.setdefault(start, []).append(
            (level, texts[start] if matches and comparable[start] == wanted else title)
        )
    return placed


def _comparable(title: str) -> str:
    return re.sub(r"\W", "", _NUMBERING.sub("", title)).casefold()
