"""The interface behind which every language model sits."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal, Protocol

from realm_cli.models.chat import ChatFormat
from realm_cli.models.parts import Part
from realm_cli.models.profile import Sampling

if TYPE_CHECKING:
    import numpy as np


Insight = Literal["token probabilities", "attention", "hidden states"]


@dataclass
class Token:
    """What a watched model shows of one token. One that it did not choose itself counts as certain."""

    text: str = ""
    probability: float = 1.0
    entropy: float = 0.0  # of the choice, in nats
    attention: "np.ndarray | None" = None  # that it pays to each token of the prompt up to itself
    hidden: "np.ndarray | None" = None


class Watchable(Protocol):
    def watch(self, insights: Collection[Insight]) -> None:
        """Record these from the next prompt on. With none, stop."""

    def tokens(self, mark: int) -> list[Token]:
        """The prompt from the mark on."""


class LanguageModel(Protocol):
    """A growing prompt. Whatever the model has already read of it is never read again."""

    name: str
    chat: ChatFormat
    sampling: Sampling
    context_size: int
    speed: float  # roughly how many times as fast as two processor cores it reads and writes
    samples: int  # how many one-word replies to the same prompt it can give at little cost
    gives: frozenset[Insight]  # if it gives any, it is `Watchable`

    @property
    def tokens_used(self) -> int:
        """All that it has read or written since it was loaded."""

    def start(self, parts: Sequence[Part]) -> None:
        """The last plain text is the request. What precedes it is fixed, and may be kept on disk."""

    def append(self, *parts: Part) -> None: ...

    def generate(self, max_tokens: int, sampling: Sampling) -> Iterator[str]:
        """Yield a piece for each token written, until the turn, `max_tokens` or the context ends.

        What was yielded is part of the prompt from then on. The same prompt gives the same pieces.
        """

    def mark(self) -> int:
        """A point to come back to."""

    def rewind(self, mark: int) -> None:
        """Forget everything after the mark, as if it had never been there."""

    def count(self, *parts: Part) -> int:
        """How many tokens these would take."""

    def room(self) -> int:
        """How many more tokens the context holds."""
