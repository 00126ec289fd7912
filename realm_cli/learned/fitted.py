"""What has been learned about one model: how its signals add up, when a pause pays, when to believe it."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Literal

from realm_cli.learned.proxy import Proxy
from realm_cli.learned.scorer import sigmoid

SHIPPED_FIT = Path(__file__).with_name("weights") / "small.json"

StepKind = Literal["guided", "free"]
QUERIES = ("step", "reasoning", "question")
HEADS = ("pause", "wide", *QUERIES)  # of the policy


@dataclass(frozen=True)
class Linear:
    """A weighted sum of how far each value is from its usual one. A value not measured counts as usual."""

    bias: float
    weights: dict[str, float]
    usual: dict[str, float]

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Linear":
        weights = {name: float(weight) for name, weight in data["weights"].items()}
        return cls(float(data["bias"]), weights, {name: float(data["usual"][name]) for name in weights})

    def logit(self, values: Mapping[str, float]) -> float:
        known = self.weights.keys() & values.keys()
        return self.bias + sum(
            self.weights[name] * (values[name] - self.usual[name]) for name in sorted(known)
        )

    def chance(self, values: Mapping[str, float]) -> float:
        return sigmoid(self.logit(values))


@dataclass(frozen=True)
class Fitted:
    model: str
    reranker: str
    steps: StepKind
    asks_confidence: bool
    missing: Linear  # whether evidence is missing, from a step's signals: its uncertainty
    policy: dict[str, Linear]  # by head
    answerable: Linear  # whether to give an answer, from the support check's signals
    proxy: Proxy | None = None  # None: the shipped one

    @property
    def fitted_with(self) -> tuple[str, str, StepKind]:
        """Under anything else the signals have other scales."""
        return self.model, self.reranker, self.steps

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Fitted":
        return cls(
            data["model"],
            data["reranker"],
            data["steps"],
            data["asks_confidence"],
            Linear.from_json(data["missing"]),
            {head: Linear.from_json(data["policy"][head]) for head in HEADS},
            Linear.from_json(data["answerable"]),
            data["proxy"] and Proxy.from_json(data["proxy"]),
        )

    @classmethod
    def shipped(cls) -> "Fitted":
        return cls.from_json(json.loads(SHIPPED_FIT.read_bytes()))

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"proxy": self.proxy and self.proxy.to_json()}
