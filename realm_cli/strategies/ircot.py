"""IRCoT (Trivedi et al., 2023): search after every step, with that step as the query."""

from collections.abc import Iterator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import final_read
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.guided import GuidedSteps
from realm_cli.strategies.direct import fetch_whole, pose

_PASSAGES = 2


def answer(run: Run) -> Iterator[Event]:
    stepper = GuidedSteps(run)
    stepper.begin([])
    run.require_room()
    stepper.begin((yield from fetch_whole(run, run.question, _PASSAGES)))
    claims = []
    while claim := (yield from stepper.write_step()):
        claims.append(claim)
        query = " ".join([claim.about, *claim.states])
        yield run.record(claim.text, paused=True, query=query, decision="every step is followed by a search")
        run.model.append(
            prompts.evidence_block((yield from fetch_whole(run, query, _PASSAGES, only_new=True)))
        )
    # The paper's separate reader. Left in the steps' prompt, a model answers from the last passage fetched.
    pose(run, sorted(run.evidence, key=lambda excerpt: -excerpt.result.score))
    yield from final_read(run, claims)
