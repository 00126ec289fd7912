"""The two things that realm works out for a guided model: what is left to ask, and comparisons."""

import pytest

from realm_cli.reasoning.steps.claim import Claim
from realm_cli.reasoning.steps.comparison import comparison_step
from realm_cli.reasoning.steps.substitution import substitute


@pytest.mark.parametrize(
    ("question", "step", "rest"),
    [
        ("Where was the director of Heat born?", "Who directed Heat?", "Where was Ann Lee born?"),
        (
            "Who is the boss of the author of Memo (2020)?",
            "Who is the author of Memo (2020)?",
            "Who is the boss of Ann Lee?",
        ),
        (
            "At which site does the leader of Project Lark work?",
            "Who leads Project Lark?",
            "At which site does Ann Lee work?",
        ),
        ("what phone has the duty officer got", "Who is the duty officer?", "what phone has Ann Lee got"),
        ("Who directed Heat?", "Who directed Heat?", None),
        ("Who directed Heat and wrote Thief?", "Who directed Heat?", None),
        ("Who is the director of Heat and of Thief?", "Who is the director of Heat?", None),
        ("Where was the director of Heat born?", "When was Heat released?", None),
        ("Where was the director of Heat born?", "Who directed Thief?", None),
        ("Is the director of Heat or of Thief older?", "Who directed Heat?", None),
    ],
)
def test_an_answer_replaces_only_the_description_that_it_resolves(question, step, rest):
    assert substitute(question, step, "Ann Lee") == rest


@pytest.mark.parametrize("answer", ["30 months", "a long time", "2019"])
def test_an_amount_or_a_description_is_not_put_into_the_question(answer):
    assert substitute("When does the warranty on the Tern end?", "What is the Tern warranty?", answer) is None


def winner(question, *steps):
    claims = [Claim(step, step.split(" -> ")[0], (step.split(" -> ")[1],)) for step in steps]
    step = comparison_step(question, claims)
    return step and step.rpartition(", ")[2]


@pytest.mark.parametrize(
    ("word", "ann", "bo", "expected"),
    [
        ("earlier", "1952", "1904", "Bo Ek"),
        ("later", "3 May 1950", "April 30th, 1950", "Ann Lee"),
        ("more recently", "2020-01-09", "2020-01-10", "Bo Ek"),
        ("earlier", "1950", "May 1950", None),
        ("earlier", "300 BC", "200 BC", None),
        ("more", "£95,000", "£340,000", "Bo Ek"),
        ("less", "1 day", "2.5 days", "Ann Lee"),
        ("more", "2 GB", "512 MB", "Ann Lee"),
        ("longer", "90 minutes", "two hours", "Bo Ek"),
        ("more cheaply", "£30", "£50", None),
        ("more often", "5 minutes", "60 minutes", None),
        ("ranked higher", "1st", "4th", None),
        ("more", "£5", "$7", None),
        ("longer", "1904", "1952", None),
    ],
)
def test_dates_and_amounts_are_compared_only_when_that_is_safe(word, ann, bo, expected):
    steps = (f"And Ann Lee? -> {ann}", f"What about Bo Ek? -> {bo}")
    assert winner(f"Who got it {word}, Ann Lee or Bo Ek?", *steps) == expected


@pytest.mark.parametrize(
    ("asked", "ann", "bo", "verdict"),
    [
        ("Which country is {} from?", "Peru", "Chile", ""),  # left to the model
        ("Which country is {} from?", "Peru", "Peru", "yes"),
        ("Which country is {} from?", "USA", "United States", ""),
        ("Who trained {}?", "Cy Roe", "Di Fay", None),
    ],
)
def test_sameness_is_settled_only_for_the_respect_asked_about(asked, ann, bo, verdict):
    claims = [Claim("", asked.format(name), (value,)) for name, value in (("Ann Lee", ann), ("Bo Ek", bo))]
    step = comparison_step("Are Ann Lee and Bo Ek from the same country?", claims)
    assert (step and step.rpartition("->")[2].strip()) == verdict


def test_a_value_is_traced_back_to_its_side_of_the_question():
    steps = ["Who built Red Mill? -> Ann Lee", "Who built Old Hall? -> Bo Ek"]
    steps += ["When was Bo Ek born? -> 1901", "When was Ann Lee born? -> 1933"]
    assert winner("Which has the younger builder, Red Mill or Old Hall?", *steps) == "Red Mill"
