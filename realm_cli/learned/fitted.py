"""What has been learned about one model: how its signals add up, when a pause pays, when to believe it."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal

from realm_cli.learned.scorer import sigmoid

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
    missing: Linear  # whether evidence is missing, from a step's signals: its uncertainty
    policy: dict[str, Linear]  # by head
    answerable: Linear  # whether to give an answer, from the last confidence and the check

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
            Linear.from_json(data["missing"]),
            {head: Linear.from_json(data["policy"][head]) for head in HEADS},
            Linear.from_json(data["answerable"]),
        )

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


# For a model that nothing was fitted to, and where fitting starts from.
_UNFITTED = Fitted(
    model="",
    reranker="",
    steps="free",
    missing=Linear(
        -0.1, {"confidence": -6.0, "entity_entropy": 4.0}, {"confidence": 0.55, "entity_entropy": 0.25}
    ),
    policy={head: Linear(0.0, {}, {}) for head in QUERIES}
    | {"pause": Linear(0.0, {"uncertainty": 4.0}, {"uncertainty": 0.5})}
    | {"step": Linear(1.0, {}, {}), "wide": Linear(-1.0, {}, {})},
    answerable=Linear(4.0, {}, {}),
)
_STEP_SIGNALS = {"confidence", "entity_entropy", "support"}


def fit_for(fits: Sequence[Fitted], model: str, reranker: str, steps: StepKind) -> Fitted:
    """Of a fit that leans on signals which are no longer measured, only its choice of pause still holds."""
    unfitted = replace(_UNFITTED, model=model, reranker=reranker, steps=steps)
    fit = next((fit for fit in fits if fit.fitted_with == unfitted.fitted_with), unfitted)
    if fit.missing.weights.keys() <= _STEP_SIGNALS:
        return fit
    return replace(unfitted, policy=fit.policy | {"pause": unfitted.policy["pause"]})
