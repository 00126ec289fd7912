"""Verbalized confidence: the model's own word on the evidence. It needs no token probabilities."""

from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.steps.claim import Stepper
from realm_cli.reasoning.writing import share_of_yes

# About the evidence: asked about its own answer, a model is as sure of what it made up as of what it read.
ENOUGH = "Do the passages answer the question?"
# Once it has said something itself, a model says Yes more readily, so it is then asked for more.
STATED = "Is the exact answer written in the passages?"
# If the answer is no, a model says No to both of those.
SETTLED = "Do the passages contain a rule or fact on exactly this matter, whichever way it goes?"


def ask_confidence(meter: Meter, stepper: Stepper, question: Question) -> float | None:
    """The share of Yes among its replies."""
    asked = ENOUGH if not stepper.tokens else SETTLED if question.form == "yes-no" else STATED
    probe = stepper.aside(f"{asked} Reply Yes or No.")
    meter.uses["confidence"] += meter.model.count(*probe)
    return share_of_yes(meter.model, probe)
