"""One question being answered: the evidence in view, and what it has cost so far."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Any

from realm_cli.config import Settings
from realm_cli.errors import RealmError
from realm_cli.models.language import LanguageModel
from realm_cli.reasoning import prompts
from realm_cli.reasoning.citations import cite
from realm_cli.reasoning.events import Answer, Citation, Event, Retrieved, Status, Step
from realm_cli.retrieval.compression import Excerpt, compress
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.scope import Scope
from realm_cli.retrieval.search import Searcher

_CLOSEST_SHOWN = 3
_FINAL_READ_WORDING = 96  # tokens, at most, of what realm itself adds around the restated question


@dataclass
class Run:
    question: str
    model: LanguageModel
    searcher: Searcher
    settings: Settings
    scope: Scope = field(default_factory=Scope)
    always_answer: bool = False

    def __post_init__(self) -> None:
        self.evidence: list[Excerpt] = []
        self.steps: list[Step] = []
        self.retrievals = 0
        self.searches = 0
        self.explains = prompts.wants_explanation(self.question)
        self.answer_tokens = prompts.EXPLANATION_TOKENS if self.explains else prompts.SHORT_ANSWER_TOKENS
        self._reserved = self.model.count(self.question) + self.answer_tokens + _FINAL_READ_WORDING
        self._began = self._lap = (self.model.tokens_used, time.perf_counter())

    def room(self) -> int:
        """Tokens that may be spent and still leave enough to restate the question and answer it."""
        return self.model.room() - self._reserved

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
        )
        return excerpts

    def record(self, text: str, **judgement: Any) -> Step:
        self.steps.append(Step(text, **judgement, **self.lap()))
        return self.steps[-1]

    def lap(self) -> dict[str, Any]:
        """The tokens and seconds spent since the last lap."""
        spent = self._since(self._lap)
        self._lap = (self.model.tokens_used, time.perf_counter())
        return spent

    def finish(self, status: Status, answer: str = "", citations: Sequence[Citation] = ()) -> Answer:
        closest = self.evidence[:_CLOSEST_SHOWN] if status == "not_found" else []
        return Answer(
            status,
            answer,
            list(citations),
            closest=[cite(excerpt.result, *excerpt.spans) for excerpt in closest],
            steps=self.steps,
            sources=list(dict.fromkeys(excerpt.result.relative for excerpt in self.evidence)),
            retrievals=self.retrievals,
            searches=self.searches,
            model=self.model.name,
            **self._since(self._began),
        )

    def _since(self, start: tuple[int, float]) -> dict[str, Any]:
        return {
            "tokens": self.model.tokens_used - start[0],
            "seconds": round(time.perf_counter() - start[1], 3),
        }
