"""A step's signals, and the policy that turns them into a pause. None of them needs token probabilities."""

import math
import re
from dataclasses import dataclass

from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps import Claim
from realm_cli.reasoning.wording import names_in
from realm_cli.reasoning.writing import probe
from realm_cli.store.fulltext import phrase

_CONFIDENCE_TOKENS = 4
_WHOLE_FIGURE = re.compile(r"100|(?!10)\d\d|\d[^\d.]|\.\d")  # no further token would change much
_ENTROPY_PASSAGES = 100
_MOST_ENTITIES = 8
_WEIGHTS = {"confidence": 0.35, "entity_entropy": 0.25, "support": 0.40}
_RISES_WITH_DOUBT = {"entity_entropy"}
_CLEARLY_UNSUPPORTED = 0.35


@dataclass(frozen=True)
class Decision:
    uncertainty: float
    pause: bool
    reason: str


def ask_confidence(run: Run, lead: str) -> float | None:
    """The model's own figure, from 0 to 1; None if it gave none."""
    reply = probe(run.model, lead, _CONFIDENCE_TOKENS, lambda text: bool(_WHOLE_FIGURE.search(text)))
    if fraction := re.match(r"\D*(0\.\d+|1\.0)", reply):  # some answer from 0 to 1, whatever they are asked
        return float(fraction[1])
    number = re.search(r"\d+", reply)
    return min(int(number[0]), 100) / 100 if number else None


def entity_entropy(run: Run, claim: Claim) -> float | None:
    """How scattered the step's entities are: 0 if one passage has each, 1 if many do, or none."""
    entropies = []
    with run.searcher.index.snapshot():
        fulltext = run.searcher.fulltext()
        for name in names_in(claim.text)[:_MOST_ENTITIES]:
            scores = [score for _, score in fulltext.ranked(phrase(name), _ENTROPY_PASSAGES)]
            shares = [score / sum(scores) for score in scores]
            widest = math.log(min(_ENTROPY_PASSAGES, fulltext.passage_count + 1))
            entropies.append(sum(-share * math.log(share) for share in shares) / widest if scores else 1.0)
    return sum(entropies) / len(entropies) if entropies else None


def decide(signals: dict[str, float], threshold: float) -> Decision:
    """A weighted mean of the doubts that could be measured, against a threshold."""
    doubts = {name: value if name in _RISES_WITH_DOUBT else 1 - value for name, value in signals.items()}
    uncertainty = sum(_WEIGHTS[name] * doubt for name, doubt in doubts.items()) / sum(
        _WEIGHTS[name] for name in doubts
    )
    if signals["support"] < _CLEARLY_UNSUPPORTED:  # a model is often sure of what it has just made up
        return Decision(uncertainty, True, "the evidence in view does not back it")
    if uncertainty >= threshold:
        return Decision(uncertainty, True, f"uncertainty reached {threshold:g}")
    return Decision(uncertainty, False, f"uncertainty is below {threshold:g}")
