"""The two signals, and the one decision."""

import pytest

from realm_cli.learned.fitted import fit_for
from realm_cli.reasoning import prompts
from realm_cli.reasoning.pausing.decide import decide
from tests.reasoning.lark import DESK, LEADER, ONE_HOP, SEARCH, TWO_HOPS, files_delivered, one_hop, two_hops
from tests.scripted import CHATML, ScriptedModel, run_with

NO_FIT = fit_for([], "any", "any", "free")
BOTH_STEPS = f"{LEADER}\n\n{DESK}\n</think>"


def step_saying(text, events):
    return next(step for step in events[-1].steps if step.text == text)


def searches(events):
    return [step.query for step in events[-1].steps if step.paused]


@pytest.mark.parametrize("entropy", [0, 0.25, 0.5])
def test_with_no_fit_low_confidence_alone_is_a_pause_and_full_confidence_is_none(entropy):
    assert decide({"entity_entropy": entropy, "confidence": 0}, NO_FIT).pause
    assert not decide({"entity_entropy": entropy, "confidence": 1}, NO_FIT).pause


def test_with_no_fit_entropy_decides_where_confidence_is_middling():
    def pauses(entropy):
        signals = ({"confidence": c / 20, "entity_entropy": entropy} for c in range(21))
        return sum(decide(each, NO_FIT).pause is not None for each in signals)

    assert pauses(0.5) > pauses(0)


def test_with_no_fit_what_is_made_up_is_a_pause_at_any_confidence():
    assert decide({"entity_entropy": 1, "confidence": 1}, NO_FIT).pause


def test_a_threshold_takes_the_place_of_the_fits_own():
    signals = {"confidence": 0.5, "entity_entropy": 0.5}
    assert [bool(decide(signals, NO_FIT, line).pause) for line in (0, 1)] == [True, False]


def test_low_confidence_pauses_and_the_probes_leave_no_mark(folder):
    step = step_saying(LEADER, run_with(folder, model := two_hops(), TWO_HOPS, without="entity_entropy"))
    assert (step.paused, step.query, step.signals) == (True, SEARCH, {"confidence": 0})
    assert not any(text in model.prompts("reply")[-1] for text in (prompts.VOTE, prompts.WHAT_IS_MISSING))


def test_a_hedge_does_not_pause_a_confident_step(folder):
    step = "Hmm, maybe Nadia Okoro, but I am not sure."
    weighed = step_saying(step, run_with(folder, one_hop(thought=step, missing="SEARCH: more"), ONE_HOP))
    assert (weighed.paused, weighed.signals["confidence"]) == (False, 1)


def test_confidence_can_rise_during_a_thought(folder):
    model = one_hop(thought=BOTH_STEPS, confidence=[0.5, 1], missing=f"SEARCH: {SEARCH}")
    verdicts = iter([False, True, False])  # the first step stands, and the second would pause on its word

    def policy(signals, fit, threshold):
        return decide(signals, fit, 0 if next(verdicts) else 1)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("realm_cli.reasoning.pausing.pauser.decide", policy)
        steps = run_with(folder, model, ONE_HOP)[-1].steps
    assert [(step.signals["confidence"], step.paused) for step in steps] == [(0.5, False), (1, False)]


@pytest.mark.parametrize(
    ("said", "confidence"),
    [("Yes, 90", 0.9), ("**No** (20%)", 0.2), ("No, 90", 0.1), ("Ja", 1), ("70", 0.7), ("Perhaps", None)],
)
def test_a_model_that_gives_one_sample_states_its_confidence(folder, said, confidence):
    model = one_hop(thought=LEADER, confidence=said)
    model.samples = 1
    events = run_with(folder, model, ONE_HOP, paths=["lark.md"])
    assert step_saying(LEADER, events).signals.get("confidence") == confidence


def test_a_stated_confidence_may_bring_its_request_along(folder):
    model = two_hops(confidence=[f"No, 10\nSEARCH: {SEARCH}", "Yes, 95"])
    model.samples = 1
    assert searches(run_with(folder, model, TWO_HOPS)) == [SEARCH] and not model.prompts("missing")


def test_a_model_that_lacks_nothing_can_say_so_and_is_asked_once(folder):
    model = one_hop(thought=f"{LEADER}\n\nSo not Bo Ek.\n\n{DESK}\n</think>", confidence=0)
    events = run_with(folder, model, ONE_HOP)
    assert (searches(events), len(model.prompts("missing")), events[-1].answer) == ([], 1, "Nadia Okoro")


def test_entropy_is_high_for_what_a_search_would_find_and_highest_for_a_made_up_name(folder):
    steps = ["I need more on Nadia Okoro.", "I need more on Ada Byron.", "now the bilge comes into it."]
    events = run_with(folder, ScriptedModel("NOT FOUND", thought="\n\n".join(steps)), TWO_HOPS)
    named, absent, lower_case = (step_saying(step, events).signals["entity_entropy"] for step in steps)
    assert 0 < min(named, lower_case) <= named < absent == 1


def test_entropy_falls_once_the_passage_is_in_view_and_prefetch_had_the_name(folder):
    events = run_with(folder, two_hops(thought=BOTH_STEPS), TWO_HOPS)
    before, after = (step_saying(step, events).signals["entity_entropy"] for step in (LEADER, DESK))
    assert before > after and events[-1].prefetch_hit_rate > 0


def test_the_entropy_of_not_found_is_that_of_the_question(folder):
    model = ScriptedModel(reply="NOT FOUND", template=CHATML)
    events = run_with(folder, model, "Where does the leader of Project Lark sit, in Brindle?", threshold=1)
    assert step_saying("Not found.", events).signals["entity_entropy"] > 0


@pytest.mark.parametrize("signal", ["confidence", "entity_entropy"])
def test_any_signal_can_be_left_out_and_is_then_not_measured(folder, signal):
    signals = step_saying(LEADER, run_with(folder, model := two_hops(), TWO_HOPS, without=signal)).signals
    assert signals.keys() == {"confidence", "entity_entropy"} - {signal}
    assert bool(model.prompts("confidence")) is (signal != "confidence")


@pytest.mark.parametrize(("rate", "confidence"), [(0.0, 0), (1.0, 1)])
def test_random_pauses_ignore_the_signals(folder, rate, confidence):
    events = run_with(folder, two_hops(confidence=confidence), TWO_HOPS, random_pauses=rate)
    assert step_saying(LEADER, events).paused is bool(rate)


@pytest.mark.parametrize("most", [0, 1, 3])
def test_no_pause_is_made_past_the_limit_and_none_delivers_anything_twice(folder, most):
    wanted = ["Project Lark", "who leads a project", SEARCH, "weather buoy", "bilge pump"]
    thought = "".join(f"I lack the room of {name} Byron.\n\n" for name in ("Ada", "Bo", "Cy", "Di", "Ed"))
    model = two_hops(thought=thought, confidence=0, missing=[f"SEARCH: {query}" for query in wanted])
    events = run_with(folder, model, TWO_HOPS, max_pauses=most)
    delivered = [name for names in files_delivered(events) for name in names]
    assert searches(events) == wanted[:most] and len(delivered) == len(set(delivered))


def test_the_same_search_is_not_made_twice(folder):
    assert searches(run_with(folder, two_hops(confidence=0), TWO_HOPS, max_pauses=5)) == [SEARCH]
