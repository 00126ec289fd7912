import random

import pytest
from realm_cli.reasoning.pausing.policy import LearnedPolicy, Pause
from realm_cli.tuning.labels import LabelledStep
from realm_cli.tuning.proxy import train_proxy

from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted, Linear
from realm_cli.reasoning.events import Answer, Concluded
from realm_cli.tuning.bandit import train_policy
from realm_cli.tuning.descent import fit_logistic
from realm_cli.tuning.lessons import Lesson, learn
from realm_cli.tuning.not_found import fit_answerable
from realm_cli.tuning.rollouts import PAUSES, Branch, Rollout

NOTHING = Linear(0.0, {}, {})
BLANK = Fitted("m", "r", "guided", True, NOTHING, {}, NOTHING)


def rollout(is_right, retrievals=1, answers=("yes",), signals=None):
    answer = Answer("answered", "yes" if is_right else "no", [], [], [], [], retrievals, 1, 300, 0.0, "m")
    return Rollout(Question("q", "Is it?", answers), [Concluded("", True, "", signals=signals or {}), answer])


def branches(helps, count=300):
    """Runs with low support go wrong unless a pause `helps`; the others go right anyway."""
    lot = random.Random(0)
    drawn = [({"support": lot.random(), "noise": lot.random()}, lot.choice(PAUSES)) for _ in range(count)]
    return [
        Branch(s, pause, rollout(s["support"] > 0.4 or helps(pause), 2), rollout(s["support"] > 0.4), 1)
        for s, pause in drawn
    ]


@pytest.mark.parametrize("useful", [Pause("question", True), Pause("reasoning", False)])
def test_the_bandit_learns_when_to_pause_and_how(useful):
    heads = train_policy(branches(lambda pause: pause == useful), NOTHING, {})
    policy = LearnedPolicy(Fitted("m", "r", "guided", True, NOTHING, heads, NOTHING))
    assert [policy.decide({"support": support}, 0).pause for support in (0.1, 0.9)] == [useful, None]


def test_the_bandit_does_not_pay_for_pauses_that_never_help():
    heads = train_policy(branches(lambda pause: False), NOTHING, {})
    assert max(heads["pause"].chance({"support": support}) for support in (0, 0.5, 1)) < 0.5


def test_a_few_rows_move_a_fit_little_and_many_move_it_far():
    prior = Linear(0.0, {"x": 4.0}, {"x": 0.5})
    few, many = (fit_logistic([{"x": 0}, {"x": 1}] * n, [True, False] * n, prior) for n in (1, 200))
    assert many.weights["x"] < 0 < few.weights["x"] < 4


def test_the_proxy_learns_from_its_features():
    steps = [LabelledStep({}, {"hedges": n % 2, "length": n % 7}, False, n % 2 == 1) for n in range(120)]
    proxy = train_proxy(steps, "e")
    assert (
        proxy.confidence({"hedges": 1, "length": 3})
        < 0.3
        < 0.7
        < proxy.confidence({"hedges": 0, "length": 3})
    )


@pytest.mark.parametrize("tells", [False, True])
def test_confidence_is_kept_only_if_it_varies(tells):
    signals = [{"support": n % 2, "confidence": n % 2 if tells else 1.0} for n in range(20)]
    steps = [LabelledStep(each, {}, not each["support"], False) for each in signals]
    fit = learn([Lesson(steps, branches(bool, 10))], BLANK, "e")
    assert fit.asks_confidence is tells is ("confidence" in fit.missing.weights)
    assert Fitted.from_json(fit.to_json()) == fit


def test_the_not_found_line_withholds_few_real_answers_even_where_the_kinds_overlap():
    lot = random.Random(0)
    real, none = ([{"relevance": lot.gauss(mean, 0.2)} for _ in range(100)] for mean in (0.7, 0.3))
    outcomes = [rollout(True, signals=s) for s in real] + [
        rollout(False, answers=(), signals=s) for s in none
    ]
    line = fit_answerable(outcomes, NOTHING)
    assert sum(line.logit(s) < 0 for s in real) <= 3 and sum(line.logit(s) < 0 for s in none) >= 40
    assert fit_answerable(outcomes[:100], NOTHING) is NOTHING
