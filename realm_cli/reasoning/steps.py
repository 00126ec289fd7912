"""What the loop needs from a way of writing steps, and the claim that a step makes."""

import re
from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Protocol

from realm_cli.reasoning.events import Event
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.words import stems

_NO_ANSWER = re.compile(
    r"^\W*(?:unknown|n/a|none given|no (?:information|answer)|i (?:do not|don't) know"
    r"|not (?:found|known|given|stated|mentioned|specified|provided|available))\b",
    re.IGNORECASE,
)
_SAME_STEP = 0.9


@dataclass(frozen=True)
class Claim:
    text: str  # the whole step
    about: str  # what it set out to settle: the sub-question, or the step itself
    states: tuple[str, ...] = ()  # what it adds to that, and the evidence should hold
    admits_gap: bool = False  # the model itself says that it lacks something
    is_paragraph: bool = False  # of a free thought, as against a sub-question and its answer
    settled: bool = False  # it was written again after a pause, and is not paused for twice

    @property
    def is_empty(self) -> bool:
        return not self.states and not self.admits_gap


class Stepper(Protocol):
    confidence_probe: str

    def begin(self, excerpts: list[Excerpt]) -> None:
        """Start the prompt, with this evidence and the question."""

    def write_step(self) -> Generator[Event, None, Claim | None]:
        """Stream the next step. None when there are no more."""

    def query_for(self, claim: Claim) -> str:
        """A search for what the step lacks."""

    def inject(self, claim: Claim, excerpts: list[Excerpt]) -> None:
        """Bring in evidence for the step that was just written."""

    def conclude(self) -> Iterable[Event]:
        """End the steps and restate the question, so that the answer comes next."""


def is_no_answer(text: str) -> bool:
    return not re.search(r"\w", text) or _NO_ANSWER.match(text) is not None


def repeats(text: str, earlier: list[str]) -> bool:
    words = stems(text)
    return any(
        text == old or len(words & stems(old)) > _SAME_STEP * len(words | stems(old)) for old in earlier
    )
