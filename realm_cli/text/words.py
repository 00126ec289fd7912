"""The words of a text that carry its meaning, and the terms of a query that must match to the letter."""

import re
from collections.abc import Set
from functools import lru_cache

from realm_cli.text.folding import UNSPACED, fold

STOP_WORDS = frozenset(
    """a about after again all also am an and any are as at be because been before being between both but by
    can could did do does doing during each either for from had has have having he her here hers him his how
    i if in into is it its just me my no nor not of on one only or other our ours s shall she should so some
    such t than that the their theirs them then there these they this those to too us very was we were what
    when where whether which while who whom whose why will with would you your yours""".split()  # noqa: SIM905
)

_LETTER = rf"[^\W{UNSPACED}]"
_WORD = re.compile(rf"([{UNSPACED}]+)|{_LETTER}+(?:\+\+|#(?!\w))?")
_QUOTED = re.compile(r'["“„«「`]([^"“”„«»「」`]+)["”“»」`]')
# Letters and digits joined by the marks that names of things use, as in max_wal_size, SKU-8847 or 2026.4.10.
_JOINED = re.compile(rf"{_LETTER}+(?:(?:[-./]|::){_LETTER}+)*(?:\+\+|#(?!\w))?")
_CODE_LIKE = re.compile(r"_|::|[+#]$|[^\W\d]-?\d|\d\.\d|\d[-/]\d+[-/]\d|[a-z]{2}\.[a-z]{2}|^[a-z]+[A-Z]")
_PERIOD = re.compile(r"(?:mid|pre|post|early|late)-\d", re.IGNORECASE)  # mid-17th and post-1945 are prose
_ENDING = re.compile(r"(?<=\w{3})(?:ations?|ions?|ings?|ors?|ers?|ies|ied|ed|es|(?<!s)s|e|y)$")


def content_words(text: str) -> list[str]:
    """Folded, without stop words. Unspaced scripts give their overlapping pairs of letters."""
    words: list[str] = []
    for match in _WORD.finditer(fold(text)):
        if run := match[1]:
            words += [run[at : at + 2] for at in range(max(len(run) - 1, 1))]
        elif match[0] not in STOP_WORDS and match[0].strip("_"):
            words.append(match[0])
    return words


@lru_cache(maxsize=50_000)
def stem(word: str) -> str:
    """Just enough to make "directed" meet "director"."""
    return _ENDING.sub("", word)


@lru_cache(maxsize=2048)
def stems(text: str) -> frozenset[str]:
    return frozenset(map(stem, content_words(text)))


def share_held(wanted: Set[str], held: Set[str]) -> float:
    return len(wanted & held) / len(wanted) if wanted else 0.0


def identifiers(text: str) -> list[re.Match[str]]:
    return [
        match
        for match in _JOINED.finditer(text)
        if _CODE_LIKE.search(match[0]) and match[0].strip("_") and not _PERIOD.match(match[0])
    ]


def exact_terms(query: str) -> list[str]:
    """Quoted phrases, and identifiers outside them."""
    quoted = [text.strip() for text in _QUOTED.findall(query) if re.search(r"\w", text)]
    return list(dict.fromkeys(quoted + [match[0] for match in identifiers(_QUOTED.sub(" ", query))]))


def is_only_exact_terms(query: str) -> bool:
    rest = _QUOTED.sub(" ", query)
    for match in identifiers(rest):
        rest = rest.replace(match[0], " ")
    return not content_words(rest)


def holds_exactly(text: str, term: str) -> bool:
    """Whether the term stands in the text whole: 2026.4.1 is not in 2026.4.10, nor C in C++."""
    body = r"\s+".join(map(re.escape, fold(term).split()))
    if re.search(f"[{UNSPACED}]", term):
        return re.search(body, fold(text)) is not None
    return re.search(rf"(?<!{_LETTER})(?<!\d\.){body}(?!{_LETTER}|\.\d|\+\+|#)", fold(text)) is not None


def is_mostly_latin(text: str) -> bool:
    letters = [letter for letter in fold(text) if letter.isalpha()]
    return 2 * sum(letter.isascii() for letter in letters) >= len(letters)
