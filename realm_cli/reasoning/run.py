"""One question being answered: the evidence in view, and what it has cost so far."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from realm_cli.config import Settings, signals_in
from realm_cli.errors import RealmError
from realm_cli.learned.fitted import Fitted, StepKind
from realm_cli.models.language import LanguageModel
from realm_cli.models.loading import Loading
from realm_cli.reasoning import prompts
from realm_cli.reasoning.checking.citations import cite
from realm_cli.reasoning.events import Answer, Citation, Event, Retrieved, Shown, Status, Step
from realm_cli.reasoning.intent import wants_explanation
from realm_cli.reasoning.pausing.confidence import ConfidenceRecord
from realm_cli.reasoning.pausing.policy import Policy
from realm_cli.retrieval.compression import Excerpt, compress
from realm_cli.retrieval.prefetch import Prefetcher
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.scope import Scope
from realm_cli.retrieval.search import Searcher

_CLOSEST_SHOWN = 3
_FINAL_READ_WORDING = 96  # tokens, at most, of what realm itself adds around the restated question


def step_kind(model: LanguageModel, settings: Settings) -> StepKind:
    return "free" if settings.think and model.chat.think_tags else "guided"


@dataclass
class Run:
    question: str
    loading: Loading
    searcher: Searcher
    settings: Settings
    scope: Scope = field(default_factory=Scope)
    always_answer: bool = False
    fits: Sequence[Fitted] = ()  # the first that suits the model is used
    confidence_record: ConfidenceRecord = field(default_factory=ConfidenceRecord)
    policy: Policy | None = None  # in place of the one that the settings choose
    drafter: Loading | None = None  # a second, smaller model, for a strategy that has one

    def __post_init__(self) -> None:
        self.first_look: list[Result] = []
        self.is_one_hop = False  # as far as the first look can tell
        self.evidence: list[Excerpt] = []
        self.steps: list[Step] = []
        self.retrievals = 0
        self.searches = 0
        self.drafted_tokens = 0
        self.explains = wants_explanation(self.question)
        self.answer_tokens = prompts.EXPLANATION_TOKENS if self.explains else prompts.SHORT_ANSWER_TOKENS
        with self.searcher.index.snapshot():
            self.asked = self.searcher.lookup(self.question, self.scope)
        self.prefetcher = Prefetcher(self.searcher.index, self.asked.file_ids)
        self._tokens_before: int | None = None
        self._began = self._lap = (0, time.perf_counter())

    @cached_property
    def model(self) -> LanguageModel:
        model = self.loading.wait()
        self._tokens_before = model.tokens_used
        return model

    @property
    def fitted(self) -> Fitted | None:
        wanted = (self.model.name, self.settings.reranker, step_kind(self.model, self.settings))
        return next((fit for fit in self.fits if fit.fitted_with == wanted), None)

    @property
    def asks_confidence(self) -> bool:
        return self.fitted.asks_confidence if self.fitted else not self.confidence_record.is_flat

    @property
    def passages_in_view(self) -> set[int]:
        return {excerpt.result.stored.id for excerpt in self.evidence}

    def measures(self, signal: str) -> bool:
        return signal not in signals_in(self.settings.without)

    def room(self) -> int:
        """Tokens that may be spent and still leave enough to restate the question and answer it."""
        return self.model.room() - self._final_read_tokens

    @cached_property
    def _final_read_tokens(self) -> int:
        return self.model.count(self.question) + self.answer_tokens + _FINAL_READ_WORDING

    def require_room(self) -> None:
        if self.room() < 0:
            raise RealmError(
                f"The question does not fit a context of {self.model.context_size} tokens.",
                "Shorten it, or raise `context` in realm.toml.",
            )

    def search(self, query: str, k: int, *, hops: int | None = None, reasoning: str = "") -> list[Result]:
        self.searches += 1
        return self.searcher.search(query, k, hops=hops, scope=self.scope, reasoning=reasoning)

    def compress(self, query: str, results: list[Result], budget: int) -> list[Excerpt]:
        return compress(query, results, self.searcher.relevance, self.model.count, budget)

    def deliver(
        self, query: str, results: Sequence[Result], excerpts: list[Excerpt]
    ) -> Generator[Event, None, list[Excerpt]]:
        """Put as many of the excerpts in view as the context has room for, and return those."""
        while excerpts and self.model.count(prompts.evidence_block(excerpts)) > self.room():
            excerpts = excerpts[:-1]
        self.evidence += excerpts
        self.retrievals += bool(excerpts)
        used = [excerpt.result for excerpt in excerpts]
        yield Retrieved(
            query,
            kept=[cite(excerpt.result, *excerpt.spans) for excerpt in excerpts],
            dropped=[cite(result, (0, len(result.text))) for result in results if result not in used],
            tokens=sum(self.model.count(excerpt.text) for excerpt in excerpts),
            seconds=self.lap()["seconds"],
            passages=[Shown(e.result.text, [list(span) for span in e.spans]) for e in excerpts],
        )
        return excerpts

    def record(self, text: str, **judgement: Any) -> Step:
        self.steps.append(Step(text, **judgement, **self.lap()))
        return self.steps[-1]

    def lap(self) -> dict[str, Any]:
        """The tokens and seconds spent since the last lap."""
        start, self._lap = self._lap, self._now()
        return _spent(start, self._lap)

    def finish(self, status: Status, answer: str = "", citations: Sequence[Citation] = ()) -> Answer:
        passages = {excerpt.result.stored.id: excerpt for excerpt in self.evidence}  # a pause may repeat one
        closest = list(passages.values())[:_CLOSEST_SHOWN] if status == "not_found" else []
        return Answer(
            status,
            answer,
            list(citations),
            closest=[cite(excerpt.result, *excerpt.spans) for excerpt in closest],
            steps=self.steps,
            sources=list(dict.fromkeys(excerpt.result.relative for excerpt in self.evidence)),
            retrievals=self.retrievals,
            searches=self.searches,
            model=self.loading.name,
            prefetch_hit_rate=self.prefetcher.hit_rate,
            **_spent(self._began, self._now()),
        )

    def _now(self) -> tuple[int, float]:
        tokens = 0 if self._tokens_before is None else self.model.tokens_used - self._tokens_before
        return tokens + self.drafted_tokens, time.perf_counter()


def _spent(start: tuple[int, float], end: tuple[int, float]) -> dict[str, Any]:
    return {"tokens": end[0] - start[0], "seconds": round(end[1] - start[1], 3)}
