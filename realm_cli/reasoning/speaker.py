"""What the loop needs from a way of talking with a model, and the step that it gets."""

from collections.abc import Generator, Iterable
from dataclasses import dataclass
from typing import Protocol

from realm_cli.models.parts import Part
from realm_cli.reasoning.checking.verdict import Verdict
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.protocol import Reply, Request
from realm_cli.text.words import stems

_SAME_STEP = 0.9


@dataclass(frozen=True)
class Claim:
    text: str  # the whole step
    about: str = ""  # in the scaffold, the sub-question that it set out to settle
    answer: str = ""  # to that sub-question; empty if the model said "unknown"
    confidence: float | None = None  # given by a speaker that follows no rules, which is not asked for it
    settled: bool = False  # it was written again after a pause, and is not paused for twice
    is_last: bool = False  # of its thought
    is_draft: bool = False  # it is a reply
    lead_up: str = ""  # what came before that reply, and so names what it lacks


class Speaker(Protocol):
    follows_rules: bool  # it can be asked things on the side, and make requests

    def begin(self, evidence: str) -> None:
        """Start the prompt, with this evidence and the question."""

    def write_step(self) -> Generator[Event, None, Claim | None]:
        """Stream the next step. None when the reply comes next."""

    def write_reply(self) -> Generator[Event, None, Reply]: ...

    def aside(self, request: str) -> list[Part]:
        """What puts a request to the model from where the prompt stands, up to where its reply begins."""

    def ask_what_is_missing(self, tried: str) -> list[Request]:
        """What would bring the fact that the last step or reply lacks. It leaves the prompt as it is."""

    def hear(self, text: str) -> None:
        """Bring in what realm has to say after the last step or reply. More steps may follow."""

    def take_back(self, verdict: Verdict) -> bool:
        """Have the model write its doubted reply again. False if that cannot be done, or would not help."""


def repeats(text: str, earlier: Iterable[str]) -> bool:
    words = stems(text)
    return any(
        text == old or len(words & stems(old)) > _SAME_STEP * len(words | stems(old)) for old in earlier
    )
