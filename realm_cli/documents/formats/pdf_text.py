"""From the printed lines of a PDF page back to paragraphs."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from realm_cli.documents.tables import is_number

_BROKEN_WORD = re.compile(r"\b(\w+)(?:[\ufffe\x02]\s*|[-\u00ad\u2010] *\r?\n)(\w+)")
_COMPOUND = re.compile(r"\b(?=(\w+-\w+))")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_UNPRINTABLE = re.compile("[\x00-\x08\x0e-\x1f\u00ad\ufffe\uffff]")
_PROSE = re.compile(r",$|[a-z\d]{4}\. [A-Z]")
_CLOSING_MARK = re.compile(r"[,.;)](?:\s|$)")
_FULL_LINE = 0.75  # of the page's usual length; a shorter line ends its paragraph
_FEWEST_PAGES_WITH_MARGINS = 4


def compounds_in(pages: Sequence[str]) -> set[str]:
    return {compound.lower() for page in pages for compound in _COMPOUND.findall(page)}


def printed_lines(page: str, compounds: set[str]) -> list[str]:
    """A word broken across lines is joined. Its hyphen stays if the document writes it so elsewhere."""

    def mend(match: re.Match[str]) -> str:
        left, right = match.groups()
        in_capitals = left.isupper() and right.isupper() and (left + right).isalpha()
        is_one_word = in_capitals or (left[-1].isalpha() and right[0].islower())
        return (
            left + right if is_one_word and f"{left}-{right}".lower() not in compounds else f"{left}-{right}"
        )

    page = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), page)
    page = _UNPRINTABLE.sub("", _BROKEN_WORD.sub(mend, page))
    return [" ".join(line.split()) for line in page.splitlines() if line.strip()]


def without_running_lines(pages: list[list[str]]) -> list[list[str]]:
    """A header or footer that most pages repeat is kept only where it first stands."""
    counts = Counter(line for lines in pages for line in {*lines[:2], *lines[-2:]})
    running = {
        line
        for line, count in counts.items()
        if count >= _FEWEST_PAGES_WITH_MARGINS and count > len(pages) / 2
    }
    seen: set[str] = set()
    kept = []
    for lines in pages:
        margins = {0, 1, len(lines) - 2, len(lines) - 1} if len(lines) > 8 else set()  # not so on a form
        kept.append([line for index, line in enumerate(lines) if not (index in margins and line in seen)])
        seen |= running.intersection(lines)
    return kept


def paragraphs(lines: Sequence[str]) -> Iterator[str]:
    if not lines:
        return
    full = sorted(map(len, lines))[len(lines) * 3 // 4] * _FULL_LINE
    parts = [lines[0]]
    for line, following in pairwise(lines):
        if _CLOSING_MARK.match(following):  # PDFium breaks the line after a superscript
            parts.append(following)
        elif following[0].islower() and not line.endswith((".", ":")) and not _are_rows(line, following):
            parts += (" ", following)
        elif len(line) < full or _are_rows(line, following):
            yield "".join(parts)
            parts = [following]
        else:
            # The break stays, as this may be a table: an over-long sentence is cut between lines first.
            parts += ("" if _is_ideograph(line[-1]) and _is_ideograph(following[0]) else "\n", following)
    yield "".join(parts)


def _are_rows(*lines: str) -> bool:
    if any(map(_PROSE.search, lines)):
        return False
    return all(sum(map(is_number, words)) * 4 >= len(words) for words in map(str.split, lines))


def _is_ideograph(character: str) -> bool:
    """Chinese and Japanese wrap in the middle of words, and put no spaces between them."""
    return "\u3000" <= character <= "\u9fff"
