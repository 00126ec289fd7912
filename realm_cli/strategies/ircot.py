"""IRCoT (Trivedi et al., 2023): search after every step, with that step as the query."""

from collections.abc import Iterator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.strategies.direct import fetch_whole, final_read

_PASSAGES = 2


def answer(run: Run) -> Iterator[Event]:
    stepper = run.guided_steps(run.model)
    stepper.begin([])
    run.require_room()
    stepper.begin((yield from fetch_whole(run, run.text, _PASSAGES)))
    while claim := (yield from stepper.write_step()):
        query = f"{claim.about} {claim.answer}".strip()
        yield run.meter.record(
            claim.text, paused=True, query=query, decision="every step is followed by a search"
        )
        shown = len(run.evidence.excerpts)
        run.model.append(
            prompts.more_evidence((yield from fetch_whole(run, query, _PASSAGES, only_new=True)), shown)
        )
    # The paper's separate reader. Left in the steps' prompt, a model answers from the last passage fetched.
    yield from final_read(run, sorted(run.evidence.excerpts, key=lambda excerpt: -excerpt.result.score))
