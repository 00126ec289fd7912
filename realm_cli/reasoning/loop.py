"""ReaLM-Retrieve (Guo, Wu and Yiu, 2026): reason in steps, and search when a step is uncertain."""

from collections.abc import Iterator

from realm_cli.reasoning.answer import final_read
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.first_look import first_evidence, look
from realm_cli.reasoning.pausing.judge import judge
from realm_cli.reasoning.pausing.pauses import fetch
from realm_cli.reasoning.run import Run, step_kind
from realm_cli.reasoning.steps.claim import Claim, Stepper
from realm_cli.reasoning.steps.free import FreeSteps
from realm_cli.reasoning.steps.guided import GuidedSteps
from realm_cli.reasoning.summary import file_to_summarise, summarise
from realm_cli.text.wording import names_in


def answer(run: Run) -> Iterator[Event]:
    if (file_id := file_to_summarise(run)) is not None:
        return summarise(run, file_id)
    look(run)
    is_free = step_kind(run.model, run.settings) == "free"
    return reason(run, FreeSteps(run) if is_free else GuidedSteps(run))


def reason(run: Run, stepper: Stepper) -> Iterator[Event]:
    stepper.begin([])  # so that the room left for evidence is known
    run.require_room()
    stepper.begin((yield from first_evidence(run)))
    claims: list[Claim] = []
    while True:
        run.prefetcher.prefetch(name for excerpt in run.evidence for name in names_in(excerpt.text))
        if not (claim := (yield from stepper.write_step())):
            break
        if claim.is_empty:
            yield run.record(claim.text, decision="it claims nothing new")
            continue
        search = yield from judge(run, stepper, claim)
        excerpts = (yield from fetch(run, search)) if search else []
        if excerpts:
            stepper.inject(claim, excerpts)
        if claim.is_paragraph or not excerpts:  # a guided step that was rewound no longer stands
            claims.append(claim)
    yield from stepper.conclude()
    yield from final_read(run, claims)
