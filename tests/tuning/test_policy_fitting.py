import random
from dataclasses import replace

import pytest

from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted, Linear, fit_for
from realm_cli.reasoning.events import Answer, Concluded
from realm_cli.reasoning.pausing.decide import Pause, decide
from realm_cli.tuning.bandit import train_policy
from realm_cli.tuning.descent import fit_logistic
from realm_cli.tuning.lessons import LabelledStep, Lesson, learn
from realm_cli.tuning.not_found import fit_answerable
from realm_cli.tuning.rollouts import PAUSES, Branch, Rollout

NOTHING = Linear(0.0, {}, {})
BY_CONFIDENCE = Linear(0.0, {"confidence": -6.0}, {"confidence": 0.5})
UNFITTED = fit_for([], "m", "r", "free")


def rollout(is_right, retrievals=1, answers=("yes",), signals=None):
    answer = Answer("answered", "yes" if is_right else "no", [], [], [], [], retrievals, 1, 300, 0.0, "m")
    return Rollout(Question("q", "Is it?", answers), [Concluded("", True, "", signals=signals or {}), answer])


def branches(helps, count=300):
    """Runs with low confidence go wrong unless a pause `helps`; the others go right anyway."""
    lot = random.Random(0)
    drawn = [({"confidence": lot.random(), "noise": lot.random()}, lot.choice(PAUSES)) for _ in range(count)]
    return [
        Branch(s, pause, rollout(s["confidence"] > 0.4 or helps(pause), 2), rollout(s["confidence"] > 0.4), 1)
        for s, pause in drawn
    ]


@pytest.mark.parametrize("useful", [Pause("question", True), Pause("reasoning", False)])
def test_the_bandit_learns_when_to_pause_and_how(useful):
    heads = train_policy(branches(lambda pause: pause == useful), BY_CONFIDENCE, {})
    fit = replace(UNFITTED, missing=BY_CONFIDENCE, policy=heads)
    assert [decide({"confidence": confidence}, fit).pause for confidence in (0.1, 0.9)] == [useful, None]


def test_the_bandit_does_not_pay_for_pauses_that_never_help():
    heads = train_policy(branches(lambda pause: False), BY_CONFIDENCE, {})
    assert max(heads["pause"].chance({"uncertainty": each}) for each in (0, 0.5, 1)) < 0.5


def test_a_few_rows_move_a_fit_little_and_many_move_it_far():
    prior = Linear(0.0, {"x": 4.0}, {"x": 0.5})
    few, many = (fit_logistic([{"x": 0}, {"x": 1}] * n, [True, False] * n, prior) for n in (1, 200))
    assert many.weights["x"] < 0 < few.weights["x"] < 4


def test_a_fit_learns_which_signal_tells_and_is_used_as_it_is_for_its_own_model():
    steps = [LabelledStep({"confidence": 0.5, "entity_entropy": n % 2}, not n % 2) for n in range(200)]
    fit = learn([Lesson(steps, branches(bool, 10))], UNFITTED)
    assert fit.missing.weights["entity_entropy"] < 0 < UNFITTED.missing.weights["entity_entropy"]
    assert fit_for([Fitted.from_json(fit.to_json())], "m", "r", "free") == fit
    assert fit_for([fit], "m", "r", "guided").missing == UNFITTED.missing
    assert decide({"confidence": 0, "entity_entropy": 1}, fit).pause  # no fit switches that off


def test_the_not_found_line_withholds_few_real_answers_even_where_the_kinds_overlap():
    lot = random.Random(0)
    real, none = ([{"relevance": lot.gauss(mean, 0.2)} for _ in range(100)] for mean in (0.7, 0.3))
    outcomes = [rollout(True, signals=s) for s in real] + [
        rollout(False, answers=(), signals=s) for s in none
    ]
    line = fit_answerable(outcomes, NOTHING)
    assert sum(line.logit(s) < 0 for s in real) <= 3 and sum(line.logit(s) < 0 for s in none) >= 40
    assert fit_answerable(outcomes[:100], NOTHING) is NOTHING
