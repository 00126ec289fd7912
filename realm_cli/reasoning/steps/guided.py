"""Steps for an instruct model: `sub-question -> short answer`, one a line."""

from collections.abc import Generator, Sequence

from realm_cli.models.profile import Sampling
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Event, Wrote
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps import sides
from realm_cli.reasoning.steps.claim import Claim, is_no_answer, repeats
from realm_cli.reasoning.steps.comparison import comparison_step
from realm_cli.reasoning.steps.substitution import opening_of_last_step, substitute
from realm_cli.reasoning.writing import probe, unseen, write, write_unseen
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.wording import names_in
from realm_cli.text.words import stems

_MOST_STEPS = 5
_SUB_QUESTION_TOKENS = 48
_ANSWER_TOKENS = 32
_SAMPLE_TOKENS = 8
_VERDICT_TOKENS = 2
_ENDINGS = (prompts.CONCLUSION, "Answer:", "Answer in", prompts.EVIDENCE_OPENER)


class GuidedSteps:
    confidence_probe = prompts.GUIDED_PROBE

    def __init__(self, run: Run) -> None:
        self._run = run
        self._model = run.model
        self._question = prompts.defuse(run.question)
        self._sides = None if run.explains else sides.compared(self._question)
        self._tokens_left = run.settings.max_thinking
        self._claims: list[Claim] = []
        self._step_start = self._answer_start = 0
        self._answer = ""
        self._asked_again: str | None = None

    def begin(self, excerpts: list[Excerpt]) -> None:
        request = prompts.request(excerpts, self._run.question)
        self._model.start(self._model.chat.prompt(prompts.GUIDED, prompts.guided_examples(), request))

    def write_step(self) -> Generator[Event, None, Claim | None]:
        self._step_start = self._model.mark()
        again, self._asked_again = self._asked_again, None
        asked = again or (yield from self._next_sub_question())
        if not asked or self._run.room() < self._model.count(asked) + _ANSWER_TOKENS + 8:
            self._model.rewind(self._step_start)
            return None
        if self._model.mark() == self._step_start:  # realm chose the sub-question, not the model
            self._model.append(asked + prompts.ARROW)
            yield Wrote(asked)
        else:
            self._model.append(prompts.ARROW)
        yield Wrote(prompts.ARROW)
        self._answer_start = self._model.mark()
        written = yield from write(self._model, _ANSWER_TOKENS, self._model.sampling, ("\n", prompts.ARROW))
        self._model.append("\n")
        self._tokens_left -= written.tokens
        self._answer, answer = written.text, written.text.strip()
        unknown = is_no_answer(answer)
        text = f"{asked}{prompts.ARROW} {answer}"
        about = self._self_contained(asked)
        self._claims.append(Claim(text, about, () if unknown else (answer,), unknown, settled=bool(again)))
        return self._claims[-1]

    def sample(self, samplings: Sequence[Sampling]) -> list[str]:
        self._model.rewind(self._answer_start)
        texts = [
            probe(self._model, "", _SAMPLE_TOKENS, lambda text: "\n" in text, each) for each in samplings
        ]
        self._model.append(f"{self._answer}\n")
        return texts

    def query_for(self, claim: Claim) -> str:
        return claim.about

    def inject(self, claim: Claim, excerpts: list[Excerpt]) -> None:
        """The evidence goes in before the step, which is then answered again."""
        self._model.rewind(self._step_start)
        self._model.append(prompts.evidence_block(excerpts))
        self._asked_again = self._claims.pop().text.partition(prompts.ARROW)[0]

    def conclude(self) -> Generator[Event, None, None]:
        step = comparison_step(self._question, self._claims)
        if step and self._model.count(step) + _VERDICT_TOKENS < self._run.room():
            self._model.append(step)
            if step.endswith(prompts.ARROW):
                step += write_unseen(
                    self._model, _VERDICT_TOKENS, self._model.sampling, ("\n", ",", ".")
                ).text
            self._model.append("\n")
            yield self._run.record(step, decision="realm set this comparison up itself")
        # Asked the whole question again, a model tends to give its first hop's answer.
        rest, _, is_answered = self._what_is_left()
        is_usable = is_answered and self._model.count(rest) <= self._model.count(self._question)
        self._model.append(f"{prompts.CONCLUSION} {rest if is_usable else self._question}\n")

    def _next_sub_question(self) -> Generator[Event, None, str | None]:
        """What is left of the question if the last answer fits into it; otherwise the model's own choice."""
        rest, was_narrowed, is_answered = self._what_is_left()
        is_spent = self._tokens_left <= 0 or self._run.room() < _SUB_QUESTION_TOKENS
        if is_answered or is_spent or len(self._claims) >= _MOST_STEPS:
            return None
        if comparison_step(self._question, self._claims):
            return None
        if self._sides:
            return self._next_of_comparison(self._sides) or (None if self._claims else rest)
        if was_narrowed or (self._run.is_one_hop and not self._claims):
            return rest
        if (asked := (yield from self._write_sub_question())) or self._run.explains:
            return asked
        # The model would answer now. Unless it has asked the last thing, that answer would go unscored.
        self._model.rewind(self._step_start)
        if not self._claims:
            return rest
        words = opening_of_last_step(rest, self._claims)
        is_new = words and not any(claim.about.startswith(words) for claim in self._claims)
        return (yield from self._write_sub_question(words)) if words and is_new else None

    def _next_of_comparison(self, pair: sides.Pair) -> str | None:
        """Not streamed, since what the model asks may yet be changed."""
        if asked := sides.mirrored(pair, self._claims):
            return asked
        written = unseen(self._write_sub_question())
        asked = written and sides.one_sided(self._question, pair, self._claims, written)
        if not asked and (words := sides.opening(self._question, pair, self._claims)):
            self._model.rewind(self._step_start)
            written = unseen(self._write_sub_question(words))
            asked = written and sides.one_sided(self._question, pair, self._claims, written)
        self._model.rewind(self._step_start)
        return asked

    def _write_sub_question(self, opening: str = "") -> Generator[Wrote, None, str | None]:
        self._model.append(opening)
        yield Wrote(opening)
        stops = (prompts.ARROW, "\n", *_ENDINGS)
        written = yield from write(self._model, _SUB_QUESTION_TOKENS, self._model.sampling, stops)
        self._tokens_left -= written.tokens
        asked = (opening + written.text).strip()
        is_new = not repeats(self._self_contained(asked), [claim.about for claim in self._claims])
        return asked if written.stop == prompts.ARROW and is_new else None

    def _what_is_left(self) -> tuple[str, bool, bool]:
        """The question with the answers so far put in; whether the last went in; whether it is answered."""
        rest, was_narrowed = self._question, False
        for claim in [] if self._run.explains else self._claims:
            if claim.states and stems(rest) <= stems(claim.about):
                return rest, False, True
            narrower = substitute(rest, claim.about, *claim.states) if claim.states else None
            rest, was_narrowed = narrower or rest, narrower is not None
        return rest, was_narrowed, False

    def _self_contained(self, asked: str) -> str:
        """One that names nothing ("where was she born?") is given the answer that it must refer to."""
        earlier = [answer for claim in self._claims for answer in claim.states]
        is_named = names_in(asked) or any(sides.find_side(side, asked) for side in self._sides or ())
        if not earlier or is_named or any(stems(answer) <= stems(asked) for answer in earlier):
            return asked
        return f"{asked} {earlier[-1]}"
