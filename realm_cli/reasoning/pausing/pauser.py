"""Weighs each step of one question, and makes the pauses that are decided on."""

from collections.abc import Collection, Generator
from dataclasses import dataclass, field

from realm_cli.config import Settings, signals_in
from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import room_before_answer
from realm_cli.reasoning.checking.entailment import all_text
from realm_cli.reasoning.checking.exact import lacking_names
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.pausing.confidence import ENOUGH, ask_confidence
from realm_cli.reasoning.pausing.decide import LOW_CONFIDENCE, Pause, Policy, Signals
from realm_cli.reasoning.pausing.entropy import entities_in, entity_entropy
from realm_cli.reasoning.pausing.fill import BETWEEN_QUERIES, fill, write_queries
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.steps.claim import Claim, Stepper, repeats

_SURE = 0.5  # the confidence from which the evidence is taken to be enough
_WORKING_SHARE = 0.2  # of the thinking budget, which a question that needs working out always gets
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
    left_out: Collection[str] = ()  # signals that mean nothing for this model
    queries: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._left_out = {*self.left_out, *signals_in(self.settings.without)}
        self._pauses = self._stuck = 0
        self._confidence: float | None = None
        self._is_stale = False  # evidence has come since the model was last asked

    def weigh_first_look(self) -> Generator[Event, None, bool]:
        """Whether to think. Low confidence leads to a thought, which finds out what to search for."""
        if "confidence" in self._left_out:
            return True
        signals = self._measure(Claim(self.question.text))
        text = f"{ENOUGH} {'Yes' if self._is_sure else 'No'}"
        if not self.budget.thinking:
            yield from self._decide(Claim(text), signals)
            return False
        thinks = not self._is_sure or self.question.needs_reasoning or self.settings.effort == "thorough"
        decision = "it is thought through" if thinks else "the first look is enough"
        yield self.meter.record(text, signals=signals, decision=decision)
        return thinks

    def weigh(self, claim: Claim) -> Generator[Event, None, bool]:
        """Whether to think on."""
        if (yield from self._decide(claim, self._measure(claim))):
            self._stuck = 0
            return True
        is_low = self._confidence is not None and self._confidence < LOW_CONFIDENCE
        self._stuck = self._stuck + 1 if is_low else 0
        if claim.about or self.settings.effort == "thorough":  # guided steps are short, and end by themselves
            return True
        least = _WORKING_SHARE * self.budget.thinking * self.question.needs_reasoning
        return self.stepper.tokens < least or not (self._is_sure or self._stuck >= _PATIENCE)

    def try_other_words(self, guess: str) -> Generator[Event, None, bool]:
        """Before "not found", if only the question's own words have been tried. Whether anything came."""
        if self._pauses or not self.budget.pauses or not (queries := self._queries(Claim(guess), Pause())):
            return False
        reason = "the passages so far do not back an answer"
        yield self.meter.record(guess, paused=True, query=BETWEEN_QUERIES.join(queries), decision=reason)
        return (yield from self._pause(Claim(guess), Pause(), queries))

    def confidence(self) -> float | None:
        """The model's last word on the evidence as it now stands."""
        return (
            self._ask_confidence()
            if self._is_stale and "confidence" not in self._left_out
            else self._confidence
        )

    @property
    def _is_sure(self) -> bool:
        return self._confidence is not None and self._confidence >= _SURE

    def _measure(self, claim: Claim) -> Signals:
        evidence, signals = self.evidence, Signals()
        if "confidence" not in self._left_out and (confidence := self._ask_confidence()) is not None:
            signals["confidence"] = confidence
        if "entity_entropy" not in self._left_out:
            entities = entities_in(claim.text, evidence.lookup)
            signals["entity_entropy"] = entity_entropy(entities, evidence.prefetcher, evidence.passage_ids)
        if "support" not in self._left_out:
            known = f"{self.question.text}\n{all_text(evidence.excerpts)}"
            is_unknown = claim.about and not claim.answer
            # A capital marks a name only where it does not begin the sentence.
            said = f"so {claim.answer}" if claim.answer else claim.text
            signals["support"] = float(not is_unknown and not lacking_names(said, known))
        return {name: round(value, 3) for name, value in signals.items()}

    def _ask_confidence(self) -> float | None:
        self._confidence, self._is_stale = ask_confidence(self.meter.model, self.stepper), False
        self.meter.uses["confidence"] += self.meter.model.count(
            *self.stepper.aside(f"{ENOUGH} Reply Yes or No.")
        )
        return self._confidence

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
            room_before_answer(self.meter.model, 2 * self.question.text, self.budget.answer),
            hops=hops,
            reasoning=claim.text if pause.query == "reasoning" or self.settings.reasoning_search else "",
        )
        self.stepper.inject(claim, prompts.more_evidence(excerpts, shown))
        self._is_stale = bool(excerpts)
        return bool(excerpts)
