"""Steps for a thinking model: it writes as it likes, and its thought is cut into steps as it streams."""

from collections.abc import Generator, Iterable

from realm_cli.models.language import LanguageModel
from realm_cli.models.parts import Part
from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import begin_reply, pose, room_before_answer
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event, Notice
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.steps.boundaries import ends_step
from realm_cli.reasoning.steps.claim import Claim, repeats
from realm_cli.reasoning.writing import write
from realm_cli.retrieval.compression import Excerpt

_LONGEST_STEP = 192
_REPEATS_ALLOWED = 1
# Left to itself, a model spends its first paragraph on saying the question again.
_OPENING = "Okay, I will work this out one fact at a time, briefly."
_RESUMING = "Back to the question: {question}\n\n"
_CLOSING = "\n\nNow I will reply to the question: {question} {how}"


class FreeSteps:
    def __init__(self, model: LanguageModel, question: Question, budget: Budget) -> None:
        self.tokens = 0
        self._model, self._question, self._budget = model, question, budget
        self._asked = prompts.defuse(question.text)
        self._written: list[str] = []
        self._repeats = 0
        self._is_thinking = self._has_ended = False

    def begin(self, excerpts: list[Excerpt]) -> None:
        pose(self._model, self._question.text, excerpts)
        self._is_thinking = False

    def write_step(self) -> Generator[Event, None, Claim | None]:
        model, tags = self._model, self._model.chat.think_tags
        assert tags
        while self._budget.thinking and not self._has_ended:
            room = room_before_answer(model, self._asked, self._budget.answer)
            most = min(self._budget.thinking - self.tokens, room, _LONGEST_STEP)
            if most <= 0 or self._repeats > _REPEATS_ALLOWED:
                cause = "it was going in circles" if most > 0 else "it reached its limit"
                yield Notice(f"The thought was closed because {cause}.", is_warning=False)
                return None
            if not self._is_thinking:
                begin_reply(model, self._question, think=True)
                model.append(_OPENING)
                self._is_thinking = True
            # A model that has seen evidence arrive may start to make up more, so its heading is a stop too.
            stops = (prompts.MORE_EVIDENCE, tags.closer, tags.opener)
            written = yield from write(model, most, model.sampling, stops, ends_step)
            self.tokens += max(written.tokens, 1)
            self._has_ended = written.stop in (None, tags.closer)
            text = written.text.strip()
            self._repeats += not text or repeats(text, self._written)
            if text:
                self._written.append(text)
                return Claim(text)
        return None

    def aside(self, request: str) -> list[Part]:
        chat = self._model.chat
        if not self._is_thinking:
            return [f"\n\n{request}", chat.reply()]
        return [chat.end_of_thought(), chat.next_request(), request, chat.reply()]

    def inject(self, claim: Claim, evidence: str) -> None:
        """The evidence goes in after the step, and the thought stays open even if it had just ended."""
        self._model.append(f"\n\n{evidence or prompts.NOTHING_MORE}{_RESUMING.format(question=self._asked)}")
        self._has_ended = self._has_ended and not evidence

    def conclude(self) -> Iterable[Event]:
        if self._is_thinking:
            closing = _CLOSING.format(question=self._asked, how=prompts.HOW_TO_ANSWER[self._question.form])
            self._model.append(closing, self._model.chat.end_of_thought())
        else:
            begin_reply(self._model, self._question)
        return ()
