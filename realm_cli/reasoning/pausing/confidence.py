"""Verbalized confidence: the model's own word on the evidence. It needs no token probabilities."""

import re
from typing import NamedTuple

from realm_cli.reasoning import prompts
from realm_cli.reasoning.protocol import REQUEST_TOKENS, Request, read_reply
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.speaker import Speaker
from realm_cli.reasoning.writing import probe, share_of_yes
from realm_cli.text.wording import is_negative, yes_or_no


class Opinion(NamedTuple):
    confidence: float | None  # None: its reply was neither a yes, a no nor a figure
    wanted: list[Request] | None = None  # None: it has not been asked what is missing


def ask_confidence(run: Run, speaker: Speaker, step: str, tried: str) -> Opinion:
    """The share of Yes where many samples cost no more than one; else the figure that the model gives."""
    model = run.model
    vote = prompts.VOTE_AFTER_A_NO if is_negative(step) else prompts.VOTE
    lead = speaker.aside(vote if model.samples > 1 else prompts.ESTIMATE + tried)
    run.meter.uses["confidence"] += model.count(*lead)
    if model.samples > 1:
        return Opinion(share_of_yes(model, lead))
    reply = read_reply(probe(model, lead, REQUEST_TOKENS))
    return Opinion(_chance(reply.text), reply.requests or None)


def _chance(text: str) -> float | None:
    is_yes, figure = yes_or_no(text), re.search(r"\b(100|\d\d?)\b(?!\])", text.partition("\n\n")[0])
    if not figure:
        return None if is_yes is None else float(is_yes)
    chance = int(figure[1]) / 100
    if is_yes is None:
        return chance
    return max(chance, 1 - chance) if is_yes else min(chance, 1 - chance)  # "No, 90" is sure of its No
