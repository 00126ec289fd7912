"""Every match of a text or a regular expression, in the order of the files."""

import time
import unicodedata
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import regex

from realm_cli.documents.passage import HEADING_SEPARATOR
from realm_cli.errors import RealmError
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.scope import Scope
from realm_cli.store.index import Index, StoredPassage
from realm_cli.text.folding import UNSPACED

# A pattern may take this long, and so much more for each character that it has been run over.
_SECONDS = 2.0
_SECONDS_A_CHARACTER = 1e-6
_MOST_MATCHES = 1_000_000
# The library unrolls counted repeats, which takes time and memory that no time-out bounds.
_MOST_PIECES = 100_000
_PIECE = regex.compile(r"\\.|\[\^?\]?(?:\\.|[^\]])*+\]|\{(?P<count>\d+),?\d*\}|\S", regex.DOTALL)
_LOOK_ALIKES = {mark: f"[{marks}]" for marks in ("'’‘", '"“”„', "\\-‐‑–") for mark in marks.lstrip("\\")}


def exact_pattern(text: str, whole_words: bool = False) -> regex.Pattern[str]:
    """Case, line breaks, and the style of quotation marks and hyphens do not matter."""
    words = unicodedata.normalize("NFC", text).split()
    body = r"\s+".join("".join(map(_letter_pattern, word)) for word in words)
    letter = rf"[^\W{UNSPACED}]"
    if whole_words and not regex.search(f"[{UNSPACED}]", text):
        body = f"(?<!{letter}){body}(?!{letter})"
    return regex.compile(body, regex.IGNORECASE | regex.FULLCASE)


def regular_pattern(text: str) -> regex.Pattern[str]:
    try:
        if _unrolled_size(text) > _MOST_PIECES:
            raise regex.error("its counted repeats are too large")
        return regex.compile(text, regex.MULTILINE)
    except (regex.error, RecursionError, ValueError) as error:
        raise RealmError(
            f"The pattern {text} is not valid: {error}.",
            "Correct it, or use --exact to find it as it stands.",
        ) from error


def find_matches(index: Index, pattern: regex.Pattern[str], scope: Scope | None = None) -> list[Result]:
    """One result for each match, which its `span` marks."""
    results: list[Result] = []
    seconds_left = _SECONDS
    with index.snapshot():
        file_ids, among = (scope or Scope()).resolve(index)
        for file_id, _ in sorted(index.files(), key=lambda file: file[1]):
            if file_ids is not None and file_id not in file_ids:
                continue
            passages = [
                stored for stored in index.passages_of(file_id) if among is None or stored.id in among
            ]
            text, starts = _joined(passages)
            seconds_left += _SECONDS_A_CHARACTER * len(text)
            started = time.thread_time()  # other questions may be under way in this process
            spans = _spans(pattern, text, seconds_left, _MOST_MATCHES - len(results))
            seconds_left -= time.thread_time() - started
            results += _results(passages, starts, spans)
    return results


def count_by_file(matches: list[Result]) -> dict[Path, int]:
    return dict(Counter(match.path for match in matches))


def _unrolled_size(pattern: str) -> int:
    """Repeats multiply where one holds another, and add up where they stand side by side."""
    groups = [[0]]  # for each open group, the sizes of its pieces
    for piece in _PIECE.finditer(pattern):
        if piece["count"]:
            groups[-1][-1] *= max(int(piece["count"]), 1)
        elif piece[0] == "(":
            groups.append([0])
        elif piece[0] == ")" and len(groups) > 1:
            closed = groups.pop()
            groups[-1].append(sum(closed))
        else:
            groups[-1].append(1)
    return sum(map(sum, groups))


def _letter_pattern(letter: str) -> str:
    apart = unicodedata.normalize("NFD", letter)  # as macOS and some PDFs spell an accent
    return _LOOK_ALIKES.get(letter) or (regex.escape(letter) if apart == letter else f"(?:{letter}|{apart})")


def _joined(passages: list[StoredPassage]) -> tuple[str, list[tuple[int, int]]]:
    """The file's text with each heading once, and where each passage's new headings and own text start."""
    parts, starts, length = [], [], 0
    above: list[str] = []
    for stored in passages:
        headings = list(filter(None, stored.passage.heading.split(HEADING_SEPARATOR)))
        new = "".join(
            f"{heading}\n" for at, heading in enumerate(headings) if headings[: at + 1] != above[: at + 1]
        )
        starts.append((length, length + len(new)))
        parts.append(f"{new}{stored.passage.text}\n")
        length += len(parts[-1])
        above = headings
    return "".join(parts), starts


def _spans(pattern: regex.Pattern[str], text: str, seconds: float, most: int) -> list[tuple[int, int]]:
    spans = []
    try:
        for match in pattern.finditer(text, timeout=max(seconds, 0.01)):
            if match[0].strip():
                spans.append(match.span())
            if len(spans) > most:
                raise RealmError(
                    f"There are more than {_MOST_MATCHES:,} matches.",
                    "Look for more, or narrow it with --path.",
                )
    except (TimeoutError, MemoryError) as error:
        raise RealmError(
            f"The pattern {pattern.pattern} was stopped: it takes too long.",
            "A repeat inside a repeat, as in (a+)+, is the usual cause.",
        ) from error
    return spans


def _results(
    passages: list[StoredPassage], starts: list[tuple[int, int]], spans: list[tuple[int, int]]
) -> Iterator[Result]:
    """A match in a heading is given to the passage under it, with an empty span."""
    for start, end in spans:
        at = bisect_right(starts, start, key=lambda pair: pair[0]) - 1
        stored, offset = passages[at], starts[at][1]
        span = max(start - offset, 0), min(max(end - offset, 0), len(stored.passage.text))
        yield Result(stored, 1.0, span=span)
