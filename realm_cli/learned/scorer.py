"""A one-layer network over named features, stored as JSON."""

import json
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

WEIGHTS = Path(__file__).with_name("weights")
WEIGHTS_FILE = WEIGHTS / "link_hop.json"


@dataclass(frozen=True)
class Scorer:
    features: list[str]
    hidden: np.ndarray  # a row for each feature, then one of biases
    output: np.ndarray  # a weight for each hidden unit, then a bias

    @classmethod
    def from_json(cls, data: dict[str, Any]) -> "Scorer":
        return cls(data["features"], np.array(data["hidden"]), np.array(data["output"]))

    def to_json(self) -> dict[str, Any]:
        return {
            "features": self.features,
            "hidden": self.hidden.round(4).tolist(),
            "output": self.output.round(4).tolist(),
        }

    def logits(self, rows: Sequence[Mapping[str, float]]) -> list[float]:
        units = np.maximum(as_matrix(rows, self.features) @ self.hidden[:-1] + self.hidden[-1], 0)
        return (units @ self.output[:-1] + self.output[-1]).tolist()


def sigmoid(logit: float) -> float:
    return 0.5 * (1 + math.tanh(logit / 2))


def as_matrix(rows: Sequence[Mapping[str, float]], features: list[str]) -> np.ndarray:
    values = [[row.get(name, 0.0) for name in features] for row in rows]
    return np.array(values, dtype=np.float64).reshape(len(rows), len(features))


@dataclass(frozen=True)
class HopScorers:
    step: Scorer  # how promising a step is, before the reranker has read it
    result: Scorer  # how likely a passage is to be one that the question needs

    @classmethod
    @cache
    def shipped(cls, reranker: str | None) -> "HopScorers":
        """Those fitted to this reranker, or else those that use no reranker's scale."""
        fitted = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        data = fitted.get(reranker, fitted["any"])
        return cls(Scorer.from_json(data["step"]), Scorer.from_json(data["result"]))

    def to_json(self) -> dict[str, Any]:
        return {"step": self.step.to_json(), "result": self.result.to_json()}
