"""A language model as the rest of realm needs to know it."""

import re
from dataclasses import asdict, dataclass
from pathlib import Path


@dataclass(frozen=True)
class Sampling:
    temperature: float = 0.0  # 0 is greedy
    top_p: float = 1.0
    top_k: int = 20
    seed: int = 0

    def as_options(self) -> dict[str, float]:
        """The servers use these names too."""
        return asdict(self)


GREEDY = Sampling()
# Qwen's and DeepSeek's advice for their thinking models, which loop when decoded greedily.
THINKING = Sampling(temperature=0.6, top_p=0.95, top_k=20)

FAST = 8.0  # the speed that a GPU or another machine is taken to have, until it has been measured


@dataclass(frozen=True)
class Profile:
    """What only some models need. Any model that is not listed gets none of it."""

    evidence_share: float = 1.0  # of the usual amount, for a model that more evidence only confuses
    has_scaffold: bool = False  # it can follow no rules, so it writes steps in a fixed form that realm steers
    states_first: bool = False  # a thought or rules spoil its reading: it states the facts, then sums up
    confirms_queries: bool = False  # it is led into a query over a table, which a second must bear out
    cannot_point: bool = False  # asked for the words that back a sentence, it only says that again
    least_confidence: float = 0.0  # it answers even after saying that it cannot, so below this it is refused


# By the model's name.
_PROFILES = {
    r"small|tiny|.*smollm2.*": Profile(
        evidence_share=0.55, has_scaffold=True, confirms_queries=True, cannot_point=True
    ),
    r".*smollm3.*": Profile(states_first=True, least_confidence=0.4, confirms_queries=True),
}


def profile_for(name: str) -> Profile:
    return next(
        (profile for names, profile in _PROFILES.items() if re.fullmatch(names, name.lower())), Profile()
    )


@dataclass(frozen=True)
class ModelFile:
    name: str  # as answers name it
    path: Path  # a GGUF file on disk
