"""Group words into phrases, which a wide gap ends, and phrases into lines."""

import re
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import groupby, pairwise
from operator import attrgetter

from realm_cli.documents.headers import is_number, is_period
from realm_cli.documents.layout.page import Rule, Word
from realm_cli.documents.raised import lowered, raised

# A bullet or a clause's number.
MARKER = re.compile(
    r"[^\w\s$£€¥%(\"“'‘]|o|\[\w{1,3}\]|\(\w{1,4}\)|(?:\d{1,3}|[A-Za-z]|[ivxIVX]{1,5})[.)]|\d{1,2}(?:\.\d{1,2})+\.?"
)
_CURRENCY_SIGNS = frozenset({"$", "£", "¥", "€", "US$", "($"})
_CLOSING_SIGNS = frozenset({"%", ")", ")%", "%)"})
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
_LONGEST_TIGHT_ROW = 70  # characters; a longer line with no wide gap is prose
# Gaps and shifts, as shares of the type's size.
_WIDEST_SPACE = 0.9
_WIDEST_SPACE_IN_A_NUMBER = 0.55
_NARROWEST_SPACE = 0.12
_MOST_SHIFT = 0.45
_LEAST_SHIFT = 0.15


class Phrase:
    def __init__(self, words: Sequence[Word]) -> None:
        self.words = words
        self.left, self.right = words[0].left, words[-1].right
        largest = max(word.size for word in words)
        usual = max((word for word in words if word.size > largest * 0.85), key=lambda word: len(word.text))
        self.baseline, self.size = usual.baseline, usual.size

    @cached_property
    def bold(self) -> bool:
        worded = [word for word in self.words if any(map(str.isalpha, word.text))] or self.words
        return self.words[len(self.words) // 2].bold and all(word.bold for word in worded)

    @cached_property
    def text(self) -> str:
        if any(not word.text.isascii() and _RIGHT_TO_LEFT.search(word.text) for word in self.words):
            return _right_to_left(self.words)
        text, last = "", None
        for word in self.words:
            gap = word.left - last.right if last else 0
            is_spaced = word.spaced and word.text not in (",", ".", ";")  # such a space may have no width
            is_apart = last is not None and (is_spaced or gap > self.size * _NARROWEST_SPACE)
            if last and last.text in _CURRENCY_SIGNS and not word.text[0].isalpha():
                is_apart = False
            shift = (self.baseline - word.baseline) / self.size
            if (
                abs(shift) > _LEAST_SHIFT
                and len(word.text) < 8
                and (word.size < self.size * 0.9 or not is_apart)
            ):
                text += raised(text, word.text) if shift > 0 else " " * is_apart + lowered(text, word.text)
            else:
                closes_figure = word.text in _CLOSING_SIGNS and is_number(text[-8:].rpartition(" ")[2])
                text += " " + word.text if is_apart and not closes_figure else word.text
            last = word
        return text

    def overlaps(self, left: float, right: float) -> bool:
        return self.left < right and self.right > left


class Line:
    def __init__(self, phrases: Sequence[Phrase], is_walled: bool = False) -> None:
        self.phrases = phrases
        self.is_walled = is_walled  # a drawn line parts each phrase from the next
        self.left, self.right = phrases[0].left, phrases[-1].right
        longest = max(phrases, key=lambda phrase: phrase.right - phrase.left)
        self.baseline, self.size = longest.baseline, longest.size

    @cached_property
    def text(self) -> str:
        return " ".join(phrase.text for phrase in self.phrases)

    @property
    def bold(self) -> bool:
        return all(phrase.bold for phrase in self.phrases)


def phrases_of(words: Iterable[Word], walls: Sequence[Rule] = ()) -> list[Phrase]:
    groups: list[list[Word]] = []
    for word in words:
        if groups and _follows(groups[-1][-1], word, walls):
            groups[-1].append(word)
        else:
            groups.append([word])
    return [Phrase(group) for group in groups]


def rows_of(phrases: Iterable[Phrase]) -> list[Line]:
    """The phrases that share a baseline, from the top down."""
    rows: list[list[Phrase]] = []
    for phrase in sorted(phrases, key=attrgetter("baseline")):
        if rows:
            leader = max(rows[-1], key=attrgetter("size"))
            small, large = sorted((leader.size, phrase.size))
            is_mark = len(leader.words) == 1 and _is_mark_on(leader.words[0], phrase.words[0])
            if is_mark or phrase.baseline - leader.baseline < min(large * _MOST_SHIFT, small * 0.8):
                rows[-1].append(phrase)
                continue
        rows.append([phrase])
    return [Line(sorted(row, key=attrgetter("left"))) for row in rows]


def mended(lines: Sequence[Line], walls: Sequence[Rule]) -> list[Line]:
    """With pieces that were drawn apart put together, close cells parted, and a bullet joined to its item."""
    stops = [set(), *map(_possible_tab_stops, lines), set()]
    result = []
    for line, above, own, below in zip(lines, stops, stops[1:], stops[2:], strict=False):
        # A wide space is a gutter if the line above or below has one that ends at the same place.
        gutters = [Rule(stop - 1, line.baseline - line.size, line.baseline) for stop in own & (above | below)]
        if gutters or len(line.phrases) > 1:
            phrases = _mended(line, [*walls, *gutters])
            are_parted = [_is_wall_between(a.words[-1], b.words[0], walls) for a, b in pairwise(phrases)]
            line = Line(phrases, bool(are_parted) and all(are_parted))
        result.append(line)
    return result


def _possible_tab_stops(line: Line) -> set[int]:
    if len(line.text) > _LONGEST_TIGHT_ROW and len(line.phrases) == 1:
        return set()
    words = (word for phrase in line.phrases for word in phrase.words if not word.monospaced)
    return {
        round(b.left) for a, b in pairwise(words) if b.left - a.right > line.size * _WIDEST_SPACE_IN_A_NUMBER
    }


def _mended(line: Line, walls: Sequence[Rule]) -> list[Phrase]:
    phrases = phrases_of((word for phrase in line.phrases for word in phrase.words), walls)
    if len(phrases) > 1 and MARKER.fullmatch(phrases[0].text) and not is_number(phrases[1].text):
        is_item = len(phrases) == 2 or not any(map(str.isalnum, phrases[0].text))
        if is_item or not is_tabular(Line(phrases[1:])):
            phrases[:2] = [Phrase([*phrases[0].words, *phrases[1].words])]
    return phrases


def is_tabular(line: Line) -> bool:
    """Whether its gaps are those between cells. Justified prose has narrower ones."""
    gaps = [after.left - before.right for before, after in pairwise(line.phrases)]
    if not gaps:
        return False
    if line.is_walled or max(gaps) > line.size * (3 if line.phrases[0].words[0].monospaced else 1.8):
        return True
    lengths = [len(phrase.words) for phrase in line.phrases]
    is_even = len(gaps) > 2 and max(gaps) - min(gaps) < 0.2 and not is_number(line.phrases[-1].text)
    return (
        max(lengths[1:]) <= 4
        and not is_even
        and (len(gaps) > 1 or lengths[0] <= 4 or is_number(line.phrases[-1].text))
    )


def _follows(last: Word, word: Word, walls: Sequence[Rule]) -> bool:
    size = max(last.size, word.size)
    gap = (word.left - last.right) / size
    if -0.5 < gap < 4 and _is_mark_on(word, last):
        return True
    if gap < -0.5 or abs(word.baseline - last.baseline) > size * 0.55:
        return False
    if last.text in _CURRENCY_SIGNS and gap < 15 and (is_number(word.text) or word.text in "—–-"):
        return last.text != "€" or not last.spaced or gap < _WIDEST_SPACE  # "45 € 50 €"
    if word.text in _CURRENCY_SIGNS and word.text != "€" and (is_number(last.text) or last.text in "—–-%"):
        return gap < 0.35 and is_period(last.text)  # "2024 $ million"
    if gap < 0.35:
        return True
    if word.text in _CLOSING_SIGNS and is_number(last.text):
        return gap < 2
    if _is_wall_between(last, word, walls):
        return False
    widest = _WIDEST_SPACE_IN_A_NUMBER if is_number(last.text) and is_number(word.text) else _WIDEST_SPACE
    return gap < widest * (1.7 if word.monospaced else 1)


def _is_wall_between(last: Word, word: Word, walls: Sequence[Rule]) -> bool:
    height = word.baseline - word.size / 3
    return any(last.right <= wall.at <= word.left and wall.start < height < wall.end for wall in walls)


def _is_mark_on(mark: Word, word: Word) -> bool:
    is_small = mark.size < word.size * 0.8 and len(mark.text) <= 4
    return is_small and _LEAST_SHIFT < (word.baseline - mark.baseline) / word.size < 0.85


def _right_to_left(words: Sequence[Word]) -> str:
    """Hebrew and Arabic words are read from the right; a run of other words keeps its own order."""
    runs = [
        [word.text for word in run][:: -1 if is_reversed else 1]
        for is_reversed, run in groupby(words, lambda word: bool(_RIGHT_TO_LEFT.search(word.text)))
    ]
    is_mostly = sum(bool(_RIGHT_TO_LEFT.search(word.text)) for word in words) * 2 >= len(words)
    return " ".join(text for run in runs[:: -1 if is_mostly else 1] for text in run)
