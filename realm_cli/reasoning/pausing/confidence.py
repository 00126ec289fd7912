"""Verbalized confidence: the model's own word on the evidence. It needs no token probabilities."""

from realm_cli.models.language import LanguageModel
from realm_cli.reasoning.steps.claim import Stepper
from realm_cli.reasoning.writing import share_of_yes

# About the evidence: asked about its own answer, a model is as sure of what it made up as of what it read.
ENOUGH = "Do the passages answer the question?"


def ask_confidence(model: LanguageModel, stepper: Stepper) -> float | None:
    return share_of_yes(model, stepper.aside(f"{ENOUGH} Reply Yes or No."))
