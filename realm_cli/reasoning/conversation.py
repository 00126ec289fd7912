"""One conversation: the model thinks as it likes, is heard step by step, and replies."""

from collections.abc import Generator, Iterator
from typing import Literal

from realm_cli.models.language import LanguageModel
from realm_cli.models.parts import Part
from realm_cli.reasoning import prompts
from realm_cli.reasoning.boundaries import ends_step, is_looping
from realm_cli.reasoning.checking.verdict import Verdict
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event, Notice
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.protocol import REQUEST_TOKENS, Reply, Request, read_reply
from realm_cli.reasoning.speaker import Claim, repeats
from realm_cli.reasoning.writing import probe, steady, write

_STEPS_REPEATED = 2  # after which a thought is going in circles


class Conversation:
    follows_rules = True

    def __init__(self, meter: Meter, question: str, budget: Budget, rules: str) -> None:
        self._model: LanguageModel = meter.model
        self._meter, self._question, self._budget, self._rules = meter, question, budget, rules
        self._chat = self._model.chat
        self._thought_left = budget.thinking if self._chat.think_tags else 0
        self._steps: list[str] = []
        self._repeated = 0
        self._state: Literal["asked", "thinking", "thought", "replied"] = "asked"
        self._stream: Iterator[str] | None = None  # a chat endpoint's reply, while it is under way

    def begin(self, evidence: str) -> None:
        request = prompts.first_request(evidence, self._question)
        self._model.start(self._chat.request(self._rules, (), request, may_think=self._thought_left > 0))
        self._state, self._stream = "asked", None

    def write_step(self) -> Generator[Event, None, Claim | None]:
        model, tags = self._model, self._chat.think_tags
        if tags and self._state == "asked" and self._thought_left > 0:
            model.append(self._chat.reply(think=True))
            self._state = "thinking"
        if not tags or self._state != "thinking":
            return None
        most = min(self._thought_left, model.room() - self._budget.reserve)
        if most <= 0 or self._repeated >= _STEPS_REPEATED:
            cause = "it reached its limit" if most <= 0 else "it was going in circles"
            yield Notice(f"The model's thought was cut off, because {cause}.")
            self._state, self._thought_left = "thought", 0
            if not self._chat.continues:
                self._next_turn(prompts.REPLY_NOW)
            return None
        stops = [tags.closer]
        if self._chat.continues:  # having seen evidence arrive in its thought, it may start to make up more
            stops.append(prompts.MORE_EVIDENCE)
        else:  # it is not hung up on between steps, since it could not go on
            self._stream = self._stream or model.generate(model.room(), model.sampling)
        written = yield from write(model, most, model.sampling, stops, ends_step, stream=self._stream)
        self._thought_left -= written.tokens
        self._meter.uses["thought"] += written.tokens
        if written.stop not in ("complete", "limit"):
            self._state = "thought"
        if not (text := written.text.strip()):
            return (yield from self.write_step())  # which ends the thought, or says that it was cut off
        self._repeated += repeats(text, self._steps)
        self._steps.append(text)
        return Claim(text, is_last=self._state == "thought")

    def write_reply(self) -> Generator[Event, None, Reply]:
        model, stream = self._model, self._stream
        model.append(self._chat.reply() if self._state == "asked" else self._chat.end_of_thought())
        stops = (prompts.MORE_EVIDENCE, "\nQuestion:")
        written = yield from write(
            model, self._budget.answer, steady(model), stops, is_looping, is_answer=True, stream=stream
        )
        self._meter.uses["answer"] += written.tokens
        self._state, self._stream = "replied", None
        return read_reply(written.text, is_cut_short=written.stop in ("limit", "complete"))

    def aside(self, request: str) -> list[Part]:
        if self._state == "asked":
            return [f"\n\n{request}", self._chat.reply()]
        return [*self._end_of_turn(), prompts.restated(self._question, request), self._chat.reply()]

    def ask_what_is_missing(self, tried: str) -> list[Request]:
        lead = self.aside(prompts.WHAT_IS_MISSING + tried)
        return read_reply(probe(self._model, lead, REQUEST_TOKENS)).requests

    def hear(self, text: str) -> None:
        if self._state in ("thinking", "thought") and self._chat.continues and self._thought_left > 0:
            self._model.append(prompts.defuse(f"\n\n{text}\n\n{prompts.END_OF_EVIDENCE}\n\n"))
            self._state = "thinking"
        else:
            self._next_turn(prompts.request(f"{text}\n\n", self._question))

    def take_back(self, verdict: Verdict) -> bool:
        request = prompts.mend(verdict.doubts)
        if self._model.count(request, self._question) + self._budget.answer >= self._model.room():
            return False
        self.hear(request)
        return True

    def _next_turn(self, text: str) -> None:
        self._model.append(*self._end_of_turn(), text)
        self._state, self._stream = "asked", None

    def _end_of_turn(self) -> list[Part]:
        if self._state == "replied":
            return [self._chat.next_request()]
        return [self._chat.end_of_thought(), self._chat.next_request()]
