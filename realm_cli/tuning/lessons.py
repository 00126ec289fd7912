"""What one question teaches about pausing, and the fit that a set of such lessons gives."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from realm_cli.evaluation.metrics import normalize
from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted
from realm_cli.reasoning.events import Citation, Retrieved, Step
from realm_cli.reasoning.pausing.decide import Signals
from realm_cli.store.index import Index
from realm_cli.tuning.bandit import train_policy
from realm_cli.tuning.descent import fit_logistic
from realm_cli.tuning.rollouts import Branch, Roller, Rollout


@dataclass(frozen=True)
class LabelledStep:
    signals: Signals
    missing: bool  # a supporting file was not in view; without sources, the answer was not


@dataclass(frozen=True)
class Lesson:
    steps: list[LabelledStep]
    branches: list[Branch]


def study(roller: Roller, question: Question) -> Lesson:
    if not question.answers:
        return Lesson([], [])
    unpaused = roller.unpaused(question)
    return Lesson(label_steps(unpaused, roller.searcher.index), roller.branches(unpaused))


def label_steps(rollout: Rollout, index: Index) -> list[LabelledStep]:
    question = rollout.question
    supporting = {file_id for file_id, relative in index.files() if relative in question.sources}
    in_view: list[Citation] = []
    labelled = []
    for event in rollout.events:
        if isinstance(event, Retrieved):
            in_view += event.kept
        elif isinstance(event, Step) and event.signals:
            if supporting:
                missing = not supporting <= {index.file_at(citation.path) for citation in in_view}
            else:
                quoted = normalize(" ".join(citation.quote for citation in in_view))
                missing = not any(normalize(answer) in quoted for answer in question.answers or ())
            labelled.append(LabelledStep(event.signals, missing))
    return labelled


def learn(lessons: Sequence[Lesson], prior: Fitted) -> Fitted:
    steps = [step for lesson in lessons for step in lesson.steps]
    branches = [branch for lesson in lessons for branch in lesson.branches]
    missing = fit_logistic([step.signals for step in steps], [step.missing for step in steps], prior.missing)
    return replace(prior, missing=missing, policy=train_policy(branches, missing, prior.policy))
