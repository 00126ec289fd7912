""" "Summarise contract.pdf": the whole file is read, in parts if it must be."""

from collections.abc import Generator

from realm_cli.errors import RealmError
from realm_cli.models.language import LanguageModel
from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import (
    Reply,
    begin_reply,
    pose,
    require_room,
    room_before_answer,
    write_answer,
)
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.question import Question
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result

LONGEST_FILE = 1_000_000  # characters; hours of reading on a CPU
_PART_TOKENS = 2000  # more at once is slower on a CPU, and its middle gets lost
_NOTE_TOKENS = 128
_SUMMARY_TOKENS = 640  # notes that are longer than this together are condensed


def summarise(
    model: LanguageModel, question: Question, evidence: Evidence, meter: Meter, budget: Budget
) -> Generator[Event, None, Reply]:
    excerpts = _whole_text(evidence)
    pose(model, question.text, [])
    room = require_room(room_before_answer(model, question.text, budget.answer), model)
    most = min(room, int(_PART_TOKENS * model.speed**0.5))
    parts = [excerpts[group] for group in _groups([evidence.size([each]) for each in excerpts], most)]
    replies = []
    for number, part in enumerate(parts, 1):
        delivered = yield from evidence.deliver(question.text, [], part, room)
        pose(model, question.text, delivered[::-1])  # evidence is laid out with the first last
        begin_reply(model, question)
        replies.append(
            (yield from write_answer(model, question, _NOTE_TOKENS if parts[1:] else budget.answer))
        )
        if parts[1:]:
            yield meter.record(
                f"Part {number} of {len(parts)}: {replies[-1].answer}", decision="all of it is read"
            )
    if len(replies) == 1:
        return replies[0]
    notes = [reply.answer for reply in replies]
    while model.count(*notes) > _SUMMARY_TOKENS:
        if len(groups := _groups([model.count(note) + 2 for note in notes], most)) == len(notes):
            break  # no two fit the context together
        condensed = []
        for group in groups:
            request = prompts.defuse("\n\n".join([*notes[group], f"Question: {question.text}"]))
            model.start(model.chat.request(prompts.INSTRUCTIONS, (), request, may_think=True))
            begin_reply(model, question)
            condensed.append((yield from write_answer(model, question, budget.answer)).answer)
        notes = condensed
    return Reply("\n\n".join(filter(None, notes)), is_open=True)


def _whole_text(evidence: Evidence) -> list[Excerpt]:
    """Of the documents, or dated sections, that the question points at."""
    choice, index = evidence.reading.choice, evidence.searcher.index
    assert choice
    stored = [
        each
        for file in sorted(choice.files)
        for each in index.passages_of(file)
        if each.id in choice.passages
    ]
    if (size := sum(len(each.passage.text) for each in stored)) > LONGEST_FILE:
        raise RealmError(
            f"That is {size:,} characters, and a summary reads at most {LONGEST_FILE:,}.",
            "Name one file, or ask about a part of it.",
        )
    return [excerpt for each in stored if (excerpt := Excerpt.whole(Result(each))).spans]


def _groups(sizes: list[int], most: int) -> list[slice]:
    """Runs that are each at most so large."""
    starts, spent = [], most
    for at, size in enumerate(sizes):
        if (spent := spent + size) > most:
            starts.append(at)
            spent = size
    return [slice(start, end) for start, end in zip(starts, [*starts[1:], None], strict=False)]
