"""Whether a text states something, judged by words alone."""

import calendar
import re
from collections.abc import Iterable
from functools import lru_cache
from itertools import combinations

from realm_cli.text.mentions import find_mentions
from realm_cli.text.words import STOP_WORDS, holds_exactly, stems

_NUMBER = re.compile(r"(?<![\d.])(?:(?<!\w)-)?\d+(?:\.\d+)*")
_SMALL_NUMBERS = """zero one two three four five six seven eight nine ten eleven twelve thirteen
    fourteen fifteen sixteen seventeen eighteen nineteen twenty"""
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_NUMBER_WORDS = {word: number for number, word in enumerate(_SMALL_NUMBERS.split())}
_NUMBER_WORDS |= {word: 10 * tens for tens, word in enumerate(_TENS.split(), 3)}
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b")
_MAGNITUDES = {"thousand": 1e3, "million": 1e6, "billion": 1e9}
_MAGNITUDE = re.compile(rf"(?<![\d.])(\d+(?:\.\d+)?) ({'|'.join(_MAGNITUDES)})\b")
_ISO_DATE = re.compile(r"\b(\d{4})-(0[1-9]|1[0-2])-0?(\d\d?)\b")
_YES_OR_NO = re.compile(r"\W*(?:yes|no|true|false|both|neither|same)\s*(?:$|[,.;!])", re.IGNORECASE)
_ARITHMETIC = re.compile(
    r"\b(?:total|sum|altogether|combined|together|difference|more|less|fewer|older|younger|longer|shorter|after"
    r"|before|between|apart|old|age|long|times|per|each|average|left|remain\w*|cost)\b",
    re.IGNORECASE,
)
# "Or" in the commoner languages, and other ways to offer a choice.
_OFFERS = re.compile(
    r"\b(?:or|oder|ou|o|u|vs|versus|between|among|(?:which|who) of|out of)\b|或|还是|か、|どちら",
    re.IGNORECASE,
)
_MOSTLY = 0.6
_SHORTEST_ROOT = 4
_MOST_OPERANDS = 12


def in_figures(text: str) -> str:
    """In lower case, with numbers and dates in one spelling: "five" is 5 and "0.1 million" is 100000."""
    text = _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS[word[0]]), text.lower())
    text = _ISO_DATE.sub(
        lambda date: f"{date[3]} {calendar.month_name[int(date[2])].lower()} {date[1]}", text
    )
    text = re.sub(r"(?<=\d),(?=\d{3}\b)|(?<=\d)(?:st|nd|rd|th)\b", "", text)
    return _MAGNITUDE.sub(lambda amount: f"{float(amount[1]) * _MAGNITUDES[amount[2]]:.0f}", text)


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    """Stems and numbers: "1GB" is 1 and "gb"."""
    text = in_figures(text)
    return stems(_NUMBER.sub(" ", text)) | set(_NUMBER.findall(text))


def names_in(text: str) -> list[str]:
    return [
        mention.text for mention in find_mentions(text) if mention.kind != "number" and not mention.doubtful
    ]


def is_yes_or_no(statement: str) -> bool:
    return _YES_OR_NO.match(statement) is not None


def needs_no_source(statement: str, about: str) -> bool:
    """Whether it could be said without reading anything: a yes, a no, or words of what was asked."""
    own = terms(statement)
    return is_yes_or_no(statement) or (own <= terms(about) if own else holds_exactly(about, statement))


def is_derived(statement: str, about: str) -> bool:
    """A yes, a no, or a choice among what was asked: no sentence of the evidence need contain it."""
    return is_yes_or_no(statement) or (
        needs_no_source(statement, about) and _OFFERS.search(about) is not None
    )


def is_stated(statement: str, about: str, text: str) -> bool:
    """Whether the text holds the names and numbers that the statement adds, or else most of its words."""
    if not terms(statement):  # "on", "all": values too, though searches ignore them
        return statement.lower() in STOP_WORDS and holds_exactly(text, statement)
    new, held = terms(statement) - terms(about), terms(text)
    if not new and " " not in statement and "-" in statement:  # a flag made of the question's words
        return holds_exactly(text, statement) and not holds_exactly(about, statement)
    found = {term for term in new if term in held or _has_kin(term, held)}
    named = terms(" ".join(names_in(statement)))
    if key := {term for term in new if term in named or _NUMBER.fullmatch(term)}:
        return key <= found
    return bool(new) and len(found) >= _MOSTLY * len(new)


def is_computed(statement: str, question: str, facts: Iterable[str]) -> bool:
    """Whether the question calls for arithmetic, and the statement's number follows from the facts."""
    numbers = sorted(number for fact in {*facts, question} for number in _numbers(fact))[-_MOST_OPERANDS:]
    wanted = [number for number in _numbers(statement) if number not in numbers]  # it may show its working
    results = [sum(three) for three in combinations(numbers, 3)] + [sum(numbers)]
    for low, high in combinations(numbers, 2):
        results += [low + high, high - low, low * high, low and high / low]
    is_result = len(wanted) == 1 and any(abs(value - wanted[0]) < 0.01 for value in results)
    return is_result and _ARITHMETIC.search(question) is not None


def _has_kin(term: str, held: Iterable[str]) -> bool:
    """ "Latvia" is stated by "Latvian"."""
    is_word = term.isalpha() and len(term) >= _SHORTEST_ROOT
    return is_word and any(other.startswith(term) and len(other) <= len(term) + 3 for other in held)


def _numbers(text: str) -> list[float]:
    return [float(term) for term in terms(text) if _NUMBER.fullmatch(term) and term.count(".") < 2]
