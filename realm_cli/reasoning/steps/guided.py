"""Steps for a model that does not think: `sub-question -> short answer`, one a line."""

from collections.abc import Generator, Iterable

from realm_cli.models.language import LanguageModel
from realm_cli.models.parts import Part
from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import begin_reply, room_before_answer
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event, Wrote
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.steps.claim import Claim, repeats
from realm_cli.reasoning.steps.examples import ARROW, CONCLUSION, INSTRUCTIONS, worked_examples
from realm_cli.reasoning.writing import write
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.wording import is_no_answer, names_in
from realm_cli.text.words import stems

_MOST_STEPS = 5
_SUB_QUESTION_TOKENS = 48
_ANSWER_TOKENS = 32
_STOPS = (ARROW, "\n", CONCLUSION, prompts.MORE_EVIDENCE.strip())


class GuidedSteps:
    def __init__(self, model: LanguageModel, question: Question, budget: Budget) -> None:
        self.tokens = 0
        self._model, self._question, self._budget = model, question, budget
        self._asked = prompts.defuse(question.text)
        self._claims: list[Claim] = []
        self.step_start: int | None = None  # in the prompt; None until the reply has begun
        self._asked_again: str | None = None

    def begin(self, excerpts: list[Excerpt]) -> None:
        request = prompts.request(excerpts, self._question.text)
        self._model.start(self._model.chat.request(INSTRUCTIONS, worked_examples(), request))
        self.step_start = None

    def write_step(self) -> Generator[Event, None, Claim | None]:
        model = self._model
        if self.step_start is None:
            begin_reply(model, self._question)
        self.step_start = start = model.mark()
        again, self._asked_again = self._asked_again, None
        is_spent = self.tokens >= self._budget.thinking or len(self._claims) >= _MOST_STEPS
        may_ask = not is_spent and self._room() >= _SUB_QUESTION_TOKENS
        asked = again or ((yield from self._next_sub_question()) if may_ask else None)
        if not asked or self._room() < model.count(asked) + _ANSWER_TOKENS:
            model.rewind(start)
            return None
        if model.mark() == start:  # realm chose the sub-question, not the model
            model.append(asked)
            yield Wrote(asked)
        model.append(ARROW)
        yield Wrote(ARROW)
        written = yield from write(model, _ANSWER_TOKENS, model.sampling, ("\n", ARROW))
        model.append("\n")
        self.tokens += written.tokens
        said = written.text.strip()
        answer = "" if is_no_answer(said) else said
        self._claims.append(Claim(f"{asked}{ARROW} {said}", self._self_contained(asked), answer, bool(again)))
        return self._claims[-1]

    def aside(self, request: str) -> list[Part]:
        chat = self._model.chat
        return ["\n\n" if self.step_start is None else chat.next_request(), request, chat.reply()]

    def inject(self, claim: Claim, evidence: str) -> None:
        """The evidence goes in before the step, which is then answered again."""
        if evidence and claim in self._claims[-1:] and self.step_start is not None:
            self._model.rewind(self.step_start)
            self._asked_again = self._claims.pop().text.partition(ARROW)[0]
        self._model.append("\n\n" * (self.step_start is None) + evidence)

    def conclude(self) -> Iterable[Event]:
        if self.step_start is None:
            begin_reply(self._model, self._question)
        self._model.append(f"{CONCLUSION} {self._last_question()}\n")
        return ()

    def _last_question(self) -> str:
        return self._asked

    def _next_sub_question(self) -> Generator[Event, None, str | None]:
        return (yield from self._write_sub_question())

    def _write_sub_question(self, opening: str = "") -> Generator[Event, None, str | None]:
        self._model.append(opening)
        yield Wrote(opening)
        written = yield from write(self._model, _SUB_QUESTION_TOKENS, self._model.sampling, _STOPS)
        self.tokens += written.tokens
        asked = (opening + written.text).strip()
        is_new = not repeats(self._self_contained(asked), [claim.about for claim in self._claims])
        return asked if written.stop == ARROW and is_new else None

    def _self_contained(self, asked: str) -> str:
        """One that names nothing ("where was she born?") is given the answer that it must refer to."""
        earlier = [claim.answer for claim in self._claims if claim.answer]
        if not earlier or names_in(asked) or any(stems(answer) <= stems(asked) for answer in earlier):
            return asked
        return f"{asked} {earlier[-1]}"

    def _room(self) -> int:
        return room_before_answer(self._model, self._asked, self._budget.answer)
