"""Finds another document that gives another value for the same thing."""

import re
from dataclasses import dataclass
from itertools import pairwise

from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.mentions import Mention, find_mentions
from realm_cli.text.quantities import read_amount
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import is_stated, terms
from realm_cli.text.words import share_held

_LOGIT_GAP = 2.0  # how much less well than the cited sentence a rival may answer the question
_ALIKE = 0.5  # the share of the shorter sentence's other words that the longer must hold
_NO_QUALIFIERS = terms("0 now currently still new")
_AMOUNT = re.compile(r"[$£€]?\d[\d,.:/-]*\d%?|[$£€]?\d%?")


@dataclass(frozen=True)
class Rival:
    value: str
    sentence: Excerpt


def find_rival(run: Run, about: str, answer: str, cited: Excerpt) -> Rival | None:
    """A sentence that says all that `cited` says of the subject, but for a value of the answer's kind."""
    asked, own = terms(about), terms(answer) - terms(about)
    own_values = [mention for mention in _values(cited, asked) if terms(mention.text) & own]
    kinds = {_kind(mention, cited) for mention in own_values}
    subject, wording = terms(cited.text) & asked, terms(cited.sentences[0]) - own
    results = {result.stored.id: result for result in [*run.first_look, *(e.result for e in run.evidence)]}
    rivals, has_unit = [], re.search(r"\d ?[^\W\d]", answer) is not None
    for result in results.values():
        if result.stored.file_id == cited.result.stored.file_id or is_stated(answer, about, result.text):
            continue
        for sentence in (Excerpt(result, (span,)) for span in sentence_spans(result.text)):
            values = [m for m in _values(sentence, asked | terms(cited.text)) if _kind(m, sentence) in kinds]
            # With two new values there is no telling which is meant; the second often names another subject.
            if (
                len(values) == 1
                and subject <= terms(sentence.text)
                and _differs(values[0], sentence, own_values, cited)
            ):
                others = terms(sentence.sentences[0]) - terms(values[0].text)
                is_alike = max(share_held(others, wording), share_held(wording, others)) >= _ALIKE
                if is_alike and not _narrows(
                    sentence, subject, terms(f"{cited.text} {about} {values[0].text}")
                ):
                    rivals.append(Rival(_spelled(values[0], sentence, with_unit=has_unit), sentence))
    own_logit, *logits = run.searcher.relevance(about, [cited.text, *(r.sentence.text for r in rivals)])
    least = max(own_logit - _LOGIT_GAP, 0.0)
    return next((rival for rival, logit in zip(rivals, logits, strict=True) if logit >= least), None)


def _values(sentence: Excerpt, known: frozenset[str]) -> list[Mention]:
    text = sentence.sentences[0]
    mentions = [m for m in find_mentions(text) if not re.search(r"\d $", text[: m.offset])]  # not a unit
    return [mention for mention in mentions if not mention.doubtful and not terms(mention.text) <= known]


def _kind(value: Mention, sentence: Excerpt) -> str:
    """Days do not contradict pounds, nor "managed from" "managed by"."""
    if value.kind != "number":
        role = re.search(
            r"\b(?:by|from|at|in|to|for|with) (?=(?:the )?$)", sentence.sentences[0][: value.offset]
        )
        return f"{value.kind} {role[0] if role else ''}"
    if re.fullmatch(r"[12]\d{3}", value.text):
        return "year"
    spelled = _spelled(value, sentence, with_unit=True)
    amount = read_amount(spelled)
    return spelled[0] if not spelled[0].isdigit() else amount[0] if amount else value.kind


def _differs(value: Mention, sentence: Excerpt, own_values: list[Mention], cited: Excerpt) -> bool:
    """Two weeks are 14 days, and Bob Ray may well be Robert Ray."""
    amount = read_amount(_spelled(value, sentence, with_unit=True))
    return not any(
        (amount and amount == read_amount(_spelled(own, cited, with_unit=True)))
        or terms(own.text) & terms(value.text)
        for own in own_values
    )


def _narrows(sentence: Excerpt, subject: frozenset[str], known: frozenset[str]) -> bool:
    """Whether a new word stands right beside the subject: the depot's cafe is not the depot."""
    words = [terms(word) for word in re.sub(r"\d[\d,.]* \w+", "0", sentence.sentences[0]).split()]
    pairs = [pair for one, other in pairwise(words) for pair in ((one, other), (other, one))]
    return any(one & subject and other - known - _NO_QUALIFIERS for one, other in pairs)


def _spelled(value: Mention, sentence: Excerpt, *, with_unit: bool) -> str:
    """A number keeps its currency sign."""
    text = sentence.sentences[0]
    amount = next((m for m in _AMOUNT.finditer(text) if m.start() <= value.offset < m.end()), None)
    if value.kind != "number" or not amount:
        return value.text
    unit = re.match(r" ?[^\W\d]+", text[amount.end() :]) if with_unit else None
    return amount[0] + (unit[0] if unit else "")
