"""The support check: whether the evidence backs an answer, and which sentences to cite for it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from realm_cli.reasoning.checking.explanation import cite_explanation
from realm_cli.reasoning.checking.support import Backing, bearing, best_sentence, find_backing, leading_to
from realm_cli.reasoning.checking.totals import addends
from realm_cli.reasoning.intent import wants_everything
from realm_cli.reasoning.pausing.coverage import coverage, unseen_signals
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim, is_no_answer
from realm_cli.retrieval.compression import Excerpt, bridge_to
from realm_cli.text.wording import is_computed, is_derived, is_stated, is_yes_or_no, names_in, terms

_LEAST_RELEVANCE = 0.25  # of the cited evidence to the question
_UNRELATED = 0.1  # below this, whatever a fit says
_AMPLE_RELEVANCE = 0.5
_LEAST_SUPPORT = 0.15  # of the answer by the passage that states it
_STEP_SUPPORT = 0.5  # for a step's evidence to be cited
_MOST_STEP_CITATIONS = 4
_DESCRIPTION = 9  # words


@dataclass(frozen=True)
class Verdict:
    text: str
    reason: str
    holds: bool = False
    sentences: Sequence[Excerpt] = ()  # of one sentence each
    signals: dict[str, float] = field(default_factory=dict)


def check_answer(run: Run, guess: str, claims: Sequence[Claim]) -> Verdict:
    if is_no_answer(guess) or not run.evidence:
        return Verdict(guess, "the model found no answer in the evidence")
    text, sentences = (
        cite_explanation(run.question, run.evidence, guess)
        if run.explains
        else (guess, _cite_fact(run, guess, claims))
    )
    if not sentences and len(guess.split()) >= _DESCRIPTION:  # as given to "what is X?"
        text, sentences = cite_explanation(run.question, run.evidence, guess)
    if not sentences:
        return Verdict(guess, "the evidence does not state it")
    # A model will answer from any passage that has the right kind of word, so the question has the last say.
    relevance = _relevance(run, sentences)
    if relevance < _AMPLE_RELEVANCE and not run.explains:  # the model may have made a hop without saying so
        longer = [_unique([lead, *sentences]) for lead in _missing_hops(run, sentences)]
        options = [(relevance, sentences), *((_relevance(run, chain), chain) for chain in longer)]
        relevance, sentences = max(options, key=lambda option: option[0])
    signals = {"relevance": relevance} | _fit_to_question(run, sentences)
    # What was fitted is short answers; an explanation is checked sentence by sentence.
    fitted = None if run.explains else run.fitted
    holds = relevance >= (_UNRELATED if fitted else _LEAST_RELEVANCE)
    holds = holds and (not fitted or fitted.answerable.logit(signals) >= 0)
    reason = "the evidence states it" if holds else "its evidence is about something else"
    return Verdict(text, reason, holds, sentences, signals)


def _fit_to_question(run: Run, sentences: list[Excerpt]) -> dict[str, float]:
    """A question that the folder cannot answer has a word or two that the nearest passages lack."""
    signals = {
        "quotes_cover": coverage(run, [sentence.text for sentence in sentences]),
        "passages_cover": coverage(run, [sentence.result.titled_text for sentence in sentences]),
        **unseen_signals(run),
        "passage_score": max(sentence.result.score for sentence in sentences),
    }
    return {name: round(value, 3) for name, value in signals.items()}


def _relevance(run: Run, sentences: list[Excerpt]) -> float:
    cited = {sentence.result.stored.id for sentence in sentences}
    texts = list(dict.fromkeys(excerpt.text for excerpt in run.evidence if excerpt.result.stored.id in cited))
    together = " ".join(sentence.text for sentence in sentences)
    return round(max(bearing(run, run.question, list({together, " ".join(texts), *texts}))), 3)


def _missing_hops(run: Run, sentences: list[Excerpt]) -> list[Excerpt]:
    """Sentences in view that lead to the first one cited, and hold a part of the question that none does."""
    leads = leading_to(run, sentences[0])
    bridge = bridge_to(sentences[0].result)
    if bridge and any(e.result is bridge.result and bridge.spans[0] in e.spans for e in run.evidence):
        leads.append(bridge)
    missing = terms(run.question) - terms(" ".join(sentence.text for sentence in sentences))
    return [lead for lead in leads if terms(lead.text) & missing]


def _cite_fact(run: Run, guess: str, claims: Sequence[Claim]) -> list[Excerpt]:
    """The sentences behind each step, and those that state the answer and lead to it."""
    # A paragraph that names a gap has often stated the hop before it.
    backings = {claim: find_backing(run, replace(claim, admits_gap=False)) for claim in claims}
    backed = [claim for claim in claims if backings[claim].support >= _STEP_SUPPORT]
    chain = _unique(
        [s for claim in backed[-_MOST_STEP_CITATIONS:] for s in _sentences_of(claim, backings[claim])]
    )
    if is_derived(guess, run.question):
        return _cite_derived(run, guess, chain)
    facts = [sentence.text for sentence in chain]
    if is_stated(guess, run.question, " ".join(facts)):
        return chain
    # The answer is judged as a reply to the question, and to any step that arrived at it.
    abouts = [claim.about for claim in claims if is_stated(guess, run.question, claim.text)]
    replies = [
        Claim(guess, about, (guess,)) for about in [run.question, *abouts] if not is_derived(guess, about)
    ]
    reply, backing = max(((r, find_backing(run, r)) for r in replies), key=lambda pair: pair[1].support)
    if backing.support >= _LEAST_SUPPORT:
        return _unique(chain + _sentences_of(reply, backing))
    if wants_everything(run.question) and (summed := addends(guess, run.evidence)):
        return summed
    return chain if is_computed(guess, run.question, facts) else []


def _cite_derived(run: Run, guess: str, chain: list[Excerpt]) -> list[Excerpt]:
    """No sentence states a yes or a choice, but the evidence must at least know all that is named."""
    known = " ".join(excerpt.text for excerpt in run.evidence)
    names = [*(names_in(run.question) if is_yes_or_no(guess) else ()), *names_in(guess)]
    if not all(terms(name) & terms(known) or not terms(name) for name in names):
        return []
    sentences = [best_sentence([excerpt], "", run.question) for excerpt in run.evidence[:2]]
    return chain or [sentence for sentence in sentences if terms(sentence.text) & terms(run.question)]


def _sentences_of(claim: Claim, backing: Backing) -> list[Excerpt]:
    about = "" if claim.is_paragraph else claim.about
    return [best_sentence([excerpt], " ".join(claim.states), about) for excerpt in backing.excerpts]


def _unique(sentences: list[Excerpt]) -> list[Excerpt]:
    """Two searches may have brought the same sentence."""
    return list({(sentence.result.stored.id, sentence.spans): sentence for sentence in sentences}.values())
