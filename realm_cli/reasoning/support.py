"""How far the evidence in view backs a claim, and which of it does."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import combinations

from realm_cli.reasoning.prompts import ARROW
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps import Claim
from realm_cli.retrieval.compression import Excerpt, bridge_to
from realm_cli.retrieval.result import sigmoid
from realm_cli.retrieval.words import share_held, stems

_NUMBER = re.compile(r"\d[\d,]*(?:\.\d+)?")
_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905
_NUMBER_WORD = re.compile(rf"\b(?:{'|'.join(_NUMBER_WORDS)})\b", re.IGNORECASE)
_YES_OR_NO = re.compile(r"^\W*(?:yes|no|true|false|both|neither|same)\s*(?:$|[,.;!])", re.IGNORECASE)
_MOSTLY = 0.6
_NEARLY_ALL = 0.8
_AMPLE = 0.8
_RERANKER_SPREAD = 2.0  # its logits are several times too sure to be read as probabilities


@dataclass(frozen=True)
class Backing:
    support: float
    excerpts: tuple[Excerpt, ...] = ()


def terms(text: str) -> frozenset[str]:
    """Stems, with one spelling for each number: "five" is 5, "100,000" is 100000 and "1GB" is 1 GB."""
    text = _NUMBER_WORD.sub(lambda word: str(_NUMBER_WORDS.index(word[0].lower())), text)
    text = re.sub(r"(?<=\d),(?=\d{3}\b)", "", text)
    return stems(re.sub(r"\b(\d+)(?:st|nd|rd|th)?(?=[^\W\d_]|\b)", r"\1 ", text))


def is_derived(statement: str, about: str) -> bool:
    """A yes, a no, or a choice among what was asked: no sentence of the evidence need contain it."""
    return _YES_OR_NO.match(statement) is not None or terms(statement) <= terms(about)


def is_stated(statement: str, about: str, text: str) -> bool:
    """Whether the text holds most of what the statement adds to its question, and every number of that."""
    new, held = terms(statement) - terms(about), terms(text)
    return share_held(new, held) >= _MOSTLY and all(term in held for term in new if term.isdigit())


def is_computed(statement: str, facts: Iterable[str]) -> bool:
    """Whether its one number is the sum, difference, product or ratio of two numbers in the facts."""
    wanted = _numbers(statement)
    pairs = combinations(sorted(number for fact in facts for number in _numbers(fact)), 2)
    results = (
        value for low, high in pairs for value in (low + high, high - low, low * high, low and high / low)
    )
    return len(wanted) == 1 and any(abs(value - wanted[0]) < 0.01 for value in results)


def bearing(run: Run, question: str, texts: list[str]) -> list[float]:
    """How far each text is about the question, from 0 to 1. Holding nearly all its words needs no English."""
    by_reranker = [sigmoid(logit / _RERANKER_SPREAD) for logit in run.searcher.relevance(question, texts)]
    covered = [share_held(terms(question), terms(text)) for text in texts]
    return [max(a, 0.5 if b >= _NEARLY_ALL else 0.0) for a, b in zip(by_reranker, covered, strict=True)]


def find_backing(run: Run, claim: Claim) -> Backing:
    if claim.admits_gap:
        return Backing(0.0)
    if claim.is_paragraph:
        return _backing_of_paragraph(run, claim)
    (answer,) = claim.states
    derived = is_derived(answer, claim.about)
    earlier = [terms(step.text.partition(ARROW)[2]) for step in run.steps if not step.paused]
    if derived and sum(bool(found) and found <= terms(claim.about) for found in earlier) > 1:
        return Backing(1.0)  # it weighs earlier answers against each other, which no search can help with
    holders = [excerpt for excerpt in run.evidence if derived or is_stated(answer, claim.about, excerpt.text)]
    supports = bearing(run, claim.about, [holder.text for holder in holders])
    backings = [Backing(support, (holder,)) for support, holder in zip(supports, holders, strict=True)]
    if max(supports, default=0) < _AMPLE:
        # A passage that a hop reached may bear on the question only after the sentence that led to it.
        in_view = {Excerpt(excerpt.result, (span,)) for excerpt in run.evidence for span in excerpt.spans}
        for holder in holders:
            if (bridge := bridge_to(holder.result)) and bridge in in_view:
                (support,) = bearing(run, claim.about, [f"{bridge.text} {holder.text}"])
                backings.append(Backing(support, (bridge, holder)))
    return max(backings, key=lambda backing: backing.support, default=Backing(0.0))


def _backing_of_paragraph(run: Run, claim: Claim) -> Backing:
    """A paragraph of thought may join several passages, so its names and numbers are looked for in all."""
    wanted = terms(claim.text)
    by_fit = sorted(run.evidence, key=lambda excerpt: -len(terms(excerpt.text) & wanted))
    holders = [
        next((e for e in by_fit if is_stated(name, run.question, e.text)), None) for name in claim.states
    ]
    found = [holder for holder in holders if holder]
    return Backing(len(found) / len(holders), tuple(dict.fromkeys(found)))


def _numbers(text: str) -> list[float]:
    return [float(number.replace(",", "")) for number in _NUMBER.findall(text)]
