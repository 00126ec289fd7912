"""No retrieval: the model answers from memory, with nothing to cite or check."""

from collections.abc import Iterator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import final_read
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run


def answer(run: Run) -> Iterator[Event]:
    examples = prompts.direct_examples(with_evidence=False)
    run.model.start(run.model.chat.prompt(prompts.FROM_MEMORY, examples, prompts.request([], run.question)))
    run.require_room()
    yield from final_read(run)
