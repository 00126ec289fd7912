"""ReaLM-Retrieve (Guo, Wu and Yiu, 2026): reason in steps, and search when a step is uncertain."""

from collections.abc import Iterator
from dataclasses import replace

from realm_cli.reasoning.answer import write_answer
from realm_cli.reasoning.conclusion import best_backed, give_answer
from realm_cli.reasoning.events import Event, Notice
from realm_cli.reasoning.evidence import FIRST_SEARCH, likeliest_files
from realm_cli.reasoning.mentions import list_files
from realm_cli.reasoning.pausing.arithmetic import calculate
from realm_cli.reasoning.pausing.compute import compute
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.summary import summarise


def answer(run: Run) -> Iterator[Event]:
    evidence = run.evidence
    yield from (Notice(note, is_warning=False) for note in evidence.reading.notes)
    results = evidence.search(run.text, FIRST_SEARCH)  # while the model loads
    if results and not run.loading.is_done:
        yield Notice(f"Found {likeliest_files(results)}. Loading the model.", is_warning=False)
    question, model, budget = run.question, run.model, run.budget

    if question.form == "files" and (listed := (yield from list_files(question.term, evidence))):
        yield from give_answer(run, listed)
        return
    if question.form == "summary" and evidence.reading.is_sure:
        yield from give_answer(run, (yield from summarise(model, question, evidence, run.meter, budget)))
        return
    if computed := (yield from compute(question, results, evidence, run.meter)):
        yield from give_answer(run, computed)
        return

    stepper = run.steps()
    stepper.begin([])  # so that the room left for evidence is known
    first_look = evidence.first_look(results, min(budget.first_look, run.require_room()))
    stepper.begin((yield from run.deliver(run.text, results, first_look)))
    pauser = run.pauser(stepper)
    thinks = yield from pauser.weigh_first_look()
    while True:
        while thinks and (claim := (yield from stepper.write_step())):
            thinks = yield from pauser.weigh(claim)
        confidence, before_answer = pauser.gauge.last_word(), model.mark()
        yield from stepper.conclude()
        reply = replace((yield from write_answer(model, question, budget.answer)), confidence=confidence)
        reply = (yield from calculate(question, reply, evidence.excerpts, run.meter)) or reply
        reply, verdict = best_backed(run, reply, pauser.first_sights)
        if model.mark() >= before_answer:
            model.rewind(before_answer)
        elif verdict.fault:  # the model was the checker, in a prompt of its own
            stepper.begin(evidence.excerpts)
        if not verdict.fault or not (thinks := (yield from pauser.try_other_words(reply.text))):
            break
    run.meter.uses["thought"] += stepper.tokens
    yield from give_answer(run, reply, verdict)
