"""A draft: guided steps with no pause, and an answer. A strategy may write several before it gives one."""

from collections.abc import Generator
from dataclasses import dataclass

from realm_cli.models.language import LanguageModel
from realm_cli.reasoning.answer import Reply, write_answer
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim
from realm_cli.reasoning.writing import unseen
from realm_cli.retrieval.compression import Excerpt

ROUND_PASSAGES = 3  # for each round of a strategy that reads several times


@dataclass(frozen=True)
class Draft:
    claims: list[Claim]
    reply: Reply
    mark: int  # where it begins in the prompt

    @property
    def text(self) -> str:
        return " ".join([*(f"{claim.text};" for claim in self.claims), f"Answer: {self.reply.answer}"])

    @property
    def findings(self) -> str:
        """What it says beyond the question, to search with."""
        return " ".join(dict.fromkeys([*(c.answer for c in self.claims if c.answer), self.reply.answer]))


def write_draft(
    run: Run, excerpts: list[Excerpt], drafter: LanguageModel | None = None
) -> Generator[Event, None, Draft]:
    model = drafter or run.model
    stepper = run.guided_steps(model)
    stepper.begin(excerpts)
    mark, claims = model.mark(), []
    while claim := unseen(stepper.write_step()):
        claims.append(claim)
    yield from stepper.conclude()
    return Draft(claims, unseen(write_answer(model, run.question, run.budget.answer)), mark)


def clear_draft(run: Run) -> None:
    """So that the room for new evidence is not taken up by the last draft's."""
    run.guided_steps(run.model).begin([])
    run.require_room()
