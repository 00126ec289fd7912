"""What the loop needs from a way of writing steps, and the claim that a step makes."""

import re
from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass
from typing import Protocol

from realm_cli.models.profile import Sampling
from realm_cli.reasoning.events import Event
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.words import stems

_NO_ANSWER = re.compile(
    r"(?:^\W*(?:unknown|n/a|no answer|not (?:known|given|stated|mentioned|specified|provided))"
    r"|(?:^|[.!] )\W*not found)(?:\W*$|[.,:(]| in )|^\W*i (?:do not|don't) know",
    re.IGNORECASE,
)
# The model says that the evidence lacks something. Mere hedges ("maybe", "wait") are no sign of anything.
_EVIDENCE = r"(?:evidence|documents?|passages?|texts?|information|info|context|excerpts?|sources?|snippets?)"
_NOT = r"(?:n['’]t|\bnot|\bnever)(?: \w+ly)?"
LACK = re.compile(
    rf"\b{_EVIDENCE}(?: \w+){{1,3}} ?{_NOT} (?:contain|have|name|include|provide|give|list|show|cover)"
    rf"|{_NOT} (?:mention|say|stated?\b|specif|tell)|{_NOT} (?:\w+ )?in (?:the|any) (?:\w+ )?{_EVIDENCE}"
    rf"|\bno (?:\w+ )?(?:mention|information|info|details?|evidence)\b|\bnone of (?:\w+ ){{1,3}}{_EVIDENCE}"
    rf"|\b{_EVIDENCE}\b[^.?!]{{0,40}} is missing|\bwhat(?:['’]s| is) missing",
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

    def sample(self, samplings: Sequence[Sampling]) -> list[str]:
        """Other ways in which the last step might have come out. None of them stays in the prompt."""

    def query_for(self, claim: Claim) -> str:
        """A search for what the step lacks."""

    def inject(self, claim: Claim, excerpts: list[Excerpt]) -> None:
        """Bring in evidence for the step that was just written."""

    def conclude(self) -> Iterable[Event]:
        """End the steps and restate the question, so that the answer comes next."""


def is_no_answer(text: str) -> bool:
    opening = re.split(r"(?<=[.!?])\s", text.strip())[0]
    blames_evidence = LACK.search(opening) and re.search(rf"\b{_EVIDENCE}\b", opening)
    return not re.search(r"\w", text) or bool(_NO_ANSWER.search(text.strip()) or blames_evidence)


def repeats(text: str, earlier: list[str]) -> bool:
    words = stems(text)
    return any(
        text == old or len(words & stems(old)) > _SAME_STEP * len(words | stems(old)) for old in earlier
    )
