"""Real runs of the thinking model on sample_corpus, replayed.

`make test-thinking` runs the model itself. After any change to what it is shown, record the runs again:

    pytest tests/reasoning/test_recorded.py --record
"""

import json
import os
import shutil
from datetime import date
from pathlib import Path

import pytest

from realm_cli.api import Realm
from realm_cli.config import DEFAULT_CHECKER
from realm_cli.models.speeds import TWO_CORES, remember_speed
from realm_cli.models.think_tags import tags_in
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Wrote
from realm_cli.retrieval.cues import timing
from tests.conftest import CHECKOUT
from tests.reasoning.lark import TWO_HOPS, two_hops
from tests.reasoning.recording import HOW_TO_RECORD, Recorder, Replay, recorded_encoders
from tests.scripted import of_kind, run_with

MODEL = "smollm3-3b"
RECORDED = Path(__file__).with_name("recorded.json")
ONE_HOP = "How many days of annual leave do Quillmere staff get?"
PAUSING = "Who directed the film that won Best Picture the year the Berlin Wall fell?"
UNANSWERABLE = "How many weeks of parental leave does Quillmere offer?"
SETTINGS = {"checker": DEFAULT_CHECKER, "keep_trace": False, "speed": TWO_CORES}


class FixedDate(date):
    @classmethod
    def today(cls):
        return date(2026, 6, 1)


@pytest.fixture(autouse=True)
def _same_day(monkeypatch):
    for module in (prompts, timing):
        monkeypatch.setattr(module, "date", FixedDate)


@pytest.fixture
def texts_encoded_once():
    """Not here: other tests know outputs that were not recorded."""


@pytest.fixture(scope="module")
def _same_encoders(pytestconfig):
    with recorded_encoders(RECORDED.with_suffix(".npz"), pytestconfig.getoption("record")):
        yield


@pytest.fixture(scope="module")
def corpus(tmp_path_factory, _same_encoders):
    """A copy whose files' times are fixed, as a checkout's are not."""
    root = tmp_path_factory.mktemp("recorded")
    for file in shutil.copytree(CHECKOUT / "sample_corpus", root / "sample_corpus").rglob("*"):
        os.utime(file, (1_750_000_000, 1_750_000_000))
    realm = Realm(root / ".realm")
    realm.index(root / "sample_corpus")
    return realm


@pytest.fixture(scope="module")
def real_model(pytestconfig, corpus):
    is_wanted = pytestconfig.getoption("real_thinking") or pytestconfig.getoption("record")
    return Realm(corpus._directory, model=MODEL)._loading.wait() if is_wanted else None


@pytest.fixture
def ask(pytestconfig, corpus, real_model):
    def run(question):
        recorded = json.loads(RECORDED.read_text(encoding="utf-8"))
        assert real_model or question in recorded, f"This run is not recorded yet: {HOW_TO_RECORD}"
        model = Recorder(real_model) if real_model else Replay(recorded[question])
        events = run_with(corpus, model, question, **SETTINGS)
        if pytestconfig.getoption("record"):
            recorded[question] = model.finished()
            kept = {asked: recorded[asked] for asked in (ONE_HOP, PAUSING, UNANSWERABLE) if asked in recorded}
            RECORDED.write_text(json.dumps(kept, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
        shown = "".join(event.text for event in of_kind(Wrote, events))
        assert not tags_in(shown) and prompts.MORE_EVIDENCE not in shown
        return events[-1]

    return run


def quoted(answer):
    return " ".join(f"{citation.path.name}: {citation.quote}" for citation in answer.citations)


def test_a_real_answer_is_right_and_cited(ask):
    answer = ask(ONE_HOP)
    assert "27" in answer.answer and "leave.md" in quoted(answer)


def test_a_real_pause_brings_what_the_first_look_lacks(ask):
    answer = ask(PAUSING)
    assert any(step.paused for step in answer.steps) and answer.retrievals > 1
    assert "Bruce Beresford" in answer.answer and "Bruce Beresford" in quoted(answer)


def test_what_the_folder_lacks_is_not_found(ask):
    answer = ask(UNANSWERABLE)
    assert (answer.status, answer.citations) == ("not_found", [])


def outcome(realm, model, **changes):
    answer = run_with(realm, model, TWO_HOPS, **SETTINGS | changes)[-1]
    return answer.answer, answer.detail, [(step.text, step.signals, step.query) for step in answer.steps]


@pytest.fixture
def recorded_run(folder):
    recorder = Recorder(two_hops(confidence=[0.25, 1]))
    return outcome(folder, recorder), json.loads(json.dumps(recorder.finished()))


def test_a_replay_repeats_its_run_in_another_place_and_on_a_faster_machine(folder, recorded_run, tmp_path):
    first, recording = recorded_run
    moved = shutil.copytree(folder._directory.parent, tmp_path / "elsewhere")
    remember_speed(recording["name"], 1000, 1000, 1)
    assert outcome(Realm(moved / ".realm", hops=0), Replay(recording)) == first and first[0] == "Brindle"


@pytest.mark.parametrize("changed", ["VOTE", "WHAT_IS_MISSING", "MORE_EVIDENCE"])
def test_a_replay_fails_when_a_prompt_changes_by_a_letter(folder, recorded_run, monkeypatch, changed):
    monkeypatch.setattr(prompts, changed, getattr(prompts, changed).replace("e", "a", 1))
    with pytest.raises(AssertionError, match="--record"):
        outcome(folder, Replay(recorded_run[1]))
