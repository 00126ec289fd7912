"""How far the evidence in view backs a claim, and which of it does."""

from collections.abc import Sequence
from dataclasses import dataclass

from realm_cli.learned.scorer import sigmoid
from realm_cli.reasoning.intent import without_command
from realm_cli.reasoning.prompts import ARROW
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.wording import is_derived, is_stated, names_in, terms
from realm_cli.text.words import share_held

_NEARLY_ALL = 0.8
_AMPLE = 0.8
_LINKING_WORDS = 2
_MOST_LEADS = 3
_RERANKER_SPREAD = 2.0  # its logits are several times too sure to be read as probabilities


@dataclass(frozen=True)
class Backing:
    support: float
    excerpts: tuple[Excerpt, ...] = ()


def bearing(run: Run, question: str, texts: list[str]) -> list[float]:
    """How far each text is about the question, from 0 to 1. Holding nearly all its words needs no English."""
    by_reranker = [sigmoid(logit / _RERANKER_SPREAD) for logit in run.searcher.relevance(question, texts)]
    covered = [share_held(terms(without_command(question)), terms(text)) for text in texts]
    return [max(a, 0.5 if b >= _NEARLY_ALL else 0.0) for a, b in zip(by_reranker, covered, strict=True)]


def best_sentence(excerpts: Sequence[Excerpt], statement: str, about: str) -> Excerpt:
    new, asked = terms(statement) - terms(about), terms(about)

    def fit(sentence: Excerpt) -> tuple[int, int]:
        held = terms(sentence.sentences[0])
        return len(new & held), len(asked & held)

    return max((sentence for excerpt in excerpts for sentence in excerpt.split()), key=fit)


def leading_to(run: Run, sentence: Excerpt) -> list[Excerpt]:
    """Sentences of other passages in view that share with this one a name, or words, not in the question."""
    asked = terms(run.question)
    own = terms(sentence.text) - asked
    names = [terms(name) - asked for name in names_in(sentence.text)]
    leads = []
    others = [excerpt for excerpt in run.evidence if excerpt.result.stored.id != sentence.result.stored.id]
    for other in (other for excerpt in others for other in excerpt.split()):
        shared = own & terms(other.text)
        if len(shared) >= _LINKING_WORDS or any(name and name <= shared for name in names):
            leads.append(other)
    return sorted(leads, key=lambda lead: -len(terms(lead.text) & asked))[:_MOST_LEADS]


def find_backing(run: Run, claim: Claim) -> Backing:
    if claim.admits_gap or not claim.states:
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
        # A second hop bears on the question only after the sentence that leads to it.
        pairs = [
            (lead, h) for h in holders for lead in leading_to(run, best_sentence([h], answer, claim.about))
        ]
        supports = bearing(run, claim.about, [f"{lead.text} {holder.text}" for lead, holder in pairs])
        backings += [Backing(support, pair) for support, pair in zip(supports, pairs, strict=True)]
    return max(backings, key=lambda backing: backing.support, default=Backing(0.0))


def _backing_of_paragraph(run: Run, claim: Claim) -> Backing:
    """A paragraph of thought may join several passages, so its names and numbers are looked for in all."""
    wanted = terms(claim.text)
    by_fit = sorted(run.evidence, key=lambda excerpt: -len(terms(excerpt.text) & wanted))
    holders = [
        next((e for e in by_fit if is_stated(name, run.question, e.text)), None) for name in claim.states
    ]
    found = [holder for holder in holders if holder]
    # Squared, since a step with one name from the evidence and one made up is not half right.
    return Backing((len(found) / len(holders)) ** 2, tuple(dict.fromkeys(found)))
