"""The documents, or dated sections, that a question picks by time: "the last meeting", "since June"."""

import re
from datetime import date
from itertools import takewhile

from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.reading.choice import Choice
from realm_cli.text.dates import Period
from realm_cli.text.folding import fold
from realm_cli.text.references import (
    TimeReference,
    is_document_kind,
    is_instalment,
    order_reference,
    time_reference,
)
from realm_cli.text.words import STOP_WORDS

_MOST_WORDS_OF_A_SERIES = 4


def documents_of_the_time(lookup: Lookup, named: Choice | None) -> Choice | None:
    """`named` is what the question's other words chose. Time narrows that, or else chooses alone."""
    time, order = time_reference(lookup.query, date.today()), order_reference(lookup.query)
    if not time and not order:
        return None
    catalogue = lookup.index.catalogue
    if order and not (nouns := _noun_phrase(lookup.query[order[2] :])):
        order = None
    series = _series(lookup, nouns if order else lookup.words)
    if named and named.is_sure:
        series = set(named.files) & catalogue.dated_files.keys()
        if len(catalogue.dates_in(series)) < 2:  # a date is then a subject, as in "the rent since June"
            return None
    if not series and (not time or (time.period and time.period.is_year)):
        return None
    dates = catalogue.dates_in(series or _allowed(lookup, set(catalogue.dated_files)))
    spans = []
    if time and (days := _days(time, dates)):
        dates = [each for each in dates if each.first in days]
        spans.append((time.start, time.end))
    elif not order:
        return None
    if order and series:
        dates = dates[-1:] if order[0] else dates[:1]
        spans.append(order[1:])
    if not dates:
        return None
    passages = lookup.allowed(catalogue.dated(Period(dates[0].first, dates[-1].first)))
    passages &= catalogue.passages_in(series) if series else passages
    if not passages:
        return None
    when = " to ".join(dict.fromkeys([dates[0].iso, dates[-1].iso]))
    spans += named.spans if named and named.is_sure else ()
    files = frozenset(catalogue.files_of(passages))
    rivals = frozenset(series) | (named.rivals if named and named.is_sure else frozenset())
    return Choice(files, frozenset(passages), bool(series), rivals, tuple(spans), when)


def _noun_phrase(after: str) -> list[str]:
    """What "the latest" is said of, if that is a document or one of a series: not "my last day"."""
    words = list(takewhile(lambda word: word not in STOP_WORDS, re.findall(r"\w+", fold(after))))
    words = words[:_MOST_WORDS_OF_A_SERIES]
    nouns = [at for at, word in enumerate(words) if is_document_kind(word) or is_instalment(word)]
    return words[: nouns[-1] + 1] if nouns else []


def _series(lookup: Lookup, words: list[str]) -> set[int]:
    """The dated files that the words call by name, with the rest of their kind."""
    catalogue = lookup.index.catalogue
    dated = _allowed(lookup, set(catalogue.dated_files))
    nouns = [word for word in words if is_document_kind(word) or is_instalment(word)]
    called = {
        word: (catalogue.named(word) | catalogue.titled(word)) & dated for word in words if word.isalpha()
    }
    if of_the_kind := set().union(*(called[noun] for noun in nouns)):
        return catalogue.beside(of_the_kind) & dated
    if not any(map(is_instalment, nouns)):
        return set()
    # "The latest version" is that of what the other words name, or else of a changelog.
    return set().union(*called.values()) or {file for file in dated if catalogue.dated_files[file] > 1}


def _allowed(lookup: Lookup, files: set[int]) -> set[int]:
    return files if lookup.file_ids is None else files.intersection(lookup.file_ids)


def _days(time: TimeReference, dates: list[Period]) -> Period | None:
    """A month with no year is the last of that name that has documents, or that they reach to."""
    if time.period or not time.month or not dates:
        return time.period and time.days(time.period)
    for year in range(dates[-1].first.year, dates[0].first.year - 1, -1):
        month = Period.of(year, time.month)
        if month.first <= dates[-1].last and any(each.first in time.days(month) for each in dates):
            return time.days(month)
    return None
