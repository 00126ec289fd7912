"""ReaLM-Retrieve (Guo, Wu and Yiu, 2026): reason in steps, and search when a step is uncertain."""

from collections.abc import Generator, Iterator

from realm_cli.reasoning.conclusion import check_reply, give_answer, is_given_up
from realm_cli.reasoning.events import Event, Notice
from realm_cli.reasoning.pausing.pauser import Pauser
from realm_cli.reasoning.protocol import Reply
from realm_cli.reasoning.requests.searching import FIRST_SEARCH, preview
from realm_cli.reasoning.requests.serving import Desk
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.speaker import Speaker


def answer(run: Run) -> Iterator[Event]:
    yield from (Notice(note, is_warning=False) for note in run.evidence.reading.notes)
    results = run.evidence.search(run.text, FIRST_SEARCH)  # while the model loads
    if results:
        yield preview(run, results[0])
    speaker = run.speaker()
    desk = Desk(run, speaker)
    speaker.begin((yield from desk.first_look(results)))
    yield from converse(run, speaker, Pauser(run, speaker, desk))


def converse(run: Run, speaker: Speaker, pauser: Pauser | None = None) -> Iterator[Event]:
    """From a prompt that holds the question to the checked answer. What is doubted goes back once."""
    reply = yield from think_and_reply(run, speaker, pauser)
    verdict = check_reply(run, speaker, reply)
    is_in_doubt = verdict.doubts and not is_given_up(run, pauser.confidence if pauser else None)
    if is_in_doubt and speaker.take_back(verdict):
        decision = f"it is asked to back or mend: {' '.join(map(str, verdict.doubts))}"
        yield run.meter.record(reply.text, decision=decision, is_draft=True)
        second = yield from think_and_reply(run, speaker, pauser)
        if second.text or second.is_not_found or second.quotes:
            reply = second.in_place_of(reply)
            verdict = check_reply(run, speaker, reply).after(verdict)
    yield from give_answer(run, reply, verdict, pauser.confidence_in(verdict.exhibits) if pauser else None)


def think_and_reply(run: Run, speaker: Speaker, pauser: Pauser | None) -> Generator[Event, None, Reply]:
    while True:
        while step := (yield from speaker.write_step()):
            if pauser:
                yield from pauser.weigh(step)
            else:
                yield run.meter.record(step.text)
        reply = yield from speaker.write_reply()
        if not pauser or not (yield from pauser.pauses_at(reply)):
            return reply
