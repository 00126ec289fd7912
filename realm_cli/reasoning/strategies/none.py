"""No retrieval: the model answers from memory, with nothing to cite or check."""

from collections.abc import Iterator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import write_answer
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps import is_no_answer


def answer(run: Run) -> Iterator[Event]:
    examples = prompts.direct_examples(with_evidence=False)
    run.model.start(run.model.chat.prompt(prompts.FROM_MEMORY, examples, prompts.request([], run.question)))
    run.require_room()
    guess = write_answer(run)
    yield (
        run.finish("not_found")
        if is_no_answer(guess) and not run.always_answer
        else run.finish("answered", guess)
    )
