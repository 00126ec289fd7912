"""Compares two values that the steps found, which small models get wrong as often as right."""

import calendar
import re
from collections.abc import Sequence
from difflib import SequenceMatcher

from realm_cli.reasoning.prompts import ARROW
from realm_cli.reasoning.steps import Claim
from realm_cli.reasoning.wording import names_in
from realm_cli.retrieval.mentions import find_mentions
from realm_cli.retrieval.words import stems

_ORDERS = {
    "earlier": r"earlie(?:r|st)|first|older|oldest|sooner",
    "later": r"later|latest|younger|youngest|newer|newest|(?:more|most) recent(?:ly)?",
    "smaller": r"fewer|less|smaller|lower|shorter|cheaper|lighter",
    "larger": r"more(?! recent)|larger|bigger|higher|longer|taller|greater|heavier",
}
_MONTHS = {name.lower(): number for number, name in enumerate(calendar.month_abbr) if name}
_ISO_DATE = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
_AMOUNT = re.compile(r"(\D*?)(-?\d+(?:,\d{3})*(?:\.\d+)?)(\D*)")


def comparison_step(question: str, claims: Sequence[Claim]) -> str | None:
    """A step that settles a question about two things, once there is a value for each."""
    return _sameness_step(question, claims) or _order_step(question, claims)


def _sameness_step(question: str, claims: Sequence[Claim]) -> str | None:
    """Only for two short answers to questions of one form, about the things that the question names."""
    respect = re.match(r"(?:is|are|was|were|do|does|did|has|have)\b.*\bsame (\w+)", question, re.IGNORECASE)
    if not respect or len(claims) < 2 or not all(claim.states for claim in claims[-2:]):
        return None
    one, other = claims[-2:]
    sides = {_side(question, claims[:-1]), _side(question, claims)} - {None}
    forms = {stems(claim.about) - stems(" ".join(names_in(claim.about))) for claim in (one, other)}
    is_bridge = one.about.lower().startswith("who") and not stems(respect[1]) <= stems(one.about)
    values = [stems(claim.states[0]) for claim in (one, other)]
    if len(sides) != 2 or not frozenset.intersection(*forms) or is_bridge or max(map(len, values)) > 2:
        return None
    alike = any(a.startswith(b) or b.startswith(a) for a in values[0] for b in values[1])
    if alike and values[0] != values[1]:
        return None  # "Iran" and "Iranian", or "North Korea" and "South Korea": the model must judge
    return f"Are {one.states[0]} and {other.states[0]} the same?{ARROW} {'yes' if alike else 'no'}"


def _order_step(question: str, claims: Sequence[Claim]) -> str | None:
    orders = [order for order, words in _ORDERS.items() if re.search(rf"\b(?:{words})\b", question)]
    if len(orders) != 1 or " or " not in question:
        return None
    (order,) = orders
    read = _date if order in ("earlier", "later") else _amount
    sides = {}
    for at, claim in enumerate(claims):
        if claim.states and (value := read(claim.states[0])) and (side := _side(question, claims[: at + 1])):
            sides[side] = (value, claim.states[0])
    if len(sides) != 2:
        return None
    (first, first_text), (second, second_text) = sides.values()
    shared = min(len(first), len(second))  # "1950" cannot be ordered against "May 1950"
    if first[0] != second[0] or first[:shared] == second[:shared]:
        return None
    winner = (min if order in ("earlier", "smaller") else max)(sides, key=lambda side: sides[side][0])
    return f"Which is {order}, {first_text} or {second_text}?{ARROW} {sides[winner][1]}, {winner}"


def _side(question: str, claims: Sequence[Claim]) -> str | None:
    """The thing in the question that the last claim is about, perhaps by way of an earlier answer."""
    *earlier, claim = claims
    for at, old in reversed(list(enumerate(earlier))):
        if (
            old.states
            and stems(old.states[0]) - stems(question)
            and stems(old.states[0]) <= stems(claim.about)
        ):
            return _side(question, earlier[: at + 1])
    if " or " in claim.about:
        return None
    match = SequenceMatcher(None, question.lower(), claim.about.lower(), autojunk=False).find_longest_match()
    common = question[match.a : match.a + match.size]
    names = [mention for mention in find_mentions(f"of {common}") if mention.kind != "number"]
    return f"of {common}"[names[0].offset :].strip(" ,?") if names else None


def _date(text: str) -> tuple | None:
    """(era, year, month, day), as far as it is given."""
    if iso := _ISO_DATE.search(text):
        return ("", *map(int, iso.groups()))
    years = re.findall(r"\b\d{3,4}\b", text)
    if len(years) != 1 or re.search(r"\b(?:BCE?|years?|months?|days?)\b", text):
        return None
    month = [_MONTHS[word[:3]] for word in re.findall(r"[a-z]+", text.lower()) if word[:3] in _MONTHS][:1]
    day = [int(day) for day in re.findall(r"\b(\d\d?)(?:st|nd|rd|th)?\b", text)][: len(month)]
    return ("", int(years[0]), *month, *day)


def _amount(text: str) -> tuple | None:
    """(unit, number): amounts compare only in the same unit, and a date is no amount."""
    match = _AMOUNT.fullmatch(text)
    if not match or re.fullmatch(r"[12]\d{3}", text):
        return None
    return f"{match[1]} {match[3]}".strip().lower().removesuffix("s"), float(match[2].replace(",", ""))
