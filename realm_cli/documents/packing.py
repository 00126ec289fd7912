"""Pack a document's sections into passages that fit the embedder."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import replace
from operator import attrgetter
from typing import NamedTuple, TypeVar

from realm_cli.documents.blobs import spans_without_base64
from realm_cli.documents.budget import Budget
from realm_cli.documents.outline import Block, Heading, Section
from realm_cli.documents.passage import HEADING_SEPARATOR, Link, Passage, Place, TableRow
from realm_cli.text.sentences import sentence_spans

_Mark = TypeVar("_Mark", Link, TableRow)


class _Piece(NamedTuple):
    """A block, or a part of one, that fits in a passage. Offsets are in the section's text."""

    start: int
    end: int
    tokens: int
    block: int
    heading: str  # the heading of a passage that begins here
    room: int  # and the tokens that such a passage has left for text
    after_break: bool = False  # it must begin a passage


def pack_sections(sections: Sequence[Section], budget: Budget) -> Iterator[Passage]:
    paths = [budget.heading_path([heading.text for heading in section.headings]) for section in sections]
    shown = {
        heading
        for section, path in zip(sections, paths, strict=True)
        for heading in section.headings
        if section.blocks and heading.text in path
    }
    met: set[Heading] = set()
    anchors: list[str] = []  # those of a heading go to the first passage after it
    for section, path in zip(sections, paths, strict=True):
        parts = [section]
        for heading in section.headings:
            if heading not in met:
                met.add(heading)
                anchors += heading.source.anchors
                if heading not in shown:
                    parts.insert(-1, replace(section, blocks=[heading.source]))
        for part in parts:
            for passage in _SectionPacker(part, path, budget).passages():
                if anchors:
                    passage = replace(passage, anchors=tuple(dict.fromkeys((*anchors, *passage.anchors))))
                    anchors = []
                yield passage


class _SectionPacker:
    def __init__(self, section: Section, path: list[str], budget: Budget) -> None:
        self.section = section
        self.budget = budget
        self.heading = HEADING_SEPARATOR.join(path)
        self.room = self._room_under(self.heading)
        full_path = HEADING_SEPARATOR.join(heading.text[:200] for heading in section.headings)
        self.locator = full_path if section.locator is None else section.locator
        self.text, self.starts = _join(section)
        self.counted = (0, 0)  # an offset and the line breaks before it, so that each is counted once

    def passages(self) -> Iterator[Passage]:
        pieces = deque(self._pieces())
        while pieces:
            first = pieces.popleft()
            group, used = [first], first.tokens
            while pieces and not pieces[0].after_break and used + pieces[0].tokens <= first.room:
                if pieces[0].end - first.start > self.budget.max_characters:
                    break
                group.append(pieces.popleft())
                used += group[-1].tokens
            # The parts' counts need not add up to that of the whole, so the whole has the last word.
            while not (fits := self._fits(first, group[-1].end)) and len(group) > 1:
                for _ in range(1 + len(group) // 16):
                    pieces.appendleft(group.pop())
            if fits or first.end - first.start == 1:
                yield self._passage(group)
            else:
                spans = self.budget.cut(self.text, first.start, first.end, first.tokens * 3 // 4 - 1)
                parts = [first._replace(**span._asdict()) for span in spans]
                pieces.extendleft(reversed(parts))

    def _room_under(self, heading: str) -> int:
        return self.budget.max_tokens - (self.budget.count_tokens(heading + "\n") if heading else 0)

    def _fits(self, first: _Piece, end: int) -> bool:
        titled = Passage(self.text[first.start : end], first.heading).titled_text
        return self.budget.count_tokens(titled) <= self.budget.max_tokens

    def _pieces(self) -> Iterator[_Piece]:
        after_break = False
        for index, block in enumerate(self.section.blocks):
            for start, end in spans_without_base64(block.text):
                after_break = after_break or block.alone or start > 0
                for piece in self._cut(index, start, end):
                    yield piece._replace(after_break=after_break)
                    after_break = False
            after_break = after_break or block.alone

    def _cut(self, index: int, start: int, end: int) -> list[_Piece]:
        block, base = self.section.blocks[index], self.starts[index]
        heading, room = self.heading, self.room
        spans = list(self.budget.cut(self.text, base + start, base + end, room))
        if len(spans) > 1 and block.reminder:
            reminder = self.budget.heading_path([block.reminder])
            heading = HEADING_SEPARATOR.join(filter(None, (self.heading, *reminder)))
            room = self._room_under(heading)
            spans = list(self.budget.cut(self.text, base + start, base + end, room))
        first = [_Piece(*span, index, self.heading, self.room) for span in spans[:1]]
        return first + [_Piece(*span, index, heading, room) for span in spans[1:]]

    def _passage(self, group: list[_Piece]) -> Passage:
        start, end = group[0].start, group[-1].end
        links: list[Link] = []
        rows: list[TableRow] = []
        anchors: list[str] = []
        for index in range(group[0].block, group[-1].block + 1):
            block, shift = self.section.blocks[index], self.starts[index] - start
            links += _moved(block.links, shift, end - start)
            rows += _moved(block.rows, shift, end - start)
            if shift >= 0 or not self.text[self.starts[index] : start].strip():
                anchors += block.anchors
        text = self.text[start:end]
        places = self._verbatim_place(start) if self.section.verbatim else self._places(group, text)
        unique = tuple(dict.fromkeys(anchors))
        return Passage(
            text, group[0].heading, places, self.section.verbatim, tuple(links), unique, tuple(rows)
        )

    def _verbatim_place(self, start: int) -> tuple[tuple[int, Place], ...]:
        offset, breaks = self.counted
        breaks += self.text.count("\n", offset, start)
        self.counted = (start, breaks)
        line = self.section.blocks[0].lines[0][1] + breaks
        return ((0, Place(line, self.section.page, self.locator)),)

    def _places(self, group: list[_Piece], text: str) -> tuple[tuple[int, Place], ...]:
        """One wherever a quote can begin, at a sentence or a new page, if it differs from the one before."""
        start = group[0].start
        offsets = {piece.start - start for piece in group}
        if any(len(self.section.blocks[piece.block].lines) > 1 for piece in group):
            offsets.update(offset for offset, _ in sentence_spans(text))
        for index in {piece.block for piece in group}:
            turn = self.section.blocks[index].turns_page_at
            if turn and 0 < (offset := self.starts[index] + turn - start) < len(text):
                offsets.add(offset)
        places: list[tuple[int, Place]] = []
        for offset in sorted(offsets):
            index = bisect_right(self.starts, start + offset) - 1
            block = self.section.blocks[index]
            locator = ", ".join(filter(None, (self.locator, block.locator)))
            within, page = start + offset - self.starts[index], self.section.page
            if page and block.turns_page_at and within >= block.turns_page_at:
                page += 1
            place = Place(_line_at(block, within), page, locator)
            if not places or places[-1][1] != place:
                places.append((offset, place))
        return tuple(places)


def _join(section: Section) -> tuple[str, list[int]]:
    """The section's text, and where each block starts in it."""
    parts: list[str] = []
    starts, length = [], 0
    for block in section.blocks:
        if parts and not section.verbatim:
            parts.append("\n" if block.text.startswith("| ") and parts[-1].startswith("| ") else "\n\n")
            length += len(parts[-1])
        starts.append(length)
        parts.append(block.text)
        length += len(block.text)
    return "".join(parts), starts


def _moved(marks: list[_Mark], shift: int, length: int) -> list[_Mark]:
    """Those of a block's links or rows that begin in a passage, at their offsets there."""
    low, high = (bisect_left(marks, at - shift, key=attrgetter("offset")) for at in (0, length))
    return [replace(mark, offset=mark.offset + shift) for mark in marks[low:high]]


def _line_at(block: Block, offset: int) -> int | None:
    if not block.lines:
        return None
    return block.lines[max(bisect_right(block.lines, offset, key=lambda mark: mark[0]) - 1, 0)][1]
