"""Steps for a model that does not think: `sub-question -> short answer`, one a line."""

from collections.abc import Generator, Iterable

from realm_cli.models.language import LanguageModel
from realm_cli.models.parts import Part
from realm_cli.reasoning import prompts
from realm_cli.reasoning.boundaries import is_looping
from realm_cli.reasoning.checking.verdict import Verdict
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event, Wrote
from realm_cli.reasoning.protocol import Reply, Request, read_reply
from realm_cli.reasoning.scaffold.examples import ANSWER, ARROW, CONCLUSION, UNKNOWN, worked_examples
from realm_cli.reasoning.speaker import Claim, repeats
from realm_cli.reasoning.writing import steady, write
from realm_cli.text.wording import names_in
from realm_cli.text.words import stems

_MOST_STEPS = 5
_SUB_QUESTION_TOKENS = 48
_ANSWER_TOKENS = 32
_STOPS = (ARROW, "\n", CONCLUSION, prompts.MORE_EVIDENCE)


class GuidedSteps:
    follows_rules = False

    def __init__(self, model: LanguageModel, question: str, budget: Budget, has_steps: bool = True) -> None:
        self.step_start: int | None = None  # in the prompt; None until the reply has begun
        self._model, self._budget, self._asked = model, budget, prompts.defuse(question)
        self._most_steps = _MOST_STEPS if has_steps and budget.thinking else 0
        self._claims: list[Claim] = []
        self._asked_again: str | None = None

    def begin(self, evidence: str) -> None:
        request = prompts.request(evidence, self._asked)
        self._model.start(self._model.chat.request(prompts.SCAFFOLD, worked_examples(), request))
        self.step_start = None

    def write_step(self) -> Generator[Event, None, Claim | None]:
        model = self._model
        if self.step_start is None:
            model.append(model.chat.reply())
        self.step_start = start = model.mark()
        again, self._asked_again = self._asked_again, None
        may_ask = len(self._claims) < self._most_steps and self._room() >= _SUB_QUESTION_TOKENS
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
        said = written.text.strip()
        answer = "" if _is_unknown(said) else said
        about, confidence = self._self_contained(asked), None if answer else 0.0
        self._claims.append(Claim(f"{asked}{ARROW} {said}", about, answer, confidence, settled=bool(again)))
        return self._claims[-1]

    def write_reply(self) -> Generator[Event, None, Reply]:
        model = self._model
        if self.step_start is None:
            model.append(model.chat.reply())
        yield from self._before_reply()
        model.append(f"{CONCLUSION} {self._last_question()}\n{ANSWER}")
        stops = ("\n\n", "Question:", CONCLUSION, ARROW)
        written = yield from write(
            model, self._budget.answer, steady(model), stops, is_looping, is_answer=True
        )
        if _is_unknown(written.text.partition("\n")[0]):
            return Reply(is_not_found=True)
        return read_reply(written.text, is_cut_short=written.stop in ("limit", "complete"))

    def aside(self, request: str) -> list[Part]:
        chat = self._model.chat
        return [
            "\n\n" if self.step_start is None else chat.next_request(),
            prompts.defuse(request),
            chat.reply(),
        ]

    def ask_what_is_missing(self, tried: str) -> list[Request]:
        return [Request("SEARCH", self._claims[-1].about)]

    def hear(self, text: str) -> None:
        """Evidence goes in before the last step, which is then answered again. It can use nothing else."""
        if text.startswith(prompts.MORE_EVIDENCE) and self.step_start is not None:
            self._model.rewind(self.step_start)
            self._asked_again = self._claims.pop().text.partition(ARROW)[0]
            self._model.append(prompts.defuse(f"{text}\n\n"))

    def take_back(self, verdict: Verdict) -> bool:
        return False

    def _before_reply(self) -> Iterable[Event]:
        return ()

    def _last_question(self) -> str:
        return self._asked

    def _next_sub_question(self) -> Generator[Event, None, str | None]:
        return (yield from self._write_sub_question())

    def _write_sub_question(self, opening: str = "") -> Generator[Event, None, str | None]:
        self._model.append(opening)
        yield Wrote(opening)
        written = yield from write(self._model, _SUB_QUESTION_TOKENS, self._model.sampling, _STOPS)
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
        return self._model.room() - self._budget.reserve


def _is_unknown(said: str) -> bool:
    return said.lower().strip(" .") in ("", UNKNOWN)
