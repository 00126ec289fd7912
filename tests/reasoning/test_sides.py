import pytest

from realm_cli.reasoning.steps.sides import compared
from tests.scripted import ScriptedModel, run_with


@pytest.mark.parametrize(
    ("question", "pair"),
    [
        ("Who was born earlier, Ann Lee or Bo Ek?", ("Ann Lee", "Bo Ek")),
        ("Was Tower of Sand or The Old Hall built first?", ("Tower of Sand", "The Old Hall")),
        ("Are both Heat (1995 film) and Thief from the same country?", ("Heat (1995 film)", "Thief")),
        ("which is older, the pier or the lighthouse", ("pier", "lighthouse")),
        ("Is spool_cap or keep_span larger?", ("spool_cap", "keep_span")),
        ("Who directed the film with Ann Lee and Bo Ek?", None),
        ("Under the policy, who approves claims of £500 or more?", None),
        ("Who is the first aider, Ann Lee or Bo Ek?", None),
        ("Was it built in 1950 or later?", None),
    ],
)
def test_the_two_things_compared(question, pair):
    assert compared(question) == pair


@pytest.mark.parametrize(
    "opening",
    [
        "When was the pier built? ->",
        "Which is older? -> was the pier built? ->",  # it compares at once, and is led to look a date up
        "When was the pier or the lighthouse built? ->",
    ],
)
def test_each_side_is_looked_up_before_realm_compares(realm, opening):
    model = ScriptedModel(f"{opening} 1950\n 1962\n", "the pier")
    answer = run_with(realm(), model, "Which is older, the pier or the lighthouse?")[-1]
    assert [step.text for step in answer.steps] == [
        "When was the pier built? -> 1950",
        "When was the lighthouse built? -> 1962",
        "Which is earlier, 1950 or 1962? -> 1950, pier",
    ]
