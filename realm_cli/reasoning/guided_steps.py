"""Steps for an instruct model: `sub-question -> short answer`, one a line."""

from collections.abc import Generator

from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Event, Wrote
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps import Claim, is_no_answer, repeats
from realm_cli.reasoning.writing import write
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.mentions import find_mentions
from realm_cli.retrieval.words import stems

_SUB_QUESTION_TOKENS = 48
_ANSWER_TOKENS = 32
_ENDINGS = (prompts.CONCLUSION, "Answer:", "Answer in", prompts.EVIDENCE_OPENER)


class GuidedSteps:
    confidence_probe = prompts.GUIDED_PROBE

    def __init__(self, run: Run, most_steps: int) -> None:
        self._run = run
        self._model = run.model
        self._most_steps = most_steps
        self._tokens_left = run.settings.max_thinking
        self._claims: list[Claim] = []
        self._step_start = 0
        self._asked_again: str | None = None

    def begin(self, excerpts: list[Excerpt]) -> None:
        request = prompts.request(excerpts, self._run.question)
        self._model.start(self._model.chat.prompt(prompts.GUIDED, prompts.guided_examples(), request))

    def write_step(self) -> Generator[Event, None, Claim | None]:
        self._step_start = self._model.mark()
        again, self._asked_again = self._asked_again, None
        asked = None
        if self._run.room() > _SUB_QUESTION_TOKENS + _ANSWER_TOKENS + 8:
            if again:
                self._model.append(again)
                yield Wrote(again)
            asked = again or (yield from self._write_sub_question())
        if not asked:
            self._model.rewind(self._step_start)
            return None
        self._model.append(prompts.ARROW)
        yield Wrote(prompts.ARROW)
        written = yield from write(self._model, _ANSWER_TOKENS, self._model.sampling, ("\n", prompts.ARROW))
        self._model.append("\n")
        self._tokens_left -= written.tokens
        answer = written.text.strip()
        unknown = is_no_answer(answer)
        text = f"{asked}{prompts.ARROW} {answer}"
        self._claims.append(Claim(text, asked, () if unknown else (answer,), unknown, settled=bool(again)))
        return self._claims[-1]

    def query_for(self, claim: Claim) -> str:
        """The sub-question; if it names nothing ("where was she born?"), with what it must refer to."""
        earlier = [answer for old in self._claims[:-1] for answer in old.states]
        names_something = any(not mention.doubtful for mention in find_mentions(claim.about))
        if names_something or any(stems(answer) <= stems(claim.about) for answer in earlier):
            return claim.about
        return f"{claim.about} {earlier[-1] if earlier else self._run.question}"

    def inject(self, claim: Claim, excerpts: list[Excerpt]) -> None:
        """The evidence goes in before the step, which is then answered again."""
        self._model.rewind(self._step_start)
        self._model.append(prompts.evidence_block(excerpts))
        self._asked_again = self._claims.pop().about

    def conclude(self) -> None:
        self._model.append(f"{prompts.CONCLUSION} {prompts.defuse(self._run.question)}\n")

    def _write_sub_question(self) -> Generator[Event, None, str | None]:
        if len(self._claims) >= self._most_steps or self._tokens_left <= 0:
            return None
        stops = (prompts.ARROW, "\n", *_ENDINGS)
        written = yield from write(self._model, _SUB_QUESTION_TOKENS, self._model.sampling, stops)
        self._tokens_left -= written.tokens
        asked = written.text.strip()
        is_new = written.stop == prompts.ARROW and not repeats(asked, [claim.about for claim in self._claims])
        return asked if is_new else None
