"""Real runs of the thinking model on sample_corpus, replayed.

`make test-thinking` runs the model itself. After a change to what realm asks of it, record the runs again:

    pytest tests/reasoning/test_recorded.py --record
"""

import json
from pathlib import Path

import pytest

from realm_cli.api import Realm
from realm_cli.config import DEFAULT_CHECKER
from realm_cli.models.think_tags import tags_in
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Wrote
from tests.reasoning.lark import TWO_HOPS, two_hops
from tests.reasoning.recording import Recorder, Replay
from tests.scripted import of_kind, run_with

MODEL = "smollm3-3b"
RECORDED = Path(__file__).with_name("recorded.json")
ONE_HOP = "How many days of annual leave do Quillmere staff get?"
PAUSING = "Who directed the film that won Best Picture the year the Berlin Wall fell?"
UNANSWERABLE = "How many weeks of parental leave does Quillmere offer?"


@pytest.fixture(scope="module")
def real_model(pytestconfig, sample_index):
    is_wanted = pytestconfig.getoption("real_thinking") or pytestconfig.getoption("record")
    return Realm(sample_index, model=MODEL)._loading.wait() if is_wanted else None


@pytest.fixture
def ask(pytestconfig, sample_index, real_model):
    def run(question, **settings):
        recorded = json.loads(RECORDED.read_text(encoding="utf-8")) if RECORDED.exists() else {}
        model = Recorder(real_model) if real_model else Replay(recorded[question])
        options = {"checker": DEFAULT_CHECKER, "keep_trace": False} | settings
        events = run_with(Realm(sample_index), model, question, **options)
        if pytestconfig.getoption("record"):
            recorded[question] = model.recording()
            kept = {asked: recorded[asked] for asked in (ONE_HOP, PAUSING, UNANSWERABLE) if asked in recorded}
            RECORDED.write_text(json.dumps(kept, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
        shown = "".join(event.text for event in of_kind(Wrote, events))
        assert not tags_in(shown) and prompts.MORE_EVIDENCE not in shown
        return events[-1]

    return run


def cited(answer):
    return [citation.path.name for citation in answer.citations]


def test_a_real_answer_is_right_and_cited(ask):
    answer = ask(ONE_HOP)
    assert "27" in answer.answer and "leave.md" in cited(answer)


def test_a_real_pause_brings_what_the_first_look_lacks(ask):
    answer = ask(PAUSING)
    assert any(step.paused for step in answer.steps) and answer.retrievals > 1
    assert "Bruce Beresford" in answer.answer and "driving-miss-daisy.html" in cited(answer)


def test_what_the_folder_lacks_is_not_found_after_other_words_were_tried(ask):
    answer = ask(UNANSWERABLE)
    assert (answer.status, answer.citations) == ("not_found", []) and answer.searches > 1


def test_a_replay_repeats_the_run_that_was_recorded_and_no_other(folder):
    def outcome(model, **settings):
        answer = run_with(folder, model, TWO_HOPS, **settings)[-1]
        return answer.answer, answer.detail, [(s.text, s.signals, s.query) for s in answer.steps]

    recorder = Recorder(two_hops(confidence=[0.25, 0, 1]))
    first = outcome(recorder)
    recording = json.loads(json.dumps(recorder.recording()))
    assert first == outcome(Replay(recording)) and first[0] == "Brindle"
    with pytest.raises(AssertionError, match="record the runs again"):
        outcome(Replay(recording), effort="thorough")
