"""Weighs each step of one question, and makes the pauses that are decided on."""

from collections.abc import Generator
from dataclasses import dataclass, field

from realm_cli.config import Settings
from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import room_before_answer
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.pausing.confidence import ENOUGH
from realm_cli.reasoning.pausing.decide import LOW_CONFIDENCE, Pause, Policy, Signals
from realm_cli.reasoning.pausing.fill import BETWEEN_QUERIES, fill, names_left_out, write_queries
from realm_cli.reasoning.pausing.signals import Gauge
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.steps.claim import Claim, Stepper, repeats

_WORKING_SHARE = 0.08  # of the thinking budget, which a question that needs working out always gets
_PATIENCE = 2  # steps in a row that lack evidence and cannot pause, after which more thought is idle


@dataclass
class Pauser:
    question: Question
    stepper: Stepper
    evidence: Evidence
    meter: Meter
    budget: Budget
    policy: Policy
    settings: Settings
    gauge: Gauge
    queries: list[str] = field(default_factory=list)
    first_sights: list[str] = field(default_factory=list)
    _pauses: int = 0
    _stuck: int = 0

    def weigh_first_look(self) -> Generator[Event, None, bool]:
        """Whether to think. Low confidence leads to a thought, which finds out what to search for."""
        if "confidence" in self.gauge.left_out:
            return True
        signals = self.gauge.measure(Claim(self.question.text))
        text = f"{ENOUGH} {'Yes' if self.gauge.is_sure else 'No'}"
        if not self.budget.thinking:
            yield from self._decide(Claim(text), signals)
            return False
        thinks = not self.gauge.is_sure or self.question.needs_reasoning or self.settings.effort == "thorough"
        decision = "it is thought through" if thinks else "the first look is enough"
        yield self.meter.record(text, signals=signals, decision=decision)
        return thinks

    def weigh(self, claim: Claim) -> Generator[Event, None, bool]:
        """Whether to think on."""
        self.first_sights += [claim.text] * claim.is_first_sight
        signals = self.gauge.measure(claim, keeps_doubt=self.budget.pauses > self._pauses == 0)
        if (yield from self._decide(claim, signals)):
            self._stuck = 0
            return True
        self._stuck = self._stuck + 1 if signals.get("confidence", 1) < LOW_CONFIDENCE else 0
        if claim.about or self.settings.effort == "thorough":  # guided steps are short, and end by themselves
            return True
        is_early = claim.is_first_sight or self.stepper.tokens < _WORKING_SHARE * self.budget.thinking
        if self.question.needs_reasoning and is_early:
            return True
        return not self.gauge.is_sure and self._stuck < _PATIENCE

    def try_other_words(self, guess: str) -> Generator[Event, None, bool]:
        """Before "not found", if only the question's own words have been tried. Whether anything came."""
        if self._pauses or not self.budget.pauses or not (queries := self._queries(Claim(guess), Pause())):
            return False
        reason = "the passages so far do not back an answer"
        yield self.meter.record(guess, paused=True, query=BETWEEN_QUERIES.join(queries), decision=reason)
        return (yield from self._pause(Claim(guess), Pause(), queries))

    def _decide(self, claim: Claim, signals: Signals) -> Generator[Event, None, bool]:
        """Records the step, and pauses if that is decided. Whether it did."""
        decision, queries, reason = self.policy(signals, len(self.meter.steps)), [], ""
        if decision.pause and claim.settled:
            reason = ", but it was answered again after a pause"
        elif decision.pause and self._pauses >= self.budget.pauses:
            reason = ", but no pauses are left"
        elif decision.pause and not (queries := self._queries(claim, decision.pause)):
            reason = ", but that search was already made"
        yield self.meter.record(
            claim.text,
            uncertainty=decision.uncertainty and round(decision.uncertainty, 3),
            signals=signals,
            paused=bool(queries),
            query=BETWEEN_QUERIES.join(queries) or None,
            decision=decision.reason + reason,
            threshold=decision.threshold,
        )
        if queries and decision.pause:
            yield from self._pause(claim, decision.pause, queries)
        return bool(queries)

    def _queries(self, claim: Claim, pause: Pause) -> list[str]:
        if pause.query == "question":
            queries = [self.question.text]
        elif claim.about:
            queries = [claim.about]
        else:
            queries = write_queries(self.meter.model, self.stepper, self.queries) or [self.question.text]
            if len(queries) == 1:
                queries += names_left_out(claim.text, f"{self.question.text} {queries[0]}", self.evidence)
        return [query for query in queries if not repeats(query, self.queries)]

    def _pause(self, claim: Claim, pause: Pause, queries: list[str]) -> Generator[Event, None, bool]:
        self._pauses += 1
        self.queries += queries
        shown = len(self.evidence.excerpts)
        # A search that only restates the question has to go further than the first look did.
        hops = self.settings.hops + 1 if self.settings.hops and queries == [self.question.text] else 0
        excerpts = yield from fill(
            self.evidence,
            queries,
            self.budget.pause * (1 + pause.wide),
            room_before_answer(self.meter.model, self.question.text, self.budget.answer),
            hops=hops,
            reasoning=claim.text if pause.query == "reasoning" or self.settings.reasoning_search else "",
        )
        self.stepper.inject(claim, prompts.more_evidence(excerpts, shown))
        return bool(excerpts)
