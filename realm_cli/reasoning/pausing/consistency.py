"""Whether the model says the same when it is sampled three times."""

from dataclasses import replace
from itertools import combinations
from statistics import mean

from realm_cli.models.profile import Sampling
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim, Stepper
from realm_cli.text.wording import terms

_SAMPLES = 3
_VARIED = Sampling(temperature=0.8, top_p=0.95)


def consistency(run: Run, stepper: Stepper, claim: Claim) -> float | None:
    """The mean overlap of what the continuations add to the step's subject; None if there was no room."""
    texts = stepper.sample([replace(_VARIED, seed=seed) for seed in range(1, _SAMPLES + 1)])
    added = [terms(text) - terms(claim.about) or terms(text) for text in texts]
    overlaps = [len(a & b) / len(a | b) if a | b else 1.0 for a, b in combinations(added, 2)]
    return mean(overlaps) if overlaps else None
