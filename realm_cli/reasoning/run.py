"""One question being answered: what a strategy is handed."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from realm_cli.config import Settings, signals_in
from realm_cli.learned.fitted import Fitted, StepKind, fit_for
from realm_cli.models.encoders.runtime import Checker
from realm_cli.models.language import LanguageModel
from realm_cli.models.loading import Loading
from realm_cli.models.profile import profile_for
from realm_cli.reasoning.answer import require_room, room_before_answer
from realm_cli.reasoning.checking.entailment import all_text
from realm_cli.reasoning.checking.exact import lacking, lacking_names
from realm_cli.reasoning.effort import Budget, budget_for
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.pausing.decide import Policy, by_lot, decide
from realm_cli.reasoning.pausing.pauser import Pauser
from realm_cli.reasoning.pausing.signals import Gauge
from realm_cli.reasoning.question import Question, understand
from realm_cli.reasoning.steps.claim import Stepper
from realm_cli.reasoning.steps.free import FreeSteps
from realm_cli.reasoning.steps.guided import GuidedSteps
from realm_cli.reasoning.steps.steering.steered import SteeredSteps
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result
from realm_cli.retrieval.scope import Scope
from realm_cli.retrieval.search import Searcher


def step_kind(model: LanguageModel, settings: Settings) -> StepKind:
    return "free" if settings.think and model.chat.think_tags else "guided"


@dataclass
class Run:
    text: str  # of the question
    loading: Loading
    searcher: Searcher
    settings: Settings
    checker: Checker | None = None  # None: the model checks
    scope: Scope = field(default_factory=Scope)
    always_answer: bool = False
    fits: Sequence[Fitted] = ()  # the first that suits the model is used
    policy: Policy | None = None  # in place of the one that the settings choose
    drafter: Loading | None = None  # a second, smaller model, for a strategy that has one
    labelled: Question | None = None  # once the model has said what kind of question it is

    def __post_init__(self) -> None:
        self.meter = Meter(self.loading)
        self.evidence = Evidence(self.searcher, self.scope, self.text, self.meter)

    @property
    def model(self) -> LanguageModel:
        return self.meter.model

    @property
    def question(self) -> Question:
        """The first use takes the model's prompt for itself."""
        # Not a cached_property: under Python 3.11 that would make all threads wait for this one's model.
        self.labelled = self.labelled or understand(self.model, self.text)
        return self.labelled

    @cached_property
    def budget(self) -> Budget:
        return budget_for(self.model, self.settings)

    @cached_property
    def fit(self) -> Fitted:
        return fit_for(
            self.fits, self.model.name, self.settings.reranker, step_kind(self.model, self.settings)
        )

    def guided_steps(self, model: LanguageModel) -> GuidedSteps:
        steps = SteeredSteps if profile_for(model.name).is_steered else GuidedSteps
        return steps(model, self.question, self.budget)

    def steps(self) -> Stepper:
        if step_kind(self.model, self.settings) == "free":
            return FreeSteps(self.model, self.question, self.budget, self._is_backed)
        return self.guided_steps(self.model)

    def pauser(self, stepper: Stepper) -> Pauser:
        settings = self.settings
        left_out = {*profile_for(self.model.name).flat_signals, *signals_in(settings.without)}
        gauge = Gauge(self.question, stepper, self.evidence, self.meter, left_out)
        policy: Policy = self.policy or (lambda signals, step: decide(signals, self.fit, settings.threshold))
        if not self.policy and settings.random_pauses is not None:
            policy = by_lot(settings.random_pauses, self.text, self.fit)
        return Pauser(self.question, stepper, self.evidence, self.meter, self.budget, policy, settings, gauge)

    def room(self) -> int:
        """Tokens that may be added to the prompt as it stands and still leave enough for the answer."""
        return room_before_answer(self.model, self.text, self.budget.answer)

    def require_room(self) -> int:
        return require_room(self.room(), self.model)

    def deliver(
        self, query: str, results: Sequence[Result], excerpts: list[Excerpt]
    ) -> Generator[Event, None, list[Excerpt]]:
        return (yield from self.evidence.deliver(query, results, excerpts, self.room()))

    def _is_backed(self, sentence: str) -> bool:
        evidence = all_text(self.evidence.excerpts)
        return not (
            lacking(sentence, evidence, self.text) or lacking_names(sentence, f"{self.text}\n{evidence}")
        )
