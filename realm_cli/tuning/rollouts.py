"""Runs of a question to learn from: one that never pauses, and branches of it that pause once."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from realm_cli.config import SIGNALS, Settings
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome
from realm_cli.evaluation.summary import score
from realm_cli.learned.fitted import QUERIES, Fitted
from realm_cli.models.language import LanguageModel
from realm_cli.models.loading import Loading
from realm_cli.reasoning.events import Answer, Concluded, Event
from realm_cli.reasoning.pausing.policy import Decision, Pause, Policy, Signals
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.scope import Scope
from realm_cli.retrieval.search import Searcher, checked_query
from realm_cli.strategies.catalogue import strategy_named

PAUSES = [Pause(query, wide) for query, wide in product(QUERIES, (False, True))]

RIGHT = 0.5  # the F1 from which an answer counts as right

_MOST_STEPS_BRANCHED = 3


@dataclass(frozen=True)
class Rollout:
    question: Question
    events: list[Event]

    @property
    def answer(self) -> Answer:
        answer = self.events[-1]
        assert isinstance(answer, Answer)
        return answer

    @property
    def conclusion(self) -> Concluded | None:
        return next((event for event in self.events if isinstance(event, Concluded)), None)

    @property
    def f1(self) -> float:
        """For a question with no answer, 1 if it was not found."""
        return score(self.question, Outcome.of(self.answer))["f1"]


@dataclass(frozen=True)
class Branch:
    signals: Signals  # of the step at which it paused
    pause: Pause
    rollout: Rollout
    unpaused: Rollout
    siblings: int  # how many branches the step has, this one included


@dataclass(frozen=True)
class _PauseAt(Policy):
    step: int | None
    pause: Pause | None = None

    def decide(self, signals: Signals, step: int) -> Decision:
        return Decision(0.0, self.pause if step == self.step else None, "exploring", borderline=True)


@dataclass(frozen=True)
class Roller:
    """Runs questions over one folder. With a `RememberingModel`, what two runs share is paid for once."""

    searcher: Searcher
    model: LanguageModel
    settings: Settings

    def run(self, question: Question, **options: Any) -> Rollout:
        """Takes the options of `new_run`."""
        run = self.new_run(question, **options)
        return Rollout(question, list(strategy_named(run.settings.strategy)(run)))

    def new_run(
        self,
        question: Question,
        *,
        fits: Sequence[Fitted] = (),
        policy: Policy | None = None,
        always_answer: bool = False,
        hidden: Sequence[str] = (),
        drafter: Loading | None = None,
        **changes: Any,
    ) -> Run:
        """`hidden` files cannot be found, and `changes` are to the settings."""
        text, settings = checked_query(question.text, "question"), replace(self.settings, **changes)
        loading, scope = Loading(self.model.name, lambda: self.model), Scope(hidden=hidden)
        return Run(
            text, loading, self.searcher, settings, scope, always_answer, fits, policy=policy, drafter=drafter
        )

    def measured(self, question: Question) -> Rollout:
        """With every signal at every step, and no pause."""
        return self.run(question, policy=_PauseAt(None), always_answer=True)

    def branches(self, measured: Rollout) -> list[Branch]:
        """Pauses are drawn evenly from `PAUSES`, which is what the policy's training assumes."""
        question, lot = measured.question, random.Random(measured.question.text)
        steps = [(at, step.signals) for at, step in enumerate(measured.answer.steps) if step.signals]
        unpaused = self._unmeasured(question, _PauseAt(None))
        count = 1 if unpaused.f1 >= RIGHT else 2  # a run that went wrong has more to teach
        return [
            Branch(signals, pause, self._unmeasured(question, _PauseAt(at, pause)), unpaused, count)
            for at, signals in lot.sample(steps, min(len(steps), _MOST_STEPS_BRANCHED))
            for pause in lot.sample(PAUSES, count)
        ]

    def _unmeasured(self, question: Question, policy: Policy) -> Rollout:
        return self.run(question, policy=policy, always_answer=True, without=",".join(SIGNALS))
