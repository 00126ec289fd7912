"""The search before the first step. No model knows a private folder."""

import math
from collections.abc import Generator

from realm_cli.reasoning.events import Event
from realm_cli.reasoning.intent import wants_everything, without_command
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.words import stems

LIKELY = 0.15  # a result's score

_PASSAGES = 5
_ALWAYS_READ = 2
_GATHERED = 24
_GATHERED_GAP = 6.0  # logits below the best passage, within which one may hold an item of a list
# Tokens of evidence.
_BUDGET = 300
_EXPLANATION_BUDGET = 640
_GATHERED_BUDGET = 800  # on top of those


def look(run: Run) -> None:
    """Needs no model, so it can be made while one loads."""
    run.first_look = run.search(run.question, _GATHERED if wants_everything(run.question) else _PASSAGES)


def first_evidence(run: Run) -> Generator[Event, None, list[Excerpt]]:
    budget = _EXPLANATION_BUDGET if run.explains else _BUDGET
    excerpts = run.compress(run.question, _worth_reading(run.first_look[:_PASSAGES], run.explains), budget)
    if wants_everything(run.question):
        excerpts += _gathered(run, [excerpt.result for excerpt in excerpts])
    return (yield from run.deliver(run.question, run.first_look, excerpts))


def _gathered(run: Run, taken: list[Result]) -> list[Excerpt]:
    """Something of every other passage on the subject, since each may hold one item."""
    logits = run.searcher.direct_logits(run.question, run.first_look)
    least = max(logits.values(), default=0.0) - _GATHERED_GAP
    subject = stems(without_command(run.question))
    others = [
        r
        for r, logit in logits.items()
        if logit >= least and subject & stems(r.titled_text) and r not in taken
    ]
    return [
        e for result in others for e in run.compress(run.question, [result], _GATHERED_BUDGET // len(others))
    ]


def _worth_reading(results: list[Result], explains: bool) -> list[Result]:
    """A passage that is probably not needed costs time and misleads; a pause can still fetch it."""
    if explains:  # it takes in whatever is on the subject, and so must not be given anything that is not
        return results[:1] + [
            r for r in results[1:] if r.score >= LIKELY or r.scores.get("rerank", -math.inf) > 0
        ]
    return results[:_ALWAYS_READ] + [result for result in results[_ALWAYS_READ:] if result.score >= LIKELY]
