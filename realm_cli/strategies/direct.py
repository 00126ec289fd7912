"""Reading without steps: whole passages, then the question. The strategies other than realm build on it."""

from collections.abc import Generator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt

PASSAGES = 5


def pose(run: Run, excerpts: list[Excerpt]) -> None:
    """Start the prompt anew with this evidence, best first, and the question."""
    examples = prompts.direct_examples(with_evidence=True)
    run.model.start(run.model.chat.prompt(prompts.DIRECT, examples, prompts.request(excerpts, run.question)))
    if not excerpts:
        run.require_room()


def fetch_whole(
    run: Run, query: str, count: int, *, only_new: bool = False
) -> Generator[Event, None, list[Excerpt]]:
    """The best passages found without hops."""
    seen = {excerpt.result.stored.vector_id for excerpt in run.evidence if only_new}
    found = run.search(query, len(seen) + count, hops=0)
    results = [result for result in found if result.stored.vector_id not in seen][:count]
    return (yield from run.deliver(query, results, [Excerpt.whole(result) for result in results]))
