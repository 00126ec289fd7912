"""Steps for a thinking model: it writes as it likes, and its thought is cut into steps as it streams."""

import re
from collections.abc import Generator, Iterable, Sequence

from realm_cli.models.profile import Sampling
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Event, Notice
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.boundaries import ends_step
from realm_cli.reasoning.steps.claim import LACK, Claim, repeats
from realm_cli.reasoning.writing import probe, write, write_query
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.mentions import find_mentions
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.words import stems

_LONGEST_STEP = 192
_SAMPLE_TOKENS = 10
_REPEATS_ALLOWED = 1
_FORGED_EVIDENCE = f"{prompts.EVIDENCE_OPENER}\n"
_LABEL = re.compile(
    r"^\s*\d+[.)]|\b(?:step|document|passage|source) \d+|\bok\b", re.MULTILINE | re.IGNORECASE
)
# Not "I need to find out" alone, with which a thought opens before it has read anything.
_GAP = re.compile(
    rf"{LACK.pattern}|\b(?:still|also|now) need to (?:find|know)|\b(?:now|next),? i need to (?:find|know)"
    r"|\bi (?:do not|don['’]t) know|[\"“]not found",
    re.IGNORECASE,
)


class FreeSteps:
    confidence_probe = prompts.FREE_PROBE

    def __init__(self, run: Run) -> None:
        self._run = run
        self._model = run.model
        self._question = prompts.defuse(run.question)
        self._tags = run.model.chat.think_tags
        self._tokens_left = run.settings.max_thinking
        self._written: list[str] = []
        self._repeats = 0
        self._ended = False
        self._last_text = ""

    def begin(self, excerpts: list[Excerpt]) -> None:
        request = prompts.request(excerpts, self._run.question)
        self._model.start(self._model.chat.prompt(prompts.FREE, (), request, think=True))

    def write_step(self) -> Generator[Event, None, Claim | None]:
        while not self._ended:
            budget = min(self._tokens_left, self._run.room(), _LONGEST_STEP)
            if budget <= 0 or self._repeats > _REPEATS_ALLOWED:
                cause = "it was going in circles" if budget > 0 else "it reached its limit"
                yield Notice(f"The thought was closed because {cause}.")
                return None
            # A model that has seen evidence arrive may start to make up more, so that tag is a stop too.
            stops = (_FORGED_EVIDENCE, *((self._tags.closer, self._tags.opener) if self._tags else ()))
            written = yield from write(self._model, budget, self._model.sampling, stops, ends_step)
            self._tokens_left -= max(written.tokens, 1)
            self._ended = written.stop is None or (
                self._tags is not None and written.stop == self._tags.closer
            )
            self._last_text, text = written.text, written.text.strip()
            self._repeats += not text or repeats(text, self._written)
            if text:
                self._written.append(text)
                return self._claim(text, asks_for_evidence=written.stop == _FORGED_EVIDENCE)
        return None

    def sample(self, samplings: Sequence[Sampling]) -> list[str]:
        """A thought may go on in many ways that agree, so the model is led to say just what it has found."""
        lead = self._spaced(prompts.FINDING_PROBE)
        texts = [probe(self._model, lead, _SAMPLE_TOKENS, _ends_phrase, sampling) for sampling in samplings]
        return texts if any(texts) else []

    def query_for(self, claim: Claim) -> str:
        return write_query(self._model, self._spaced(prompts.QUERY_PROBE)) or claim.about

    def inject(self, claim: Claim, excerpts: list[Excerpt]) -> None:
        """The evidence goes in after the step, and the thought stays open even if it had just ended."""
        cue = prompts.FREE_CUE.format(question=self._question)
        self._model.append(self._spaced("\n\n") + prompts.evidence_block(excerpts))
        if self._model.count(cue) < self._run.room():
            self._model.append(cue)
        self._ended, self._last_text = False, cue

    def conclude(self) -> Iterable[Event]:
        conclusion = prompts.FREE_CONCLUSION.format(question=self._question)
        self._model.append(self._spaced(conclusion), self._model.chat.end_of_thought())
        return ()

    def _spaced(self, text: str) -> str:
        """Without the line breaks that the prompt already ends with."""
        return text[min(len(self._last_text) - len(self._last_text.rstrip("\n")), 2) :]

    def _claim(self, text: str, asks_for_evidence: bool) -> Claim:
        asked = stems(self._run.question)
        mentions = find_mentions(_LABEL.sub("", text))
        states = tuple(
            mention.text for mention in mentions if not mention.doubtful and stems(mention.text) - asked
        )
        gaps = [text[start:end] for start, end in sentence_spans(text) if _GAP.search(text, start, end)]
        return Claim(
            text,
            gaps[-1] if gaps else text,
            states,
            admits_gap=bool(gaps) or asks_for_evidence,
            is_paragraph=True,
        )


def _ends_phrase(text: str) -> bool:
    return bool(text.strip()) and text.endswith((".", "\n"))
