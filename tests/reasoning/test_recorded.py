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
# What each answer must hold, and a file that it must cite.
ANSWERABLE = {
    "How many days of annual leave do Quillmere staff get?": ("27", "leave.md"),
    "Why did a false flood warning go out at Lathe Bridge?": ("barge", "2024-06-lathe-bridge.txt"),
    "Who directed the film that won Best Picture the year the Berlin Wall fell?": (
        "Bruce Beresford",
        "driving-miss-daisy.html",
    ),
}
UNANSWERABLE = "How many weeks of parental leave does Quillmere offer?"


@pytest.fixture(scope="module")
def real_model(pytestconfig, sample_index):
    is_wanted = pytestconfig.getoption("real_thinking") or pytestconfig.getoption("record")
    return Realm(sample_index, model=MODEL)._loading.wait() if is_wanted else None


@pytest.fixture
def ask(pytestconfig, sample_index, real_model):
    def run(question):
        recorded = json.loads(RECORDED.read_text(encoding="utf-8")) if RECORDED.exists() else {}
        if not real_model and not recorded:
            pytest.skip("nothing is recorded yet")
        model = Recorder(real_model) if real_model else Replay(recorded[question])
        events = run_with(Realm(sample_index), model, question, checker=DEFAULT_CHECKER, keep_trace=False)
        if pytestconfig.getoption("record"):
            recorded[question] = model.recording()
            kept = {asked: recorded[asked] for asked in (*ANSWERABLE, UNANSWERABLE) if asked in recorded}
            RECORDED.write_text(json.dumps(kept, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
        shown = "".join(event.text for event in of_kind(Wrote, events))
        assert not tags_in(shown) and prompts.MORE_EVIDENCE not in shown
        return events[-1]

    return run


@pytest.mark.parametrize("question", ANSWERABLE)
def test_a_real_answer_is_right_and_cited(ask, question):
    answer, (held, file) = ask(question), ANSWERABLE[question]
    assert held in answer.answer and file in [citation.path.name for citation in answer.citations]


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
