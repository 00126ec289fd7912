"""What is measured of each step: the model's confidence, the entropy of its entities, and its support."""

from collections.abc import Collection
from dataclasses import dataclass

from realm_cli.reasoning.checking.entailment import all_text
from realm_cli.reasoning.checking.exact import lacking_names
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.pausing.confidence import ask_confidence
from realm_cli.reasoning.pausing.decide import SURE, Signals
from realm_cli.reasoning.pausing.entropy import entities_in, entity_entropy
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.steps.claim import Claim, Stepper


@dataclass
class Gauge:
    question: Question
    stepper: Stepper
    evidence: Evidence
    meter: Meter
    left_out: Collection[str]
    confidence: float | None = None  # as it was last given
    _asked_at: int = 0  # retrievals

    @property
    def is_sure(self) -> bool:
        return self.confidence is not None and self.confidence >= SURE

    def measure(self, claim: Claim, *, keeps_doubt: bool = False) -> Signals:
        """With `keeps_doubt`, confidence cannot rise: a model can talk itself into any answer."""
        signals, before = Signals(), self.confidence
        # A model that is sure stays so while it only works on what it has read.
        if claim.is_first_sight or claim.about or not self.is_sure:
            self._ask()
        if keeps_doubt and before is not None and self.confidence is not None:
            self.confidence = min(before, self.confidence)
        if self.confidence is not None:
            signals["confidence"] = self.confidence
        if "entity_entropy" not in self.left_out:
            entities = entities_in(claim.text, self.evidence.lookup)
            signals["entity_entropy"] = entity_entropy(entities, self.evidence)
        if "support" not in self.left_out:
            signals["support"] = float(self._is_supported(claim))
        return {name: round(value, 3) for name, value in signals.items()}

    def last_word(self) -> float | None:
        """The model's confidence in the evidence as it now stands."""
        if self._asked_at < self.evidence.retrievals:
            self._ask()
        return self.confidence

    def _ask(self) -> None:
        if "confidence" not in self.left_out:
            self.confidence = ask_confidence(self.meter, self.stepper, self.question)
        self._asked_at = self.evidence.retrievals

    def _is_supported(self, claim: Claim) -> bool:
        if claim.is_made_up or (claim.about and not claim.answer):
            return False
        # A capital marks a name only where it does not begin the sentence.
        said = f"so {claim.answer}" if claim.answer else claim.text
        return not lacking_names(said, f"{self.question.text}\n{all_text(self.evidence.excerpts)}")
