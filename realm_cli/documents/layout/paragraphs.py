"""Join printed lines into paragraphs."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise
from statistics import median

from realm_cli.documents.layout.lines import MARKER, Line, is_tabular

_COMPOUND = re.compile(r"\b(?=(\w+-\w+))")
_BROKEN_WORD = re.compile(r"(\w+)[-\u00ad\u2010]$")
_FIRST_WORD = re.compile(r"\w+")
_STOP = re.compile(r"[.!?:;。！？][\"'”’)]*(?:\[\w+\])?$")
_LONG_LINE = 60  # characters; prose may be set narrower than a table on the same page


@dataclass
class Paragraph:
    lines: list[Line]
    text: str
    ends_full: bool  # its last line reaches the margin
    is_centred: bool

    @property
    def size(self) -> float:
        return self.lines[0].size

    def runs_on_into(self, other: "Paragraph") -> bool:
        """Whether only the end of a column or page parts them."""
        if _STOP.search(self.text) or abs(self.size - other.size) > self.size * 0.1 or _is_item(other.text):
            return False
        return other.text[0].islower() or (self.ends_full and self.lines[-1].bold == other.lines[0].bold)


class Joiner:
    """A word broken across lines is joined. Its hyphen stays if the document writes it so elsewhere."""

    def __init__(self, lines: Iterable[Line]) -> None:
        hyphenated = (word for line in lines if "-" in line.text for word in line.text.split() if "-" in word)
        self._compounds = {compound.lower() for word in hyphenated for compound in _COMPOUND.findall(word)}

    def join_all(self, lines: Iterable[str]) -> str:
        return reduce(self.join, lines, "")

    def join(self, before: str, after: str) -> str:
        if not before or not after:
            return before + after
        if before[-1] in "-\u00ad\u2010" and (left := _BROKEN_WORD.search(before[-40:])):
            right = match[0] if (match := _FIRST_WORD.match(after)) else ""
            in_capitals = (left[1] + right).isupper() and (left[1] + right).isalpha()
            is_one_word = in_capitals or (left[1][-1].isalpha() and right[:1].islower())
            is_compound = not is_one_word or f"{left[1]}-{right}".lower() in self._compounds
            return before[:-1] + "-" * is_compound + after
        return before + " " * (not (_is_ideograph(before[-1]) and _is_ideograph(after[0]))) + after


def paragraphs(lines: Sequence[Line], region: Sequence[Line], joiner: Joiner) -> Iterator[Paragraph]:
    """`region` is the column that the lines stand in, which shows the margin and the line spacing."""
    if not lines:
        return
    left = min(line.left for line in region)
    right = sorted(line.right for line in region)[len(region) * 9 // 10]
    full = max(left + (right - left) * 0.75, left + lines[0].size * 10)
    steps = [
        (b.baseline - a.baseline) / a.size
        for a, b in pairwise(region)
        if a.right > full and b.text[0].islower()
    ]
    spacing = median(steps) if steps else 1.3

    def begin(line: Line) -> Paragraph:
        is_centred = (
            line.left > left + 4 * line.size and abs(line.left + line.right - left - right) < 4 * line.size
        )
        return Paragraph([line], line.text, line.right > full, is_centred)

    paragraph = begin(lines[0])
    for line in lines[1:]:
        if _continues(paragraph, line, right, spacing):
            paragraph.lines.append(line)
            paragraph.text = joiner.join(paragraph.text, line.text)
            paragraph.ends_full = line.right > full
        else:
            yield paragraph
            paragraph = begin(line)
    yield paragraph


def _continues(paragraph: Paragraph, line: Line, margin: float, spacing: float) -> bool:
    last = paragraph.lines[-1]
    step = (line.baseline - last.baseline) / last.size
    has_stopped = bool(_STOP.search(last.text[-12:]))
    if abs(line.size - last.size) > last.size * 0.15 or step > 3:
        return False
    if _is_item(line.text) and (
        has_stopped or not paragraph.ends_full or (not line.text[0].isalnum() and line.text[0] != "(")
    ):
        return False
    if line.text[0].islower() and not has_stopped:
        return paragraph.ends_full or step < spacing * 1.3
    first_word = line.phrases[0].words[0]
    room = margin - last.right - (first_word.right - first_word.left)  # had that word stood on the last line
    is_long = paragraph.ends_full or (len(last.text) > _LONG_LINE and last.right > line.right - 6 * last.size)
    had_to_wrap = room < last.size / 3 and len(paragraph.lines) > 1
    if step > spacing * 1.25 or not (is_long or had_to_wrap) or is_tabular(last):
        return False
    if len(paragraph.lines) == 1 and last.bold and not line.bold:
        return False
    is_indented = line.left > last.left + last.size and len(paragraph.lines) > 1
    return not (has_stopped and (room > 2 * last.size or is_indented))


def _is_item(text: str) -> bool:
    return bool(MARKER.fullmatch(text.partition(" ")[0]))


def _is_ideograph(character: str) -> bool:
    """Chinese and Japanese wrap in the middle of words, and put no spaces between them."""
    return "\u3000" <= character <= "\u9fff" or "\uff00" <= character <= "\uffef"
