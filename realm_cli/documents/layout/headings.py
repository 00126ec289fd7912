"""Tell a heading from its looks, and rank it."""

import re

from realm_cli.documents.layout.lines import MARKER
from realm_cli.documents.layout.paragraphs import Paragraph
from realm_cli.text.table_words import unit_note

FIRST_LEVEL = 100  # below every bookmark
_MOST_WORDS = 18
_NUMBER = re.compile(r"(?:[A-Z]\w+ )?(\d{1,2}(?:\.\d{1,2})*|[IVX]{1,5})\b[.:]?(?: |$)")
_CLAUSE_TITLE = re.compile(r"((?:[A-Z]\w+ )?\d{1,2}\.? [^\W\d][^.:]{2,60})[.:] \S")
_STATES_A_VALUE = re.compile(r": .*\d|[$£€¥%]|\d,\d{3}|\d\.\d\d$|^\W*\w+ ?\w*: ")


def heading_level(paragraph: Paragraph, body_size: float) -> int:
    """0 for no heading. Larger type ranks higher; then a centred one; then capitals or a shorter number."""
    text = paragraph.text
    number = _NUMBER.match(text)
    title = text[number.end() :] if number else text
    if len(paragraph.lines) > 2 or len(text.split()) > _MOST_WORDS or len(text) > 150 or text[0].islower():
        return 0
    if (
        sum(map(str.isalpha, text)) < 3
        or text[-1] in ",;"
        or _STATES_A_VALUE.search(title)
        or (text[0], text[-1]) == ("(", ")")
        or unit_note(text) == text
    ):
        return 0
    if not number and MARKER.fullmatch(text.partition(" ")[0]) and not text[0].isalnum():
        return 0
    is_large = paragraph.size > body_size * 1.15
    is_bold = all(line.bold for line in paragraph.lines) and paragraph.size > body_size * 0.85
    in_capitals = title.isupper() and len(paragraph.lines) == 1 and paragraph.size > body_size * 0.85
    if not (is_large or is_bold or (in_capitals and (number or not paragraph.ends_full))):
        return 0
    if text[-1] in ".!。" and not (number and _is_title(title)):
        return 0
    depth = number[1].count(".") if number else 0
    rank = 0 if paragraph.is_centred else 1 + 2 * depth if number or title.isupper() else 6
    return _level(paragraph.size if is_large else body_size, rank)


def clause_title(paragraph: Paragraph, body_size: float) -> tuple[int, str] | None:
    """The level and title of a clause that begins "12. Governing Law. This agreement ..."."""
    match = _CLAUSE_TITLE.match(paragraph.text)
    return (_level(body_size, 1), match[1]) if match and _is_title(match[1]) else None


def _is_title(text: str) -> bool:
    return all(not word[0].islower() for word in text.split() if len(word) > 4) and len(text.split()) <= 9


def _level(size: float, rank: int) -> int:
    return FIRST_LEVEL + 100 * max(100 - round(size), 0) + 10 * min(rank, 9)
