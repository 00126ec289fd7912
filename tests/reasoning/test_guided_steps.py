"""Steps in the scaffold's fixed form, for a model whose profile asks for them."""

import pytest

from realm_cli.reasoning.events import Wrote
from realm_cli.reasoning.scaffold.guided import GuidedSteps
from tests.reasoning.lark import ONE_HOP, TWO_HOPS, one_hop, sees_the_desk, two_hops
from tests.scripted import CHATML, of_kind, run_with

FIRST = "Who leads Project Lark? -> Nadia Okoro"
SECOND = "Where is the desk of Nadia Okoro?"


@pytest.fixture(autouse=True)
def _unsteered(monkeypatch):
    """The model's own sub-questions stand, as they do in the strategies that draft."""
    monkeypatch.setattr("realm_cli.reasoning.run.SteeredSteps", GuidedSteps)


def steps_of(folder, thought, **settings):
    """The threshold is such that only "unknown" or a made-up name causes a pause."""
    model = two_hops(thought=thought, name="small", template=CHATML)
    events = run_with(folder, model, TWO_HOPS, threshold=0.7, **settings)
    return model, events


@pytest.mark.parametrize("first_try", ["Paris", "unknown"])
def test_a_step_that_lacks_evidence_is_taken_back_and_answered_again_after_it(folder, first_try):
    model, events = steps_of(folder, f"{FIRST}\n{SECOND} -> {first_try}\n Brindle\nSo:")
    assert [(step.text, step.query) for step in events[-1].steps] == [
        (FIRST, None),
        (f"{SECOND} -> {first_try}", SECOND),
        (f"{SECOND} -> Brindle", None),
    ]
    before, _, after = model.prompts("reply")[-1].partition(f"{SECOND} ->")
    assert sees_the_desk(before) and after.startswith(" Brindle\n") and events[-1].answer == "Brindle"


def test_the_streamed_pieces_spell_the_steps(folder):
    _, events = steps_of(folder, f"{FIRST}\n{SECOND} -> Paris\n Brindle\nSo:")
    streamed = "".join(event.text for event in of_kind(Wrote, events) if not event.is_answer)
    assert streamed == "".join(step.text for step in events[-1].steps)


def test_a_step_is_not_paused_for_twice(folder):
    _, events = steps_of(folder, f"{SECOND} -> Paris\n Rome\nSo:")
    assert [step.paused for step in events[-1].steps] == [True, False]


def test_a_query_says_what_a_pronoun_stands_for(folder):
    _, events = steps_of(folder, f"{FIRST}\nWhere is her desk? -> unknown\n Brindle\nSo:")
    assert events[-1].steps[1].query == "Where is her desk? Nadia Okoro"


def test_a_repeated_sub_question_ends_the_steps(folder):
    model = one_hop(thought=f"{FIRST}\n" * 9, name="small", template=CHATML)
    answer = run_with(folder, model, ONE_HOP, without="entity_entropy")[-1]
    assert ([step.text for step in answer.steps], answer.status) == ([FIRST], "answered")


@pytest.mark.parametrize("hop_method", ["links", "treehop", "both"])
def test_a_pause_brings_evidence_under_every_way_of_hopping(folder, hop_method):
    _, events = steps_of(folder, f"{SECOND} -> Paris\n Brindle\n", hop_method=hop_method)
    assert (events[-1].retrievals, events[-1].answer) == (2, "Brindle")
