"""IRCoT (Trivedi et al., 2023): search after every step, with that step as the query."""

from collections.abc import Generator, Iterator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import final_read
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.guided_steps import GuidedSteps
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt

_PASSAGES = 2


def answer(run: Run) -> Iterator[Event]:
    stepper = GuidedSteps(run)
    stepper.begin([])
    run.require_room()
    stepper.begin((yield from _fetch_new(run, run.question)))
    claims = []
    while claim := (yield from stepper.write_step()):
        claims.append(claim)
        query = " ".join([claim.about, *claim.states])
        yield run.record(claim.text, paused=True, query=query, decision="every step is followed by a search")
        run.model.append(prompts.evidence_block((yield from _fetch_new(run, query))))
    yield from stepper.conclude()
    yield from final_read(run, claims)


def _fetch_new(run: Run, query: str) -> Generator[Event, None, list[Excerpt]]:
    seen = {excerpt.result.stored.vector_id for excerpt in run.evidence}
    found = run.search(query, len(seen) + _PASSAGES, hops=0)
    results = [result for result in found if result.stored.vector_id not in seen][:_PASSAGES]
    return (yield from run.deliver(query, results, [Excerpt.whole(result) for result in results]))
