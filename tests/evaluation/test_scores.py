import numpy as np
import pytest

from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome
from realm_cli.evaluation.summary import bootstrap_interval, score, summarize


def said(answer, status="answered", sources=()):
    return Outcome(status, answer, list(sources), retrievals=1, tokens=100, seconds=2.0)


@pytest.mark.parametrize(
    ("outcome", "answers", "em", "f1"),
    [
        (said("The  U.S. Navy!"), ("us navy",), 1, 1),
        (said("Beresford"), ("Oliver Stone", "Bruce Beresford"), 0, 2 / 3),
        (said("York York"), ("New York",), 0, 1 / 2),
        (said("Theatre"), ("atre",), 0, 0),
        (said("Yes."), ("yes",), 1, 1),
        (said("yes, both are"), ("yes",), 0, 0),
        (said("no"), ("No Doubt",), 0, 0),
        (said(""), ("Ada",), 0, 0),
        (said("Ada", "not_found"), ("Ada",), 0, 0),
        (said(None, "not_found"), (), 1, 1),
        (said("Ada"), (), 0, 0),
    ],
)
def test_answer_scores(outcome, answers, em, f1):
    scores = score(Question(1, "?", answers), outcome)
    assert (scores["em"], scores["f1"]) == pytest.approx((em, f1))


def test_each_mean_covers_only_the_questions_it_applies_to():
    questions = [Question(1, "?", ("Ada",), ("a.md", "b.md")), Question(2, "?"), Question(3, "?", ())]
    outcomes = [said("Ada", sources=["x/b.md", "a.md"]), said("Bo"), said("Cy")]
    own = summarize(questions, {"realm": outcomes})["strategies"]["realm"]
    assert (own["questions"], own["em"], own["recall"], own["tokens"]) == (3, 0.5, 0.5, 100)
    assert (own["counts"]["em"], own["intervals"]["recall"], own["differences"]) == (2, None, {})


def test_the_interval_is_repeatable_and_agrees_with_the_normal_one():
    values = np.random.default_rng(1).normal(size=400)
    margin = 1.96 * values.std() / 20
    expected = [values.mean() - margin, values.mean() + margin]
    assert bootstrap_interval(values) == bootstrap_interval(values) == pytest.approx(expected, abs=0.01)


def test_pairing_finds_a_steady_gain_that_overlapping_intervals_hide():
    questions = [Question(number, "?", ("Ada",)) for number in range(60)]
    right = {"realm": 36, "single": 30}
    outcomes = {name: [said("Ada")] * n + [said("Bo")] * (60 - n) for name, n in right.items()}
    summary = summarize(questions, outcomes)
    realm, single = summary["strategies"].values()
    assert summary["baseline"] == "single"
    assert realm["intervals"]["f1"][0] < single["intervals"]["f1"][1]
    assert realm["differences"]["f1"]["mean"] == pytest.approx(0.1)
    assert realm["differences"]["f1"]["interval"][0] > 0
