"""How much may be read and written for one question."""

from dataclasses import dataclass, replace

from realm_cli.config import Settings
from realm_cli.models.language import LanguageModel
from realm_cli.models.profile import profile_for


@dataclass(frozen=True)
class Budget:
    """In tokens, but for `pauses`."""

    first_look: int
    pause: int  # the evidence that one pause brings
    pauses: int
    thinking: int
    answer: int


# For two processor cores.
_BUDGETS = {
    "quick": Budget(first_look=450, pause=0, pauses=0, thinking=0, answer=160),
    "normal": Budget(first_look=640, pause=360, pauses=2, thinking=768, answer=192),
    "thorough": Budget(first_look=1300, pause=500, pauses=4, thinking=1536, answer=400),
}
_FIRST_LOOK_SHARE, _PAUSE_SHARE, _ANSWER_SHARE = 0.45, 0.12, 0.12  # of the context, at most


def budget_for(model: LanguageModel, settings: Settings) -> Budget:
    """A faster model spends half of its advantage on reading and thinking more, and is still done sooner."""
    base, growth, context = _BUDGETS[settings.effort], model.speed**0.5, model.context_size
    reading = growth * profile_for(model.name).evidence_share
    budget = Budget(
        first_look=int(min(base.first_look * reading, _FIRST_LOOK_SHARE * context)),
        pause=int(min(base.pause * reading, _PAUSE_SHARE * context)),
        pauses=round(base.pauses * growth**0.5),
        thinking=int(base.thinking * growth),
        answer=int(min(base.answer * growth, _ANSWER_SHARE * context)),
    )
    given = {"pauses": settings.max_pauses, "thinking": settings.max_thinking}
    if settings.effort == "quick" and settings.max_pauses:
        budget = replace(budget, pause=budget.first_look // 2)
    return replace(budget, **{name: value for name, value in given.items() if value is not None})
