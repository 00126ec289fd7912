import gzip
import json
from dataclasses import replace

import pytest

from realm_cli.learned.fitted import QUERIES, Fitted
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Notice, Step
from realm_cli.reasoning.pausing.confidence import is_flat
from realm_cli.reasoning.pausing.policy import LearnedPolicy, uncertainty_of
from tests.scripted import ScriptedModel, of_kind, run_with

QUESTION = "Where does the leader of Project Lark sit?"
LEADER = "Who leads Project Lark? -> Nadia Okoro\n"


def steps_of(realm, script, question=QUESTION, **model):
    return run_with(realm, ScriptedModel(script, "Brindle", **model), question)[-1].steps


def test_an_entity_that_is_only_named_differs_from_one_that_the_folder_lacks(realm):
    described, named = steps_of(realm(max_pauses=0), f"{LEADER} Brindle\n")
    (lacking,) = steps_of(realm(max_pauses=0), "Who is Ada Byron? -> unknown\n")
    assert [(s.signals["undescribed"], s.signals["absent"]) for s in (described, named, lacking)] == [
        (0, 0),
        (1, 0),
        (0, 1),
    ]
    assert "entity_entropy" not in lacking.signals


def test_entropy_covers_lower_case_terms_and_identifiers(indexed):
    files = {f"{n}.md": f"Set spool_cap to {n} on printer {n}." for n in range(12)}
    realm = indexed(files | {"pump.md": "The bilge is drained weekly."})
    (rare,) = steps_of(realm, "So: weekly\n", "when is the bilge drained")[:1]
    (common,) = steps_of(realm, "what is spool_cap? -> unknown\n", "what is spool_cap?")[:1]
    assert rare.signals["entity_entropy"] == 0 and common.signals["entity_entropy"] > 0.8


def test_the_look_ahead_sees_what_a_search_would_add(realm):
    answered, open_still, *_ = steps_of(realm(), f"{LEADER} Paris\n Brindle\n")
    assert answered.signals["lookahead"] < 0.5 < open_still.signals["lookahead"]


def test_only_a_borderline_step_is_sampled_again(realm):
    (clear,) = steps_of(realm(), LEADER, "Who leads Project Lark?")
    script = f"{LEADER} Ann\n Bo\n Cy\n Nadia Okoro\n"
    borderline, _ = steps_of(realm(threshold=clear.uncertainty + 0.01), script, "Who leads Project Lark?")
    assert "consistency" not in clear.signals
    assert borderline.signals["consistency"] == 0 and borderline.paused


@pytest.mark.parametrize(
    ("readings", "flat"),
    [
        ([(1.0, 0.9)] * 8 + [(1.0, 0.0)] * 2, True),
        ([(None, 0.0)] * 10, True),
        ([(1.0, 0.0)] * 9, False),  # too few to tell
        ([(1.0, 0.9)] * 20, False),  # it has had no cause for doubt
        ([(0.95, 0.9)] * 18 + [(0.2, 0.0)] * 2, False),
    ],
)
def test_what_counts_as_flat(readings, flat):
    assert is_flat(readings) is flat


def test_a_flat_model_stops_being_asked_and_the_trace_says_so(realm):
    runs, configured = [], realm()
    for number in range(7):
        model = ScriptedModel(f"{LEADER} Paris\n Brindle\n", "Brindle")
        runs.append((run_with(configured, model, QUESTION, remember=number > 0), model))
    (first, asked), (last, spared) = runs[0], runs[-1]
    assert "confidence" in first[-1].steps[0].signals and "proxy" not in first[-1].steps[0].decision
    assert "proxy_confidence" in last[-1].steps[0].signals and "proxy" in last[-1].steps[0].decision
    assert [any(p.endswith(prompts.GUIDED_PROBE) for p in m.prompts) for m in (asked, spared)] == [
        True,
        False,
    ]
    assert not of_kind(Notice, last)


@pytest.mark.parametrize(("signal", "sure", "doubtful"), [("confidence", 1, 0), ("entity_entropy", 0, 1)])
def test_without_a_fit_the_papers_signals_carry_weight(signal, sure, doubtful):
    usual = {"confidence": 0.8, "entity_entropy": 0.4, "support": 0.8, "lookahead": 0.3}
    low, high = (uncertainty_of(usual | {signal: value}, None) for value in (sure, doubtful))
    assert high - low >= 0.2


def test_a_signal_that_is_left_out_is_neither_measured_nor_acted_on(realm):
    steps = steps_of(realm(without="support, Confidence", threshold=0.9), f"{LEADER} Paris\n")
    assert [step.paused for step in steps] == [False, False]
    assert not {"support", "confidence"} & steps[1].signals.keys() and "lookahead" in steps[1].signals


@pytest.mark.parametrize(("rate", "paused"), [(0.0, False), (1.0, True)])
def test_random_pauses_ignore_the_signals(realm, rate, paused):
    steps = steps_of(realm(random_pauses=rate, max_pauses=1), f"{LEADER} Nadia Okoro\n Paris\n")
    assert steps[0].paused is paused and not steps[-1].paused


def test_the_shipped_policy_pauses_for_a_missing_hop_and_not_for_a_backed_step():
    policy = LearnedPolicy(Fitted.shipped())
    backed = {"support": 0.98, "lookahead": 0.05, "undescribed": 0.0, "unread": 0.05, "coverage": 1.0}
    lacking = {"support": 0.0, "lookahead": 0.9, "undescribed": 1.0, "unread": 0.4, "coverage": 0.6}
    assert policy.decide(backed, 0).pause is None and policy.decide(lacking, 0).pause.query in QUERIES
    assert policy.decide(backed, 0).uncertainty < 0.5 < policy.decide(lacking, 0).uncertainty


@pytest.mark.parametrize(("threshold", "reason"), [(None, "pays"), (0.9, "0.9")])
def test_a_fit_is_used_for_its_own_model_unless_a_threshold_is_set(realm, monkeypatch, threshold, reason):
    fit = replace(Fitted.shipped(), model="scripted")
    monkeypatch.setattr(Fitted, "shipped", lambda: fit)
    assert reason in steps_of(realm(threshold=threshold), LEADER, "Who leads Project Lark?")[0].decision


def test_prefetch_has_the_entities_of_the_evidence_ready(realm):
    answer = run_with(realm(), ScriptedModel("Who leads Project Lark? -> Ada Byron\n", "x"), QUESTION)[-1]
    assert 0 < answer.prefetch_hit_rate < 1


def test_real_thoughts_ask_for_a_pause_at_one_step_in_three_at_most(realm, llama_models, shared):
    """They were written with no evidence at all, so this is the worst case."""
    template = (llama_models / "Qwen-Qwen3-0.6B.jinja").read_text(encoding="utf-8")
    with gzip.open(shared / "data" / "reasoning-traces.jsonl.gz", "rt", encoding="utf-8") as lines:
        traces = [json.loads(line) for line in lines][::15]
    configured, steps = realm(max_thinking=50_000, max_pauses=50), []
    for trace in traces:
        model = ScriptedModel(
            f"{trace['thinking']}\n</think>", "x", template=template, confidence="80", context_size=60_000
        )
        steps += of_kind(Step, run_with(configured, model, trace["question"], keep_trace=False))
    asking = [step for step in steps if step.paused or ", but " in step.decision]
    assert 0 < len(asking) <= len(steps) / 3
