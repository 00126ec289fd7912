"""The two signals, the one decision, and what a pause brings."""

import pytest

from realm_cli.config import SIGNALS
from realm_cli.learned.fitted import fit_for
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Retrieved
from realm_cli.reasoning.pausing.confidence import ENOUGH, STATED
from realm_cli.reasoning.pausing.decide import decide
from tests.reasoning.lark import (
    DESK,
    LEADER,
    ONE_HOP,
    SEARCH,
    TWO_HOPS,
    files_delivered,
    one_hop,
    two_hops,
)
from tests.scripted import ScriptedModel, of_kind, run_with

NO_FIT = fit_for([], "any", "any", "free")


def step_saying(text, events):
    return next(step for step in events[-1].steps if step.text.endswith(text))


@pytest.mark.parametrize("entropy", [0, 0.5, 1])
def test_with_no_fit_low_confidence_alone_is_a_pause_and_full_confidence_is_none(entropy):
    signals = {"entity_entropy": entropy, "support": 1}
    assert decide(signals | {"confidence": 0}, NO_FIT).pause
    assert not decide(signals | {"confidence": 1}, NO_FIT).pause


def test_with_no_fit_entropy_decides_where_confidence_is_middling():
    def pauses(entropy):
        signals = ({"confidence": c / 20, "entity_entropy": entropy, "support": 1} for c in range(21))
        return sum(decide(each, NO_FIT).pause is not None for each in signals)

    assert pauses(1) > pauses(0)


def test_a_threshold_takes_the_place_of_the_fits_own():
    signals = {"confidence": 0.5, "entity_entropy": 0.5, "support": 1}
    assert [bool(decide(signals, NO_FIT, line).pause) for line in (0, 1)] == [True, False]


def test_low_confidence_pauses_a_step_that_the_evidence_backs(folder):
    model = two_hops()
    step = step_saying(LEADER, run_with(folder, model, TWO_HOPS, without="entity_entropy"))
    assert (step.paused, step.query, step.signals) == (True, SEARCH, {"confidence": 0, "support": 1})
    assert not any(probe in model.prompts("reason")[-1] for probe in (ENOUGH, STATED, "Question: desk"))


@pytest.mark.parametrize(
    ("step", "pauses"),
    [
        ('The passage says "its leader sits by the window".', True),
        ("I recall that it is led by Brian DePalma.", True),
        ('The passage says "It is led by Nadia Okoro".', False),
        ("There is no other information that contradicts this.", False),
        ("Hmm, maybe, but I am not sure. Wait.", False),
    ],
)
def test_an_invented_name_or_quotation_pauses_a_confident_step_and_a_hedge_does_not(folder, step, pauses):
    events = run_with(
        folder, one_hop(thought=f" let me see.\n\n{step}\n\n", search=SEARCH), ONE_HOP, effort="thorough"
    )
    weighed = step_saying(step, events)
    assert (weighed.paused, weighed.signals["confidence"]) == (pauses, 1) and weighed.uncertainty is not None


def test_confidence_is_asked_every_time_however_flat_it_has_been(folder):
    before = set(folder._directory.rglob("*"))
    for _ in range(12):
        assert run_with(folder, one_hop(), ONE_HOP, keep_trace=False)[-1].steps[0].signals["confidence"] == 1
    assert {path for path in folder._directory.rglob("*") if "sqlite" not in path.name} <= before


def test_a_reply_that_is_neither_yes_nor_no_is_no_confidence_at_all(folder):
    answer = run_with(folder, one_hop(confidence="8/10"), ONE_HOP)[-1]
    assert "confidence" not in answer.steps[0].signals and answer.answer == "Nadia Okoro"


def test_entropy_is_high_only_for_what_a_search_would_find_out_of_view(folder):
    steps = ["I need more on Nadia Okoro.", "I need more on Ada Byron.", "now the bilge comes into it."]
    model = ScriptedModel(thought="\n\n".join([" let me see.", *steps, "It builds a buoy."]))
    events = run_with(folder, model, TWO_HOPS, effort="thorough", max_pauses=0)
    named, absent, lower_case = (step_saying(step, events).signals["entity_entropy"] for step in steps)
    assert absent == 0 == step_saying("It builds a buoy.", events).signals["entity_entropy"]
    assert min(named, lower_case) > 0


def test_entropy_falls_once_the_passage_is_in_view_and_prefetch_had_the_name(folder):
    events = run_with(folder, two_hops(), TWO_HOPS)
    before, after = (step_saying(step, events).signals["entity_entropy"] for step in (LEADER, DESK))
    assert before > after and events[-1].prefetch_hit_rate > 0


@pytest.mark.parametrize("signal", SIGNALS)
def test_any_signal_can_be_left_out_and_is_then_not_measured(folder, signal):
    model = two_hops()
    signals = step_saying(LEADER, run_with(folder, model, TWO_HOPS, without=signal)).signals
    assert signals.keys() == {"confidence", "entity_entropy", "support"} - {signal}
    assert bool(model.prompts("confidence")) is (signal != "confidence")


@pytest.mark.parametrize(("rate", "confidence"), [(0.0, 0), (1.0, 1)])
def test_random_pauses_ignore_the_signals(folder, rate, confidence):
    events = run_with(
        folder, two_hops(confidence=confidence), TWO_HOPS, random_pauses=rate, effort="thorough"
    )
    assert step_saying(LEADER, events).paused is bool(rate)


@pytest.mark.parametrize("most", [0, 1, 3])
def test_no_pause_is_made_past_the_limit_and_none_delivers_anything_twice(folder, most):
    searches = ["Project Lark", "who leads a project", SEARCH, "weather buoy", "bilge pump"]
    thought = "".join(
        f"I still lack the {lacked}.\n\n" for lacked in ("room", "floor", "desk", "site", "town")
    )
    model = two_hops(thought=thought, confidence=0, search=searches)
    events = run_with(folder, model, TWO_HOPS, max_pauses=most)
    assert [step.query.split(";")[0] for step in events[-1].steps if step.paused] == searches[:most]
    delivered = [name for names in files_delivered(events) for name in names]
    assert len(delivered) == len(set(delivered))


def test_the_same_search_is_not_made_twice(folder):
    answer = run_with(folder, two_hops(confidence=0), TWO_HOPS, max_pauses=5)[-1]
    assert [step.query for step in answer.steps if step.paused] == [SEARCH]


def test_one_pause_may_ask_for_two_things(folder):
    events = run_with(
        folder, two_hops(search="Where is the desk of Nadia Okoro? What clogs the bilge pump?"), TWO_HOPS
    )
    assert {"nadia.md", "pumps.md"} <= set(files_delivered(events)[1])


def test_a_name_that_the_step_found_is_searched_for_even_if_the_model_only_asks_again(folder):
    events = run_with(folder, two_hops(search=TWO_HOPS), TWO_HOPS)
    assert step_saying(LEADER, events).query == f"{TWO_HOPS}; Nadia Okoro"
    assert events[-1].answer == "Brindle"


def test_a_doubt_at_the_first_look_is_searched_for_though_the_model_talks_itself_round(folder):
    events = run_with(folder, two_hops(confidence=[0, 1]), TWO_HOPS)
    assert step_saying(LEADER, events).paused and events[-1].answer == "Brindle"


def test_what_the_model_makes_up_at_first_sight_is_kept_out_of_its_thought(folder):
    model = two_hops(reason=[f"{LEADER} She sits in room 4471.", DESK], confidence=1, label="fact reasoning")
    assert step_saying("4471.", run_with(folder, model, TWO_HOPS)).paused
    assert LEADER in model.prompts("reason")[-1] and "4471" not in model.prompts("reason")[-1]


def test_a_pause_that_finds_nothing_says_so_to_the_model(folder):
    model = two_hops()
    events = run_with(folder, model, TWO_HOPS, paths=["lark.md"])
    assert files_delivered(events) == [["lark.md"], []] and events[-1].retrievals == 1
    assert prompts.NOTHING_MORE in model.prompts("thought")[-1]


def test_new_evidence_is_numbered_on_and_followed_by_the_question(folder):
    model = two_hops()
    shown = len(of_kind(Retrieved, run_with(folder, model, TWO_HOPS))[0].kept)
    after_the_step = model.prompts("reason")[1].partition(LEADER)[2]
    assert f"{prompts.MORE_EVIDENCE}[{shown + 1}] nadia.md" in after_the_step
    assert after_the_step.index("Brindle") < after_the_step.index(TWO_HOPS)


def test_a_pause_reads_on_in_a_section_whose_start_is_in_view(indexed):
    def paragraph(sentence):
        return " ".join(map(sentence.format, range(14)))

    start = paragraph("Valve {} of the bilge pump must be shut before you replace it.")
    rest = paragraph("Then tighten bolt {} by hand, slowly and with care.")
    realm = indexed({"pump.md": f"# Care\n\n{start}\n\n{rest}\n"}, hops=0)
    model = ScriptedModel("I lack the rest.", confidence=0, search="shut the valves of the bilge pump")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("realm_cli.reasoning.evidence.Evidence.first_look", _best_passage_alone)
        first, second, *_ = of_kind(Retrieved, run_with(realm, model, "How do I replace the bilge pump?"))
    assert "bolt 13" not in first.kept[0].quote and "bolt" in second.kept[0].quote


def _best_passage_alone(evidence, results, budget):
    return evidence.fit("", results[:1], [], budget)
