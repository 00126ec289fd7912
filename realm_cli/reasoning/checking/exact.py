"""What a claim must take from the evidence to the letter: figures, dates, quotations and identifiers."""

import math
import re
from itertools import permutations

from realm_cli.text.dates import find_dates
from realm_cli.text.figures import Figure, figures_claimed, figures_given
from realm_cli.text.folding import fold
from realm_cli.text.wording import names_in, terms
from realm_cli.text.words import identifiers

_QUOTED = re.compile(r'["“„«「]([^"“”„«»「」]{4,})["”“»」]')
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]+")
_ABBREVIATION = re.compile(r"[A-Z]{2,6}s?")  # a model makes its own
_ROOT = 4  # letters
_OWN_WORDS = {"pass", "ques"}  # with which a model speaks of its prompt
_MOST_OPERANDS = 8  # among more, some sum or product is near any number


def lacking(claim: str, evidence: str, question: str) -> str | None:
    """The first such thing that neither the evidence nor the question holds, in words for the user."""
    known = f"{question}\n{evidence}"
    given, claimed = figures_given(known), figures_claimed(claim)
    # A result counts if the claim or the question shows the figures that it was worked out from.
    operands = [figure for figure in claimed if figure.is_in(given)] + figures_claimed(question)
    for figure in claimed:
        if not figure.is_in(given) and not is_worked_out(figure, operands):
            return f"the figure {figure.text}" + " with that unit" * (figure.text in known.lower())
    return _lacking_date(claim, known) or lacking_words(claim, known)


def lacking_words(claim: str, known: str) -> str | None:
    held = _letters(known)
    spelled = [term[0] for term in identifiers(claim) if not re.search(r"\d", term[0])]
    quoted = [part for quotation in _QUOTED.findall(claim) for part in re.split(r"…|\.\.\.", quotation)]
    literal = quoted + spelled + _FLAG.findall(claim)
    return next((f"“{words.strip()}”" for words in literal if _letters(words) not in held), None)


def lacking_names(step: str, known: str) -> str | None:
    """A quotation or a name in a step of thought. Its figures may be its own working, so they are let be."""
    held = {term[:_ROOT] for term in terms(known)}  # "Latvia" is backed by "Latvian"
    spelled_out = (name for name in names_in(step) if not _ABBREVIATION.fullmatch(name))
    names = (name for name in spelled_out if not {term[:_ROOT] for term in terms(name)} <= held | _OWN_WORDS)
    return lacking_words(step, known) or next(names, None)


def is_worked_out(figure: Figure, operands: list[Figure]) -> bool:
    values = list(dict.fromkeys(each.values[0] for each in operands if each.values))[:_MOST_OPERANDS]
    results = [sum(values)] * (len(values) > 2)
    for one, other in permutations(values, 2):
        results += [one + other, one - other, one * other, one * other / 100]
        results += [one / other, 100 * one / other, 100 * (one - other) / other] if other else []
    decimals = len(figure.text.partition(".")[2])
    nearness = 0.5 * 10**-decimals if decimals else 1e-9  # only a figure with decimals may be rounded
    return any(math.isclose(value, result, abs_tol=nearness) for value in figure.values for result in results)


def _lacking_date(claim: str, known: str) -> str | None:
    """A day that the evidence lacks, though it gives other days. Its parts alone could come from anywhere."""
    days = {written.period for written in find_dates(known) if written.period.is_day}
    for written in find_dates(claim):
        day = written.period.first
        is_given_without_year = re.search(
            rf"\b{day.day}\D{{1,8}}{day:%b}|{day:%b}\D{{1,8}}{day.day}(?!\d)", known
        )
        if days and written.period.is_day and written.period not in days and not is_given_without_year:
            return f"the date {claim[written.start : written.end]}"
    return None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))
