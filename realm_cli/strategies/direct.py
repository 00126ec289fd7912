"""Reading without steps: whole passages, then the question. The strategies other than realm build on it."""

from collections.abc import Generator, Iterator

from realm_cli.reasoning import answer
from realm_cli.reasoning.conclusion import give_answer
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt

PASSAGES = 5


def pose(run: Run, excerpts: list[Excerpt], instructions: str = "") -> None:
    """Start the prompt anew with this evidence, best first, and the question."""
    answer.pose(run.model, run.question.text, excerpts, instructions)
    if not excerpts:
        run.require_room()


def write_reply(run: Run) -> Generator[Event, None, answer.Reply]:
    """To the question as it was posed."""
    answer.begin_reply(run.model, run.question)
    return (yield from answer.write_answer(run.model, run.question, run.budget.answer))


def final_read(run: Run, excerpts: list[Excerpt], instructions: str = "") -> Iterator[Event]:
    pose(run, excerpts, instructions)
    yield from give_answer(run, (yield from write_reply(run)))


def fetch_whole(
    run: Run, query: str, count: int, *, only_new: bool = False
) -> Generator[Event, None, list[Excerpt]]:
    """The best passages found without hops."""
    seen = {excerpt.result.stored.vector_id for excerpt in run.evidence.excerpts if only_new}
    found = run.evidence.search(query, len(seen) + count, hops=0)
    results = [result for result in found if result.stored.vector_id not in seen][:count]
    return (yield from run.deliver(query, results, [Excerpt.whole(result) for result in results]))
