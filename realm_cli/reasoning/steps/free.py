"""Steps for a thinking model: it writes as it likes, and its thought is cut into steps as it streams."""

from collections.abc import Callable, Generator, Iterable

from realm_cli.models.language import LanguageModel
from realm_cli.models.parts import Part
from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import begin_reply, pose, room_before_answer, write_reason
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Event, Notice, Wrote
from realm_cli.reasoning.question import Question
from realm_cli.reasoning.steps.boundaries import ends_step
from realm_cli.reasoning.steps.claim import Claim, repeats
from realm_cli.reasoning.writing import write
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.sentences import sentence_spans

_LONGEST_STEP = 192
_REPEATS_ALLOWED = 1
_OPENING = "Okay, I will be brief. At first sight:"
_RESUMING = "With these passages:"
_NOTHING_YET = "I cannot tell yet."
_GOING_ON = "So"
_CLOSING = "\n\nNow I will reply to the question: {question} {how}"


class FreeSteps:
    def __init__(
        self, model: LanguageModel, question: Question, budget: Budget, is_backed: Callable[[str], bool]
    ) -> None:
        self.tokens = 0
        self._model, self._question, self._budget = model, question, budget
        self._is_backed = is_backed
        self._asked = prompts.defuse(question.text)
        self._written: list[str] = []
        self._repeats = 0
        self._is_thinking = self._has_ended = False
        self._lead = ""  # realm's own word, with which the next step begins
        self._has_read = False  # it has said what it makes of the latest evidence

    def begin(self, excerpts: list[Excerpt]) -> None:
        pose(self._model, self._question.text, excerpts)
        self._is_thinking = self._has_read = False

    def write_step(self) -> Generator[Event, None, Claim | None]:
        model = self._model
        while self._budget.thinking and not self._has_ended:
            room = room_before_answer(model, self._asked, self._budget.answer)
            most = min(self._budget.thinking - self.tokens, room, _LONGEST_STEP)
            if most <= 0 or self._repeats > _REPEATS_ALLOWED:
                cause = "it was going in circles" if most > 0 else "it reached its limit"
                yield Notice(f"The thought was closed because {cause}.", is_warning=False)
                return None
            claim = yield from (self._think(most) if self._has_read else self._read_off(most))
            self.tokens += max(model.count(claim.text), 1)
            self._repeats += not claim.text or repeats(claim.text, self._written)
            if claim.text:
                self._written.append(claim.text)
                return claim
        return None

    def aside(self, request: str) -> list[Part]:
        chat = self._model.chat
        if not self._is_thinking:
            return [f"\n\n{request}", chat.reply()]
        again = f"Question: {self._asked}\n\n{request}"
        return [chat.end_of_thought(), chat.next_request(), again, chat.reply()]

    def inject(self, claim: Claim, evidence: str) -> None:
        """The evidence goes in after the step, and the thought stays open even if it had just ended."""
        self._model.append(f"\n\n{evidence or prompts.NOTHING_MORE}")
        if evidence:
            self._has_ended = self._has_read = False

    def conclude(self) -> Iterable[Event]:
        if self._is_thinking:
            closing = _CLOSING.format(question=self._asked, how=prompts.HOW_TO_ANSWER[self._question.form])
            self._model.append(closing, self._model.chat.end_of_thought())
        else:
            begin_reply(self._model, self._question)
        return ()

    def _read_off(self, most: int) -> Generator[Event, None, Claim]:
        """The first step on new evidence is the model's plain reply, set into its thought.

        Left to think, a model says the question again, walks through the passages in turn, and often
        settles on the first that it meets. Asked plainly, it goes to the one that matters.
        """
        model, mark = self._model, self._model.mark()
        model.append(
            *self.aside(prompts.HOW_TO_ANSWER["yes-no" if self._question.form == "yes-no" else "fact"])
        )
        text = yield from write_reason(model, self._question, most, is_answer=False)
        model.rewind(mark)
        # What a model has made up it goes on believing, so that is kept out of its sight.
        sentences = [text[start:end] for start, end in sentence_spans(text)]
        backed = list(filter(self._is_backed, sentences))
        if not self._is_thinking:
            begin_reply(model, self._question, think=True)
        model.append(f"{_RESUMING if self._is_thinking else _OPENING} {' '.join(backed) or _NOTHING_YET}")
        self._is_thinking = self._has_read = True
        self._lead = _GOING_ON
        return Claim(text, is_first_sight=True, is_made_up=backed != sentences)

    def _think(self, most: int) -> Generator[Event, None, Claim]:
        model, tags, lead = self._model, self._model.chat.think_tags, self._lead
        assert tags
        if lead:
            model.append(f" {lead}")
            yield Wrote(lead)
        # A model that has seen evidence arrive may start to make up more, so its heading is a stop too.
        stops = (prompts.MORE_EVIDENCE, tags.closer, tags.opener)
        written = yield from write(model, most - model.count(lead), model.sampling, stops, ends_step)
        self._lead, self._has_ended = "", written.stop in (None, tags.closer)
        return Claim(written.text.strip() and (lead + written.text).strip())
