"""What the loop needs from a way of writing steps, and the claim that a step makes."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Protocol

from realm_cli.models.parts import Part
from realm_cli.reasoning.events import Event
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.words import stems

_SAME_STEP = 0.9


@dataclass(frozen=True)
class Claim:
    text: str  # the whole step
    about: str = ""  # the sub-question that it set out to settle, if it is a guided step
    answer: str = ""  # to that sub-question; empty if the model said "unknown"
    settled: bool = False  # it was written again after a pause, and is not paused for twice
    is_first_sight: bool = False  # it only says what the latest evidence gives
    is_made_up: bool = False  # it has a figure, name or quotation that the evidence lacks


class Stepper(Protocol):
    tokens: int  # that the steps have taken so far

    def begin(self, excerpts: list[Excerpt]) -> None:
        """Start the prompt, with this evidence and the question."""

    def write_step(self) -> Generator[Event, None, Claim | None]:
        """Stream the next step. None when there are no more."""

    def aside(self, request: str) -> list[Part]:
        """What puts a request to the model from where the prompt stands, up to where its reply begins."""

    def inject(self, claim: Claim, evidence: str) -> None:
        """Bring in what a pause at this step has found: passages, or nothing."""

    def conclude(self) -> Iterable[Event]:
        """End the steps, so that the answer comes next."""


def repeats(text: str, earlier: list[str]) -> bool:
    words = stems(text)
    return any(
        text == old or len(words & stems(old)) > _SAME_STEP * len(words | stems(old)) for old in earlier
    )
