"""One question being answered: what a strategy is handed."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from realm_cli.config import Settings, signals_in
from realm_cli.errors import RealmError
from realm_cli.learned.fitted import Fitted, StepKind, fit_for
from realm_cli.models.encoders.runtime import Checker
from realm_cli.models.language import LanguageModel
from realm_cli.models.loading import Loading
from realm_cli.models.profile import Profile, profile_for
from realm_cli.reasoning import prompts
from realm_cli.reasoning.conversation import Conversation
from realm_cli.reasoning.effort import Budget, budget_for
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.pausing.decide import Policy
from realm_cli.reasoning.scaffold.guided import GuidedSteps
from realm_cli.reasoning.scaffold.stating import Stating
from realm_cli.reasoning.scaffold.steered import SteeredSteps
from realm_cli.reasoning.speaker import Speaker
from realm_cli.retrieval.scope import Scope
from realm_cli.retrieval.search import Searcher


def step_kind(model: LanguageModel) -> StepKind:
    return "guided" if profile_for(model.name).has_scaffold else "free"


@dataclass
class Run:
    text: str  # of the question
    loading: Loading
    searcher: Searcher
    settings: Settings
    load_checker: Callable[[], Checker | None] = lambda: None  # None: the model checks
    scope: Scope = field(default_factory=Scope)
    always_answer: bool = False
    fits: Sequence[Fitted] = ()  # the first that suits the model is used
    policy: Policy | None = None  # in place of the one that the settings choose
    drafter: Loading | None = None  # a second, smaller model, for a strategy that has one

    def __post_init__(self) -> None:
        self.meter = Meter(self.loading)
        self.evidence = Evidence(self.searcher, self.scope, self.text, self.meter)

    @property
    def model(self) -> LanguageModel:
        return self.meter.model

    @property
    def profile(self) -> Profile:
        return profile_for(self.model.name)

    @cached_property
    def budget(self) -> Budget:
        return budget_for(self.model, self.settings, self.text)

    @cached_property
    def fit(self) -> Fitted:
        return fit_for(self.fits, self.model.name, self.settings.reranker, step_kind(self.model))

    def speaker(self, rules: str = prompts.RULES) -> Speaker:
        """With its prompt begun, so that the room for evidence is known."""
        self.load_checker()  # while the model loads, and before any work that a fault here would waste
        if self.profile.has_scaffold:
            return self.scaffold(self.model, has_steps=rules == prompts.RULES)
        if self.profile.states_first and self.model.chat.continues and rules != prompts.FROM_MEMORY:
            asks_confidence = "confidence" not in signals_in(self.settings.without)
            return self._begun(Stating(self.meter, self.text, self.budget, asks_confidence))
        return self._begun(Conversation(self.meter, self.text, self.budget, rules))

    def scaffold(self, model: LanguageModel, *, has_steps: bool = True) -> GuidedSteps:
        kind = SteeredSteps if profile_for(model.name).has_scaffold else GuidedSteps
        steps = kind(model, self.text, self.budget, has_steps)
        self._begun(steps)
        return steps

    def room(self) -> int:
        """Tokens that may be added to the prompt as it stands and still leave enough for the answer."""
        return self.model.room() - self.budget.reserve

    def _begun(self, speaker: Speaker) -> Speaker:
        speaker.begin("")
        if self.room() < 0:
            raise RealmError(
                f"The question does not fit a context of {self.model.context_size} tokens.",
                "Shorten it, or raise `context` in realm.toml.",
            )
        return speaker
