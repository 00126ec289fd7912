"""Find the sentences of a passage's text."""

# ruff: noqa: SIM905
# A list of short words reads better as one string than as a line for each.

import re
from collections.abc import Iterator
from functools import lru_cache

# These stand before a name or an example, so the capital after them starts no sentence.
_ABBREVIATIONS = frozenset(
    "Mr Mrs Ms Messrs Mme Mlle Dr Prof St Ste Mt Ft Rev Fr Hon Gen Col Lt Maj Capt Cmdr Sgt Adm Brig Gov Sen "
    "Rep Pres Dept Univ Bros Hr vs v cf viz approx ca c b d lit incl esp feat bzw vgl ggf".split()
)
# These are words too, or may end a sentence, so they count only before a number.
_BEFORE_NUMBERS = frozenset(
    "no nos nr vol vols p pp fig figs eq ch chap sec sect art para op ed est ext tel ref ver rev max min "
    "abs al r fl jan feb mar apr jun jul aug sep sept oct nov dec".split()
)
_CLOSING_ABBREVIATIONS = frozenset("Jr Sr Inc INC Ltd LTD Co CO Corp CORP etc al".split())
_OPENERS = frozenset(
    "The This That These There It Its He She They We You His Her Their In On At After However If When".split()
)

_STOP = re.compile(
    r"""(?<![.!?…])[.!?…।؟]++["'”’»)\]*_]*+(?:\[\d{1,3}\])*+\s++(?=\S)|[。！？｡]++[」』”’）]*+\s*+"""
)
_LAST_WORD = re.compile(r"(?<![\w.'’])[\w.]*\Z")
_NEXT_WORD = re.compile(r"""["'“‘«(\[*_]*(\w*)""")
_INITIALS = re.compile(r"(?:[^\W\d_]{1,2}\.)*[^\W\d_]")
_ITEM = re.compile(r"[ \t>]*(?:[-*+•◦▪‣–]|(\d{1,3})[.)]|\(?[a-z]\))[ \t]")
_NUMBERING = re.compile(r"[\s>#*(]*(?:\d{1,3}(?:\.\d+)*|[a-z])")
_LINE = re.compile(r"[^\n]*\n?")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Start and end of each sentence, in order. Only white space lies outside them."""
    spans = []
    for start, end, is_row in _paragraphs(text):
        stops = () if is_row else _STOP.finditer(text, start, end)
        for stop in stops:
            if _ends_sentence(text, start, stop):
                spans.append(trim(text, start, stop.end()))
                start = stop.end()
        spans.append(trim(text, start, end))
    return [(start, end) for start, end in spans if start < end]


def sentence_at(text: str, offset: int) -> tuple[int, int]:
    return next((span for span in _recent_spans(text) if offset < span[1]), (0, len(text)))


_recent_spans = lru_cache(maxsize=64)(sentence_spans)


def trim(text: str, start: int, end: int) -> tuple[int, int]:
    """The span without the white space at its ends."""
    rest = text[start:end].lstrip()
    start = end - len(rest)
    return start, start + len(rest.rstrip())


def _paragraphs(text: str) -> Iterator[tuple[int, int, bool]]:
    """Runs of lines that no sentence reaches out of, and whether each is a table row."""
    start = 0
    for match in _LINE.finditer(text):
        line = match[0].strip()
        is_row = line.startswith("|") or " | " in line
        if is_row or not line.strip("> ") or line.startswith(("```", "~~~")):
            yield start, match.start(), False
            yield match.start(), match.end(), is_row
            start = match.end()
        elif _starts_item(text, start, match.start()):
            yield start, match.start(), False
            start = match.start()
    yield start, len(text), False


def _starts_item(text: str, paragraph: int, line: int) -> bool:
    item = _ITEM.match(text, line)
    if item is None or item[1] in (None, "1"):
        return item is not None
    # "12. " also starts a wrapped line whose sentence ends in a number.
    return bool(_ITEM.match(text, paragraph)) or not text[max(line - 2, 0)].isalpha()


def _ends_sentence(text: str, start: int, stop: re.Match[str]) -> bool:
    if stop[0][0] in "。！？｡":
        return True
    following = match[1] if (match := _NEXT_WORD.match(text, stop.end())) else ""
    if stop[0].rstrip() != ".":
        return not following[:1].islower()
    word = match[0] if (match := _LAST_WORD.search(text, max(start, stop.start() - 12), stop.start())) else ""
    if word in _ABBREVIATIONS or word.lower() in ("e.g", "i.e"):
        return False
    if following[:1].isdigit() and word.lower() in _BEFORE_NUMBERS:
        return False
    if stop.start() - start < 16 and _NUMBERING.fullmatch(text, start, stop.start()):
        return False
    if word in _CLOSING_ABBREVIATIONS or _INITIALS.fullmatch(word):
        return following in _OPENERS
    # Manuals start sentences with names like max_wal_size; after a short word it is rather an abbreviation.
    return not following[:1].islower() or "_" in following or len(word) > 4
