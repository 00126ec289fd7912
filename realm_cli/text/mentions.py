"""The things that a text names: proper names, code identifiers and numbers."""

import re
from dataclasses import dataclass
from typing import Literal

from realm_cli.text.words import STOP_WORDS, identifiers

_TOKEN = re.compile(r"[^\W_]+(?:['’&-][^\W_]+)*")
_NUMBER = re.compile(r"(?<![\w.,])\d+(?:[.,]\d+)*(?!\w)")
_POSSESSIVE = re.compile(r"['’]s$")
# Lower-case words that may stand inside a name, as in "Bank of the West" or "Vincent van Gogh".
_JOINERS = frozenset(
    ["of", "the", "de", "del", "della", "di", "da", "du", "la", "le", "van", "von", "der", "al"]
)
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])[\s\"'“(*>-]*$")


@dataclass(frozen=True)
class Mention:
    text: str
    offset: int
    kind: Literal["name", "identifier", "number"]
    # A lone word that opens a sentence has its capital whether or not it is a name.
    doubtful: bool = False


def find_mentions(text: str) -> list[Mention]:
    """Each thing once, in the order of its first mention."""
    found = [Mention(match[0], match.start(), "identifier") for match in identifiers(text)]
    rest = text
    for mention in found:
        rest = rest[: mention.offset] + "~" * len(mention.text) + rest[mention.offset + len(mention.text) :]
    found += [Mention(match[0], match.start(), "number") for match in _NUMBER.finditer(rest)]
    found += _names(rest)
    unique: dict[str, Mention] = {}
    for mention in sorted(found, key=lambda mention: (mention.doubtful, mention.offset)):
        unique.setdefault(mention.text.lower(), mention)
    return sorted(unique.values(), key=lambda mention: mention.offset)


def _names(text: str) -> list[Mention]:
    runs: list[list[re.Match[str]]] = [[]]
    for token in _TOKEN.finditer(text):
        if runs[-1] and not _adjoins(text, runs[-1][-1], token):
            runs.append([])
        if token[0][0].isupper() or (runs[-1] and token[0] in _JOINERS):
            runs[-1].append(token)
        elif runs[-1]:
            runs.append([])
    return [name for run in runs if (name := _name(text, run))]


def _adjoins(text: str, last: re.Match[str], token: re.Match[str]) -> bool:
    gap = text[last.end() : token.start()]
    after_initial = len(last[0]) == 1 and gap in (".", ". ")
    return (gap in (" ", " & ") or after_initial) and not _POSSESSIVE.search(last[0])


def _name(text: str, run: list[re.Match[str]]) -> Mention | None:
    proper = [token for token in run if token[0][0].isupper() and not _is_function_word(token[0])]
    if not proper:
        return None
    start, end = proper[0].start(), proper[-1].end()
    opens_sentence = _SENTENCE_START.search(text, max(start - 6, 0), start) is not None
    doubtful = len(proper) == 1 and opens_sentence and proper[0][0].istitle()
    return Mention(_POSSESSIVE.sub("", text[start:end]), start, "name", doubtful)


def _is_function_word(word: str) -> bool:
    is_acronym = len(word) > 1 and word.isupper()
    return not is_acronym and re.split("['’]", word.lower())[0] in STOP_WORDS
