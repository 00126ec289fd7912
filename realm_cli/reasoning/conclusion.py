"""From a written reply to the answer that is given: checked and cited, or "not found"."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from realm_cli.reasoning.answer import Reply
from realm_cli.reasoning.checking.citations import cite
from realm_cli.reasoning.checking.judges import judge_by
from realm_cli.reasoning.checking.verdict import Verdict, check
from realm_cli.reasoning.events import Answer, Concluded, Event, Status
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.wording import is_no_answer

_CLOSEST_SHOWN = 3
_CUT_SHORT = "The answer was cut short at its limit. `--effort thorough` allows a longer one."
_WITHDRAWN = "What the evidence does not back was withdrawn, so this may be incomplete."
_PARTIAL = "This rests on the passages that were found, so it may be partial."


def check_reply(run: Run, reply: Reply) -> Verdict:
    if reply.sources is not None:
        fault = "" if reply.sources else "no query over the table gave a sure result"
        return Verdict(reply.answer, reply.detail, list(reply.sources), fault=fault, support=1.0)
    verdict = check(reply, run.question, run.evidence.excerpts, judge_by(run.checker, run.model))
    if not verdict.fault and run.fit.answerable.chance(_signals(reply, verdict)) < 0.5:
        verdict.fault = "the model says that the passages do not answer the question"
    return verdict


def best_backed(run: Run, reply: Reply, first_sights: Sequence[str]) -> tuple[Reply, Verdict]:
    """After a thought, a model embroiders. If the check takes most of that, its plain reading may serve."""
    verdict = check_reply(run, reply)
    is_mostly_kept = not verdict.fault and verdict.lost <= len(verdict.answer + verdict.detail)
    if is_mostly_kept or run.question.form == "yes-no":  # a yes or no stands only on its own reason
        return reply, verdict
    for text in dict.fromkeys(reversed(first_sights)):
        plain = (
            replace(reply, answer=text, is_cut_short=False) if reply.is_open else replace(reply, detail=text)
        )
        if not (second := check_reply(run, plain)).fault and not second.lost:
            return plain, replace(second, withdrawn=verdict.withdrawn)
    return reply, verdict


def give_answer(run: Run, reply: Reply, verdict: Verdict | None = None) -> Iterator[Event]:
    run.meter.uses["answer"] += run.model.count(reply.text) if reply.sources is None else 0
    guess = "" if is_no_answer(reply.detail or reply.answer) else reply.text
    if not run.evidence.searches:  # the strategy answered from memory, so there is nothing to check or cite
        is_declined = not guess and not run.always_answer
        yield (
            finish(run, "not_found")
            if is_declined
            else finish(run, "answered", reply.answer, detail=reply.detail)
        )
        return
    verdict = verdict or check_reply(run, reply)
    reason, signals = verdict.fault or "the evidence backs it", _signals(reply, verdict)
    yield Concluded(
        reply.text, not verdict.fault, reason, signals=signals, withdrawn=verdict.withdrawn, **run.meter.lap()
    )
    if verdict.fault and not run.always_answer:
        yield finish(run, "not_found", guess=guess)
    elif verdict.fault:
        yield finish(run, "answered", reply.answer, detail=reply.detail)
    else:
        more = {
            "detail": verdict.detail,
            "caveats": _caveats(run, reply, verdict),
            "computation": reply.computation,
        }
        yield finish(run, "answered", verdict.answer, verdict.sources, **more)


def finish(
    run: Run, status: Status, answer: str = "", sources: Sequence[Excerpt] = (), **more: Any
) -> Answer:
    evidence, spent = run.evidence, run.meter.total()
    closest = evidence.excerpts[:_CLOSEST_SHOWN] if status == "not_found" else []
    return Answer(
        status,
        answer,
        citations=[cite(excerpt.result, *excerpt.spans) for excerpt in sources],
        closest=[cite(excerpt.result, *excerpt.spans) for excerpt in closest],
        steps=run.meter.steps,
        sources=list(dict.fromkeys(excerpt.result.relative for excerpt in evidence.excerpts)),
        retrievals=evidence.retrievals,
        searches=evidence.searches,
        model=run.loading.name,
        prefetch_hit_rate=evidence.prefetcher.hit_rate,
        **spent,
        **more,
    )


def _signals(reply: Reply, verdict: Verdict) -> dict[str, float]:
    signals = {"confidence": reply.confidence, "support": verdict.support}
    return {name: round(value, 3) for name, value in signals.items() if value is not None}


def _caveats(run: Run, reply: Reply, verdict: Verdict) -> list[str]:
    caveats, evidence = [*reply.caveats, *[_CUT_SHORT] * reply.is_cut_short], run.evidence
    caveats += [_WITHDRAWN] * bool(reply.is_open and verdict.lost)
    if not run.question.needs_everything or reply.sources is not None:
        return caveats
    if not evidence.reading.is_sure:
        paths = (word for path in evidence.scope.paths for word in ("--path", path))
        command = shlex.join(["realm", "ask", "--each", run.text, *paths])
        return [*caveats, f"{_PARTIAL} To ask every file: {command}"]
    has_rows = any(excerpt.result.stored.passage.rows for excerpt in evidence.excerpts)
    return caveats + [_PARTIAL] * has_rows
