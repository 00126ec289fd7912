"""The final read: the model answers the restated question, and the answer is checked before it is given."""

import re
from collections.abc import Iterator, Sequence

from realm_cli.reasoning import prompts
from realm_cli.reasoning.checking.caveats import with_caveats
from realm_cli.reasoning.checking.citations import cite
from realm_cli.reasoning.checking.verdict import check_answer
from realm_cli.reasoning.events import Concluded, Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim, is_no_answer
from realm_cli.reasoning.writing import unseen, write, write_unseen
from realm_cli.text.sentences import sentence_spans

_STOPS = ("Question:", f"\n{prompts.CONCLUSION}", prompts.EVIDENCE_OPENER)
_LOOP = re.compile(r"(?=\W*[^\W\d]{3})(.{4,80}?)\1{3}$", re.DOTALL)  # words, four times running


def final_read(run: Run, claims: Sequence[Claim] = ()) -> Iterator[Event]:
    yield from give_answer(run, write_answer(run), claims)


def give_answer(run: Run, guess: str, claims: Sequence[Claim] = ()) -> Iterator[Event]:
    if not run.searches:  # the strategy chose to answer from memory, so there is nothing to check or cite
        is_declined = is_no_answer(guess) and not run.always_answer
        yield run.finish("not_found") if is_declined else run.finish("answered", guess)
        return
    verdict = check_answer(run, guess, claims)
    yield Concluded(guess, verdict.holds, verdict.reason, signals=verdict.signals, **run.lap())
    if verdict.holds and not run.always_answer:
        verdict = with_caveats(run, verdict, claims)
    if verdict.holds or run.always_answer:
        citations = [cite(sentence.result, *sentence.spans) for sentence in verdict.sentences]
        yield run.finish("answered", verdict.text, citations)
    else:
        yield run.finish("not_found")


def write_answer(run: Run, lead: str | None = None) -> str:
    """The prompt ends with the question; what comes next is the answer."""
    mark = run.model.mark()
    usual = prompts.EXPLAIN if run.explains and run.evidence else prompts.answer_lead(run.explains)
    guess = _write(run, lead or usual)
    if run.always_answer and is_no_answer(guess):
        run.model.rewind(mark)
        guess = _write(run, prompts.BEST_GUESS)
    return guess


def _write(run: Run, lead: str) -> str:
    model, budget = run.model, run.answer_tokens
    model.append(lead)
    if run.explains:
        written = unseen(
            write(model, budget, model.sampling, _STOPS, lambda text, _: bool(_LOOP.search(text)))
        )
        text = _unadorned(
            _LOOP.sub(r"\1", written.text).rstrip(" ,;") if written.stop == "complete" else written.text
        )
        spans = sentence_spans(text)
        return text[: spans[-2][1]] if written.stop == "limit" and len(spans) > 1 else text
    while True:
        written = write_unseen(model, budget, model.sampling, (*_STOPS, "\n"))
        text, budget = _unadorned(written.text), budget - written.tokens - 1
        # Some models put the answer on a line of its own, after an empty one or "The answer is:".
        if (text and not text.endswith(":")) or written.stop != "\n" or budget <= 0:
            return text if text.count(".") > 1 else text.removesuffix(".")
        model.append("\n")


def _unadorned(text: str) -> str:
    text = re.sub(r"\$*\\boxed\{(?:\\text\{)?([^{}]*)\}+\$*", r"\1", text)
    return re.sub(r"\*\*(.+?)\*\*", r"\1", text).strip()
