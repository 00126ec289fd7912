"""Weighs the steps and replies of one question, and pauses where the score or the model calls for it."""

from collections.abc import Collection, Generator

from realm_cli.config import signals_in
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.reasoning.pausing.confidence import Opinion, ask_confidence
from realm_cli.reasoning.pausing.decide import Decision, Pause, Signals, by_lot, decide, is_unsure
from realm_cli.reasoning.pausing.entropy import entropy_of
from realm_cli.reasoning.protocol import Reply, Request
from realm_cli.reasoning.requests.serving import Desk
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.speaker import Claim, Speaker
from realm_cli.text.wording import names_in, terms


class Pauser:
    def __init__(self, run: Run, speaker: Speaker, desk: Desk) -> None:
        self._run, self._speaker, self._desk = run, speaker, desk
        self._left_out = signals_in(run.settings.without)
        self._opinion = Opinion(None)
        self._asked_at: int | None = None  # the count of pauses when its confidence was last asked for
        self._content_at: int | None = None  # and when it last had nothing to ask for
        self._exhibits_then = 0  # in view when its confidence was last asked for
        self._given_beforehand: list[tuple[set[Exhibit], float]] = []  # each with what was in view

    @property
    def confidence(self) -> float | None:
        """None unless it was given for the evidence as that now stands."""
        return self._opinion.confidence if self._is_current else None

    def confidence_in(self, used: Collection[Exhibit]) -> float | None:
        """A small model grows surer as passages pile up. Those that its answer does not use are no reason."""
        if self.confidence is None or not used:
            return self.confidence
        first = next((given for in_view, given in self._given_beforehand if in_view.issuperset(used)), 1.0)
        return min(first, self.confidence)

    def weigh(self, step: Claim) -> Generator[Event, None, None]:
        """Records the step, and pauses if that is decided."""
        # A chat endpoint's reply is already on its way, and may itself ask for what is missing.
        waits = step.is_last and not self._run.model.chat.continues
        if waits or not self._is_worth_weighing(step):
            yield self._run.meter.record(step.text)
        else:
            yield from self._pause_if_unsure(step)

    def _pause_if_unsure(self, step: Claim) -> Generator[Event, None, bool]:
        signals = self._signals(step)
        decision = self._decide(signals)
        requests, hindrance = self._requests(step, decision.pause) if decision.pause else ([], "")
        yield self._run.meter.record(
            step.text,
            uncertainty=decision.uncertainty and round(decision.uncertainty, 3),
            signals=signals,
            paused=bool(requests),
            query=_searches(requests),
            decision=decision.reason + hindrance,
            threshold=decision.threshold,
            is_draft=step.is_draft,
        )
        if requests and decision.pause:
            self._speaker.hear((yield from self._desk.serve(requests, step.text, decision.pause)))
        return bool(requests)

    def pauses_at(self, reply: Reply) -> Generator[Event, None, bool]:
        """For what the reply asks. A reply that no weighed step led up to is weighed as one."""
        meter = self._run.meter
        thought = meter.steps[-1].text if meter.steps else ""
        if reply.requests and self._desk.is_open:
            if query := _searches(reply.requests):
                asked = "; ".join(map(str, reply.requests))
                yield meter.record(asked, paused=True, query=query, decision="the model asked for it")
            self._speaker.hear((yield from self._desk.serve(reply.requests, thought, Pause())))
            return True
        if self._is_current or not (reply.text or reply.is_not_found):
            return False
        lead_up = thought or reply.text or self._run.text
        draft = Claim(reply.text or "Not found.", is_last=True, is_draft=True, lead_up=lead_up)
        return self._is_worth_weighing(draft) and (yield from self._pause_if_unsure(draft))

    @property
    def _is_current(self) -> bool:
        """A result that has come since may settle a doubt, but gives no cause for a new one."""
        if not self._speaker.follows_rules:  # its word comes with each step
            return True
        has_more = len(self._run.evidence.exhibits) > self._exhibits_then
        return self._asked_at == self._desk.pauses and not (has_more and is_unsure(self._opinion.confidence))

    def _is_worth_weighing(self, step: Claim) -> bool:
        """It has to say something: a thought often begins by saying the question again."""
        if not self._desk.may_search and not (step.is_last and self._run.profile.least_confidence):
            return False
        if self._run.evidence.results and self._run.profile.confirms_queries:  # it would doubt any result
            return False
        names = terms(" ".join(names_in(step.text)))
        return step.is_last or bool(step.about) or not names <= terms(self._run.text)

    def _signals(self, step: Claim) -> Signals:
        signals = Signals()
        if "entity_entropy" not in self._left_out:
            signals["entity_entropy"] = entropy_of(step, self._run.evidence)
        if "confidence" not in self._left_out and (confidence := self._confidence(step, signals)) is not None:
            signals = {"confidence": confidence} | signals
        return {name: round(value, 3) for name, value in signals.items()}

    def _confidence(self, step: Claim, others: Signals) -> float | None:
        """It is asked for once on the same evidence, and again before an earlier word could cause a pause."""
        if not self._speaker.follows_rules:
            self._opinion = Opinion(step.confidence)
            if step.confidence is not None:
                self._given_beforehand.append((set(self._run.evidence.exhibits), step.confidence))
            return step.confidence
        last = self.confidence
        would_pause = last is not None and self._decide({"confidence": last} | others).pause
        if not self._is_current or (would_pause and self._content_at != self._desk.pauses):
            self._opinion = ask_confidence(self._run, self._speaker, step.text, self._desk.tried)
            self._asked_at, self._exhibits_then = self._desk.pauses, len(self._run.evidence.exhibits)
        return self._opinion.confidence

    def _decide(self, signals: Signals) -> Decision:
        run, settings = self._run, self._run.settings
        if run.policy:
            return run.policy(signals, len(run.meter.steps))
        if settings.random_pauses is not None:
            return by_lot(settings.random_pauses, run.text, run.fit)(signals, len(run.meter.steps))
        return decide(signals, run.fit, settings.threshold)

    def _requests(self, step: Claim, pause: Pause) -> tuple[list[Request], str]:
        """What to ask for, or else why there is no pause after all."""
        if step.settled:
            return [], ", but it was answered again after a pause"
        if not self._desk.may_search:
            return [], ", but no pauses are left"
        wanted = (
            [Request("SEARCH", self._run.text)] if pause.query == "question" else self._what_is_missing(step)
        )
        if requests := [request for request in wanted if self._desk.is_new(request)]:
            return requests, ""
        self._content_at = self._desk.pauses
        if wanted:
            return [], ", but that search was already made"
        return [], ", but the model has nothing to ask for"

    def _what_is_missing(self, step: Claim) -> list[Request]:
        if self._speaker.follows_rules and self._content_at == self._desk.pauses:
            return []
        if self._is_current and self._opinion.wanted:
            return self._opinion.wanted
        return self._speaker.ask_what_is_missing(self._desk.tried)


def _searches(requests: list[Request]) -> str | None:
    """A computation is recorded as a step of its own, with its result."""
    return "; ".join(r.text if r.kind == "SEARCH" else str(r) for r in requests if r.kind != "SQL") or None
