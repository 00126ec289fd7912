"""Retrieve once: five whole passages for the question, then the answer."""

from collections.abc import Iterator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import final_read
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt

_PASSAGES = 5


def answer(run: Run) -> Iterator[Event]:
    _begin(run, [])
    run.require_room()
    results = run.search(run.question, _PASSAGES, hops=0)
    _begin(
        run, (yield from run.deliver(run.question, results, [Excerpt.whole(result) for result in results]))
    )
    yield from final_read(run)


def _begin(run: Run, excerpts: list[Excerpt]) -> None:
    examples = prompts.direct_examples(with_evidence=True)
    run.model.start(run.model.chat.prompt(prompts.DIRECT, examples, prompts.request(excerpts, run.question)))
