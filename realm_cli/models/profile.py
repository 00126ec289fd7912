"""A language model as the rest of realm needs to know it."""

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
class ModelFile:
    name: str  # as answers name it
    path: Path  # a GGUF file on disk
