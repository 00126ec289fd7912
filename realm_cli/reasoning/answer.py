"""The final read, and the check that decides between a cited answer and "not found"."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from realm_cli.documents.sentences import sentence_spans
from realm_cli.reasoning import prompts
from realm_cli.reasoning.citations import cite
from realm_cli.reasoning.events import Concluded, Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps import Claim, is_no_answer, repeats
from realm_cli.reasoning.support import find_backing, is_computed, is_derived, is_stated, terms
from realm_cli.reasoning.writing import write_unseen
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.mentions import find_mentions
from realm_cli.retrieval.result import sigmoid
from realm_cli.retrieval.words import share_held

_LEAST_RELEVANCE = 0.1  # of the cited evidence to the question
_COVERED = 0.8  # or the share of the question's words that it holds, which needs no English
_STEP_SUPPORT = 0.5  # for a step's evidence to be cited
_SENTENCE_BACKED = 0.5
_MOST_STEP_CITATIONS = 4


@dataclass(frozen=True)
class _Backed:
    text: str
    sentences: list[Excerpt]  # of one sentence each


def write_answer(run: Run) -> str:
    """The prompt ends with the question; what comes next is the answer."""
    mark = run.model.mark()
    guess = _write(run, prompts.answer_lead(run.explains))
    if run.always_answer and is_no_answer(guess):
        run.model.rewind(mark)
        guess = _write(run, prompts.BEST_GUESS)
    return guess


def final_read(run: Run, claims: Sequence[Claim] = ()) -> Iterator[Event]:
    guess = write_answer(run)
    relevance = None
    backed = (
        None
        if is_no_answer(guess)
        else _back_explanation(run, guess)
        if run.explains
        else _back_fact(run, guess, claims)
    )
    if backed is None:
        holds, reason = (
            False,
            "the model found no answer in the evidence"
            if is_no_answer(guess)
            else "the evidence does not state it",
        )
    else:
        relevance = _relevance(run, backed.sentences)
        holds = relevance >= _LEAST_RELEVANCE
        reason = "the evidence states it" if holds else "its evidence is about something else"
    yield Concluded(guess, holds, reason, relevance, **run.lap())
    if backed and (holds or run.always_answer):
        yield run.finish("answered", backed.text, [cite(s.result, *s.spans) for s in backed.sentences])
    else:
        yield run.finish("answered", guess) if run.always_answer else run.finish("not_found")


def _write(run: Run, lead: str) -> str:
    run.model.append(lead)
    stops = ("Question:", prompts.EVIDENCE_OPENER)
    written = write_unseen(
        run.model, run.answer_tokens, run.model.sampling, stops if run.explains else (*stops, "\n")
    )
    if not written.text.strip() and written.stop == "\n":  # some models put the answer on a line of its own
        written = write_unseen(run.model, run.answer_tokens - written.tokens, run.model.sampling, stops)
    text = re.sub(r"\*\*(.+?)\*\*", r"\1", written.text).strip()
    spans = sentence_spans(text)
    if run.explains:
        return text[: spans[-2][1]] if written.stop == "limit" and len(spans) > 1 else text
    return text if text.count(".") > 1 else text.removesuffix(".")


def _back_fact(run: Run, guess: str, claims: Sequence[Claim]) -> _Backed | None:
    """The sentences behind each step, and the one that states the answer."""
    chain: list[Excerpt] = []
    for claim in claims:
        backing = find_backing(run, claim)
        if backing.excerpt and backing.support >= _STEP_SUPPORT:
            chain.append(_best_sentence([backing.excerpt], " ".join(claim.states), claim.about))
    chain = list(dict.fromkeys(chain))[-_MOST_STEP_CITATIONS:]
    if is_derived(guess, run.question):
        return _Backed(guess, chain or _sentences_about(run, run.question)) if run.evidence else None
    if any(is_stated(guess, run.question, sentence.text) for sentence in chain):
        return _Backed(guess, chain)
    if holders := [excerpt for excerpt in run.evidence if is_stated(guess, run.question, excerpt.text)]:
        context = " ".join(sentence.text for sentence in chain)
        logits = run.searcher.relevance(run.question, [f"{context} {holder.text}" for holder in holders])
        best = holders[logits.index(max(logits))]
        return _Backed(guess, list(dict.fromkeys([*chain, _best_sentence([best], guess, run.question)])))
    facts = [sentence.text for sentence in chain]
    joined = is_stated(guess, run.question, " ".join(facts))
    return _Backed(guess, chain) if joined or (chain and is_computed(guess, [*facts, run.question])) else None


def _back_explanation(run: Run, guess: str) -> _Backed | None:
    """Each sentence gets the number of its source. One that brings a name or number of its own is left out."""
    known = terms(" ".join([run.question, *(excerpt.text for excerpt in run.evidence)]))
    sources: list[Excerpt] = []
    kept: list[str] = []
    text, end_of_last = "", 0
    for start, end in sentence_spans(guess) if run.evidence else ():
        sentence, gap, end_of_last = guess[start:end], guess[end_of_last:start], end
        content = re.sub(r"^\d+[.)]", "", sentence)
        invents = any(not m.doubtful and not terms(m.text) <= known for m in find_mentions(content))
        if (
            invents
            or repeats(sentence, kept)
            or share_held(terms(content) or known, known) < _SENTENCE_BACKED
        ):
            continue
        kept.append(sentence)
        text += gap + sentence
        source = _best_sentence(run.evidence, content, "")
        if share_held(terms(content), terms(source.text)) >= _SENTENCE_BACKED / 2 and not sentence.endswith(
            (":", "```")
        ):
            sources += [source] * (source not in sources)
            text += f" [{sources.index(source) + 1}]"
    return _Backed(text.strip(), sources) if sources else None


def _best_sentence(excerpts: Sequence[Excerpt], statement: str, about: str) -> Excerpt:
    new, asked = terms(statement) - terms(about), terms(about)

    def fit(sentence: Excerpt) -> tuple[int, int]:
        held = terms(sentence.sentences[0])
        return len(new & held), len(asked & held)

    return max((Excerpt(excerpt.result, (span,)) for excerpt in excerpts for span in excerpt.spans), key=fit)


def _sentences_about(run: Run, question: str) -> list[Excerpt]:
    """With no steps to go by, a comparison rests on the two best passages."""
    return [_best_sentence([excerpt], "", question) for excerpt in run.evidence[:2]]


def _relevance(run: Run, sentences: list[Excerpt]) -> float:
    """A model will answer from any passage that has the right kind of word, so the question has the last say."""
    cited = {sentence.result for sentence in sentences}
    texts = [excerpt.text for excerpt in run.evidence if excerpt.result in cited]
    joined = " ".join(texts)
    covered = share_held(terms(run.question), terms(joined))
    by_reranker = sigmoid(max(run.searcher.relevance(run.question, [joined, *texts])))
    return round(max(by_reranker, covered if covered >= _COVERED else 0.0), 3)
