"""The paper's stand-in for verbalized confidence: a small network that reads the step and asks nothing."""

import json
import math
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import mean
from typing import Any

from realm_cli.learned.scorer import Scorer, sigmoid
from realm_cli.models.encoders.runtime import Embedder
from realm_cli.text.wording import names_in

SHIPPED_PROXY = Path(__file__).with_name("weights") / "proxy.json"

_HEDGE = re.compile(
    r"\b(?:maybe|perhaps|probably|possibly|might|likely|seems?|guess|unsure|unclear|unknown|not sure|i think"
    r"|i believe|wait)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Proxy:
    embedder: str  # whose vectors it reads
    network: Scorer

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Proxy":
        return cls(data["embedder"], Scorer.from_json(data))

    @classmethod
    @cache
    def shipped(cls) -> "Proxy":
        return cls.from_json(json.loads(SHIPPED_PROXY.read_bytes()))

    def to_json(self) -> dict[str, Any]:
        return {"embedder": self.embedder, **self.network.to_json()}

    def confidence(self, features: dict[str, float]) -> float:
        """The chance that the step is right."""
        return sigmoid(self.network.logits([features])[0])


def proxy_features(embedder: Embedder, step: str, signals_so_far: list[dict[str, float]]) -> dict[str, float]:
    entropies = [signals["entity_entropy"] for signals in signals_so_far if "entity_entropy" in signals]
    return {
        "hedges": len(_HEDGE.findall(step)),
        "length": math.log1p(len(step.split())),
        "entities": len(names_in(step)),
        "running_entropy": mean(entropies or [0.0]),
    } | {f"e{at}": value for at, value in enumerate(embedder.embed_query(step).tolist())}
