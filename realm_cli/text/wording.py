"""The terms and names in a text, and whether it is a yes or a no."""

import calendar
import re
from functools import lru_cache

from realm_cli.text.languages import ENGLISH, language_of
from realm_cli.text.mentions import find_mentions
from realm_cli.text.numbers import MAGNITUDES, NUMBER_WORDS
from realm_cli.text.words import holds_exactly, stems

_NUMBER = re.compile(r"(?<![\d.])(?:(?<!\w)-)?\d+(?:\.\d+)*")
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(NUMBER_WORDS)})\b")
_MAGNITUDE = re.compile(rf"(?<![\d.])(\d+(?:\.\d+)?) ({'|'.join(MAGNITUDES)})\b")
# Not `find_dates`: trying every form of date makes `terms` several times slower on a table's rows.
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-0?(\d\d?)\b")
_YES_OR_NO = re.compile(r"\W*(?:yes|no|true|false|both|neither|same)\s*(?:$|[,.;!])", re.IGNORECASE)
_FIRST_WORD = re.compile(r"\W*([^\W\d]++)(?! [^\W\d]|-\w)")
_NEGATION = re.compile(r"\b(?:not|no|never|cannot|neither|nor|none)\b|n['’]t\b", re.IGNORECASE)
_YES = frozenset("yes ja oui sí sì sim tak da да так kyllä evet ναι はい 是 نعم".split())  # noqa: SIM905
_NO = frozenset("no nein non não nee nej nei nie nu нет ні ei hayır όχι いいえ 否 لا".split())  # noqa: SIM905


def in_digits(text: str) -> str:
    """In lower case: "Five" is 5, "1,200" is 1200 and "3rd" is 3."""
    text = _NUMBER_WORD.sub(lambda word: str(NUMBER_WORDS[word[0]]), text.lower())
    return re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b", "", text)


def in_figures(text: str) -> str:
    """With numbers and dates in one spelling: "0.1 million" is 100000."""
    text = _ISO_DATE.sub(
        lambda date: f"{date[3]} {calendar.month_name[int(date[2])].lower()} {date[1]}", in_digits(text)
    )
    return _MAGNITUDE.sub(lambda amount: f"{float(amount[1]) * 10 ** MAGNITUDES[amount[2]]:.0f}", text)


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """Stems and numbers: "1GB" is 1 and "gb"."""
    text = in_figures(text)
    return stems(_NUMBER.sub(" ", text)) | set(_NUMBER.findall(text))


def names_in(text: str) -> list[str]:
    return [
        mention.text for mention in find_mentions(text) if mention.kind != "number" and not mention.doubtful
    ]


def needs_no_source(statement: str, about: str) -> bool:
    """Whether it could be said without reading anything: a yes, a no, or words of what was asked."""
    own = terms(statement)
    return bool(_YES_OR_NO.match(statement)) or (
        own <= terms(about) if own else holds_exactly(about, statement)
    )


def may_be_english(text: str) -> bool:
    return language_of(text) in (None, ENGLISH)


def is_negative(text: str) -> bool:
    return _NEGATION.search(text) is not None


def yes_or_no(text: str) -> bool | None:
    """By its first word, where that stands alone: "No, ..." is a no, and "No one ..." is neither."""
    word = _FIRST_WORD.match(text)
    said = word[1].lower() if word else ""
    return True if said in _YES else False if said in _NO else None


def without_yes_or_no(text: str) -> str:
    return text if yes_or_no(text) is None else _FIRST_WORD.sub("", text, count=1).lstrip(" \n.,:;!–—-*")
