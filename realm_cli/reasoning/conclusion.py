"""From a written reply to the answer that is given: checked and cited, or "not found"."""

import shlex
from collections.abc import Iterator, Sequence
from typing import Any

from realm_cli.config import DEFAULT_CHECKER
from realm_cli.errors import ModelError
from realm_cli.reasoning import prompts
from realm_cli.reasoning.checking.citations import cite
from realm_cli.reasoning.checking.entailment import chance_by, chance_by_words, covering
from realm_cli.reasoning.checking.exact import lacking_figure
from realm_cli.reasoning.checking.support import Grounds, found_in
from realm_cli.reasoning.checking.verdict import Doubt, Verdict, check
from realm_cli.reasoning.events import Answer, Concluded, Conflict, Event, Status
from realm_cli.reasoning.protocol import Reply, split_answer, without_marks
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.speaker import Speaker
from realm_cli.reasoning.writing import share_of_yes
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.wording import may_be_english, without_yes_or_no, yes_or_no

_CLOSEST_SHOWN = 3
_CONTRARY = 0.8  # the share of samples that must read the reasons the other way
_CUT_SHORT = "The answer was cut short at its limit. `--effort thorough` allows a longer one."
_WITHDRAWN = "What the evidence does not back was withdrawn, so this may be incomplete."
_PARTIAL = "This rests on the passages that were found, so it may be partial."


def check_reply(run: Run, speaker: Speaker, reply: Reply) -> Verdict:
    evidence, checker = run.evidence, run.load_checker()
    if not evidence.searches:  # the strategy answers from memory, so there is nothing to check or cite
        return Verdict(without_marks(reply.text))

    def judge(premise: str, claim: str) -> float:
        """The checker where it can read the language, since it measures better; else the model itself."""
        if checker and (
            checker.name != DEFAULT_CHECKER or (may_be_english(premise) and may_be_english(claim))
        ):
            if run.profile.cannot_point:
                return chance_by_words(checker, premise, claim, run.text)
            return chance_by(checker, premise, claim)
        return share_of_yes(run.model, speaker.aside(prompts.JUDGE.format(premise=premise, claim=claim))) or 0

    found = [
        (found_in(q.words, evidence.numbered(q.numbers) + evidence.exhibits), q.words) for q in reply.quotes
    ]
    quotes = [(exhibit, words) for exhibit, words in found if exhibit]
    return check(reply, Grounds(run.text, evidence.exhibits, judge, quotes), evidence.numbered)


def is_given_up(run: Run, confidence: float | None) -> bool:
    """Only a profile or `realm tune` draws such a line: an unknown model is not overruled."""
    if confidence is None:
        return False
    return (
        confidence < run.profile.least_confidence
        or run.fit.answerable.chance({"confidence": confidence}) < 0.5
    )


def give_answer(run: Run, reply: Reply, verdict: Verdict, confidence: float | None = None) -> Iterator[Event]:
    if not (reply.text or reply.is_not_found or run.always_answer or is_given_up(run, confidence)):
        fault = "kept asking for more, and gave no answer" if reply.requests else "gave an empty reply"
        raise ModelError(f"The model {fault}.", "Ask again with `--effort thorough`, or with another model.")
    if not run.evidence.searches:
        answer, detail = split_answer(verdict.text)
        yield finish(run, "answered" if answer or run.always_answer else "not_found", answer, detail=detail)
        return
    signals = {} if confidence is None else {"confidence": round(confidence, 3)}
    fault = verdict.fault or _doubt_of_the_whole(run, verdict, confidence)
    draft, withdrawn = without_marks(reply.text), [doubt.sentence for doubt in verdict.doubts]
    reason, causes = fault or "the evidence backs it", list(map(str, verdict.doubts))
    yield Concluded(draft, not fault, reason, signals=signals, withdrawn=causes, **run.meter.lap())
    if fault and not run.always_answer:
        yield finish(run, "not_found", guess=draft, withdrawn=withdrawn)
    elif fault:
        answer, detail = split_answer(draft)
        yield finish(run, "answered", answer, detail=detail, withdrawn=withdrawn)
    else:
        yield _backed_answer(run, reply, verdict)


def finish(
    run: Run, status: Status, answer: str = "", sources: Sequence[Excerpt] = (), **more: Any
) -> Answer:
    evidence = run.evidence
    closest = [Excerpt.whole(each.result) for each in evidence.excerpts[:_CLOSEST_SHOWN]]
    return Answer(
        status,
        answer,
        citations=[cite(excerpt.result, *excerpt.spans) for excerpt in sources],
        closest=[cite(each.result, *each.spans) for each in closest if status == "not_found"],
        steps=run.meter.steps,
        sources=list(dict.fromkeys(excerpt.result.relative for excerpt in evidence.excerpts)),
        retrievals=evidence.retrievals,
        searches=evidence.searches,
        model=run.loading.name,
        prefetch_hit_rate=evidence.prefetcher.hit_rate,
        **run.meter.total(),
        **more,
    )


def _doubt_of_the_whole(run: Run, verdict: Verdict, confidence: float | None) -> str:
    if is_given_up(run, confidence):
        return "the model says that the evidence does not answer the question"
    if (run.profile.has_scaffold or run.profile.states_first) and _has_lost_a_figure(run, verdict):
        return "a figure that may be the very answer is not backed"
    said = yes_or_no(verdict.text)
    if said is None or run.profile.has_scaffold:
        return ""
    # In a prompt of its own: a model that can see its yes or no only gives it again.
    reasons = without_marks(without_yes_or_no(verdict.text))
    prompt = run.model.chat.prompt(prompts.BY_THE_REASON, (), prompts.request(f"{reasons}\n\n", run.text))
    run.model.start(prompt[:-1])
    share = share_of_yes(run.model, prompt[-1:])
    if share is None or abs(share - said) < _CONTRARY:
        return ""
    verdict.doubts.append(Doubt(split_answer(verdict.text)[0], "its own reasons say the opposite"))
    return "its reasons do not bear out its yes or no"


def _has_lost_a_figure(run: Run, verdict: Verdict) -> bool:
    """With no direct answer, and no word from the model, "It is $2 a mile" would pass for the total."""
    in_view = run.evidence.known
    has_direct_answer = bool(split_answer(verdict.text)[1])
    return not has_direct_answer and any(lacking_figure(doubt.sentence, in_view) for doubt in verdict.doubts)


def _backed_answer(run: Run, reply: Reply, verdict: Verdict) -> Answer:
    answer, detail = split_answer(verdict.text)
    results = [exhibit for exhibit in verdict.exhibits if exhibit.computation]
    doubts = list(dict.fromkeys(doubt for result in results for doubt in result.doubts))
    conflicts = _conflicts(run, reply)
    caveats = [*doubts, *(_disagreement(verdict.sources[0], conflict) for conflict in conflicts)]
    if reply.is_cut_short:
        caveats.append(_CUT_SHORT)
    if verdict.doubts:
        caveats.append(_WITHDRAWN)
    if reply.is_partial:
        paths = (word for path in run.scope.paths for word in ("--path", path))
        command = shlex.join(["realm", "ask", "--each", run.text, *paths])
        has_its_files = run.evidence.reading.is_sure or run.scope.file_id
        caveats.append(_PARTIAL if has_its_files else f"{_PARTIAL} To ask every file: {command}")
    return finish(
        run,
        "answered",
        f"{answer} (not certain: {' '.join(doubts)})" if doubts else answer,
        verdict.sources,
        detail=detail,
        caveats=caveats,
        computation=results[-1].computation if results else None,
        withdrawn=[doubt.sentence for doubt in verdict.doubts],
        conflicts=conflicts,
    )


def _conflicts(run: Run, reply: Reply) -> list[Conflict]:
    """Only those whose words are really there."""
    conflicts = []
    for numbers, words in reply.conflicts:
        if exhibit := found_in(words, run.evidence.numbered(numbers)):
            for source in covering(words, exhibit.sentences)[:1]:
                conflicts.append(Conflict(source.result.path, _date_of(source), source.sentences[0]))
    return conflicts


def _disagreement(source: Excerpt, other: Conflict) -> str:
    ours = f"{source.result.path.name} ({_date_of(source) or 'undated'})"
    return (
        f"This goes by {ours}. {other.path.name} ({other.date or 'undated'}) says otherwise: “{other.quote}”"
    )


def _date_of(source: Excerpt) -> str | None:
    result = source.result
    return result.stated_date or (result.date.isoformat() if result.date else None)
