"""The search before the first step. No model knows a private folder."""

from collections.abc import Generator

from realm_cli.reasoning.events import Event
from realm_cli.reasoning.intent import wants_everything, without_command
from realm_cli.reasoning.pausing.coverage import coverage
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Hop, Result
from realm_cli.text.words import stems

LIKELY = 0.15  # a result's score

_PASSAGES = 5
_ALWAYS_READ = 2
_MOST = 0.6  # of a question's words, weighted by rarity
_GATHERED = 24
_GATHERED_GAP = 6.0  # logits below the best passage, within which one may hold an item of a list
# Tokens of evidence.
_BUDGET = 300
_EXPLANATION_BUDGET = 1000
_GATHERED_BUDGET = 800  # on top of those


def look(run: Run) -> None:
    """Needs no model, so it can be made while one loads."""
    run.first_look = run.search(run.question, _GATHERED if wants_everything(run.question) else _PASSAGES)


def first_evidence(run: Run) -> Generator[Event, None, list[Excerpt]]:
    results = run.first_look[:_PASSAGES]
    if run.explains:
        excerpts = _unbroken(run, results)
    elif _stands_alone(run, results):
        run.is_one_hop = True
        excerpts = run.compress(run.question, results[:1], _BUDGET)
    else:  # a passage that is probably not needed costs time and misleads; a pause can still fetch it
        likely = [result for result in results[_ALWAYS_READ:] if result.score >= LIKELY]
        excerpts = run.compress(run.question, results[:_ALWAYS_READ] + likely, _BUDGET)
    if wants_everything(run.question):
        excerpts += _gathered(run, [excerpt.result for excerpt in excerpts])
    return (yield from run.deliver(run.question, run.first_look, excerpts))


def _stands_alone(run: Run, results: list[Result]) -> bool:
    """One passage is likely, and a sentence of it holds most of the question. A second would distract."""
    if not results or wants_everything(run.question) or any(r.score >= LIKELY for r in results[1:]):
        return False
    return any(coverage(run, [sentence.text]) >= _MOST for sentence in Excerpt.whole(results[0]).split())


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


def _unbroken(run: Run, results: list[Result]) -> list[Excerpt]:
    """Whole passages, and the one after the best: a procedure or an argument does not survive cutting."""
    logits = run.searcher.direct_logits(run.question, results)
    # An explanation takes in whatever is on the subject, and so must not be given anything that is not.
    others = [result for result in results[1:] if result.score >= LIKELY or logits[result] > 0]
    chosen = results[:1]
    if chosen and (sequel := _sequel(run, results[0])):
        chosen.append(sequel)
        others = [result for result in others if result.stored.id != sequel.stored.id]
    excerpts: list[Excerpt] = []
    budget = _EXPLANATION_BUDGET
    for excerpt in map(Excerpt.whole, chosen + others):
        if (budget := budget - run.model.count(excerpt.text)) >= 0 or not excerpts:
            excerpts.append(excerpt)
    return excerpts


def _sequel(run: Run, result: Result) -> Result | None:
    """The next passage under the same heading."""
    stored = result.stored
    following = run.searcher.index.passages_of(stored.file_id)[stored.ordinal + 1 :][:1]
    if not following or following[0].passage.heading != stored.passage.heading:
        return None
    return Result(following[0], result.score, hop=Hop(result, "next", offset=len(result.text) - 1))
