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

FAST = 32.0  # the speed that a GPU or a server is taken to have


@dataclass(frozen=True)
class Profile:
    """What only some models need. Any model that is not listed gets the defaults."""

    evidence_share: float = 1.0  # of the usual amount, for a model that more evidence only confuses
    is_steered: bool = False  # realm chooses its sub-questions where it can
    flat_signals: tuple[str, ...] = ()  # those that tell nothing about this model


_SMOLLM2 = Profile(evidence_share=0.55, is_steered=True, flat_signals=("confidence",))
_PROFILES = {r"small|tiny|.*smollm2.*": _SMOLLM2}  # by the model's name


def profile_for(name: str) -> Profile:
    return next(
        (profile for names, profile in _PROFILES.items() if re.fullmatch(names, name.lower())), Profile()
    )


@dataclass(frozen=True)
class ModelFile:
    name: str  # as answers name it
    path: Path  # a GGUF file on disk
