"""Cut text and heading paths down to a number of tokens."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from realm_cli.documents.passage import HEADING_SEPARATOR
from realm_cli.text.sentences import sentence_spans, trim

# Tokenizers count an endless word or a run of spaces as next to nothing, so length has its own limit.
_MOST_CHARACTERS_A_TOKEN = 24
_USUAL_CHARACTERS_A_TOKEN = 6
# Where a sentence that is too long is cut, best first: lines, table cells, clauses.
_SEAMS = (re.compile(r"\n"), re.compile(r" (?=\| )"), re.compile(r"[.!?;] |[。；]"))
_UP_TO_LAST_SPACE = re.compile(r".*\s", re.DOTALL)
_UP_TO_LAST_MARK = re.compile(r".*[,;，、]", re.DOTALL)


class Span(NamedTuple):
    start: int
    end: int
    tokens: int


@dataclass(frozen=True)
class Budget:
    count_tokens: Callable[[str], int]
    max_tokens: int

    @property
    def max_characters(self) -> int:
        return self.max_tokens * _MOST_CHARACTERS_A_TOKEN

    def cut(self, text: str, start: int, end: int, room: int, depth: int = 0) -> Iterator[Span]:
        """The span whole if it has at most `room` tokens, or else its largest natural parts that do."""
        start, end = trim(text, start, end)
        if start == end:
            return
        if end - start <= self.max_characters and (tokens := self.count_tokens(text[start:end])) <= room:
            yield Span(start, end, tokens)
            return
        for level in range(depth, len(_SEAMS) + 1):
            if seams := [seam for seam in _seams(text, start, end, level) if seam < end]:
                for part in pairwise([start, *seams, end]):
                    yield from self.cut(text, *part, room, level + 1)
                return
        yield from self._cut_at_words(text, start, end, room)

    def heading_path(self, headings: Sequence[str]) -> list[str]:
        """At most a third of a passage. The outermost and innermost headings say most, so they stay."""
        path = [heading[: self.max_characters] for heading in headings]
        while path and self.count_tokens(HEADING_SEPARATOR.join(path)) > self.max_tokens // 3:
            longest = max(range(len(path)), key=lambda index: len(path[index]))
            if len(path) > 2 and len(path[longest]) * 2 < sum(map(len, path)):
                del path[1]
            elif len(path[longest]) > 4:
                path[longest] = path[longest][: _last_break(path[longest], 0, len(path[longest]) * 3 // 4)]
                path[longest] = path[longest].rstrip() + "…"
            else:
                del path[0]
        return path

    def _cut_at_words(self, text: str, start: int, end: int, room: int) -> Iterator[Span]:
        # Whole windows are counted and shrunk: a call for each word would take many times as long.
        while start < end:
            width = max(room, 1) * _USUAL_CHARACTERS_A_TOKEN
            while True:
                stop = end if start + width >= end else _last_break(text, start, start + width)
                tokens = self.count_tokens(text[start:stop].strip())
                if tokens <= room or stop - start == 1:
                    break
                width = max(1, (stop - start) * room // tokens)
            if text[start:stop].strip():
                yield Span(*trim(text, start, stop), tokens)
            start = stop


def _seams(text: str, start: int, end: int, level: int) -> list[int]:
    if level == 0:
        return [start + offset for offset, _ in sentence_spans(text[start:end])[1:]]
    return [match.end() for match in _SEAMS[level - 1].finditer(text, start, end)]


def _last_break(text: str, start: int, limit: int) -> int:
    if space := _UP_TO_LAST_SPACE.match(text, start, limit + 1):
        return max(space.end() - 1, start + 1)
    return mark.end() if (mark := _UP_TO_LAST_MARK.match(text, start, limit)) else limit
