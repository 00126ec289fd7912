"""`realm tune` with the real tiny model, and what it stores."""

import json
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from realm_cli.api import Realm
from realm_cli.cli.main import app
from realm_cli.learned.fitted import Fitted, Linear
from realm_cli.learned.stored import Tuned, tuning_lock
from realm_cli.models.llama.model import LlamaModel
from realm_cli.tuning import tuner
from tests.scripted import ScriptedModel, run_with

KEEPERS = {
    "Arle": "Ann Lee",
    "Brin": "Bo Ek",
    "Cove": "Cy Roe",
    "Dunmar": "Di Fay",
    "Eske": "Ed Gow",
    "Holm": "Flo Hay",
}
QUESTION = "Who keeps the Arle depot?"


@pytest.fixture
def index(indexed):
    return indexed(
        {f"{n}.md": f"The {n} depot is kept by {keeper}." for n, keeper in KEEPERS.items()}
    )._directory


@pytest.fixture
def questions(tmp_path):
    rows = [
        {"question": f"Who keeps the {n} depot?", "answers": [k], "sources": [f"{n}.md"]}
        for n, k in KEEPERS.items()
    ]
    (file := tmp_path / "questions.jsonl").write_text("\n".join(map(json.dumps, rows)))
    return file


def realm(index, *arguments):
    result = CliRunner().invoke(app, [*map(str, arguments), "--index", str(index), "--json"])
    return result.exit_code, json.loads(result.stdout)


def test_it_compares_on_held_back_questions_keeps_only_what_is_better_and_resumes(
    index, questions, monkeypatch
):
    command = ("tune", questions, "--model", "tiny", "--retriever")
    _, first = realm(index, *command)
    assert (first["studied"], first["held_back"], first["out_of_time"]) == (4, 2, False)
    policy = first["policy"]
    assert (
        policy["kept"]
        is (policy["after"]["reward"] >= policy["before"]["reward"] + 0.01 and policy["after"]["f1"] > 0)
        is bool(Tuned.load(index).fits)
    )
    assert set(first["retriever"]["after"]) == {"reciprocal_rank"}

    (index / "tuned.json").unlink(missing_ok=True)
    monkeypatch.setattr(LlamaModel, "_next_token", None)  # a second run has nothing left to compute
    scores = iter([0.1, 0.9])
    monkeypatch.setattr(tuner, "_figures", lambda _: dict.fromkeys(("f1", "reward"), next(scores)))
    assert realm(index, *command)[1]["policy"]["kept"]
    assert [fit.fitted_with[0] for fit in Tuned.load(index).fits] == ["tiny"]

    assert [realm(index, "tune", "--reset")[1] for _ in range(2)] == [{"reset": True}, {"reset": False}]
    assert not (index / "tuning").exists()


def test_a_reset_is_refused_while_another_run_is_tuning(index):
    Tuned([Fitted.shipped()]).save(index)
    with tuning_lock(index):
        status, error = realm(index, "tune", "--reset")
    assert status == 2 and "is tuning" in error["error"] and Tuned.load(index).fits


def test_too_little_time_changes_nothing(index):
    status, report = realm(index, "tune", "--model", "tiny", "--minutes", "0.001")
    assert (status, report["out_of_time"], report["policy"]) == (0, True, None)
    assert not (index / "tuned.json").exists()


def test_a_stored_fit_decides_for_its_own_model_only(index):
    statuses = []
    for model in ("scripted", "another"):
        Tuned([replace(Fitted.shipped(), model=model, answerable=Linear(-1.0, {}, {}))]).save(index)
        statuses.append(run_with(Realm(index), ScriptedModel("", "Ann Lee"), QUESTION)[-1].status)
    assert statuses == ["not_found", "answered"]


@pytest.mark.parametrize(
    ("content", "hint"),
    [
        ("{", "--reset"),
        ("[]", "--reset"),
        ('{"version": NaN}', "--reset"),
        ('{"version": 1}', "--reset"),
        ('{"version": 99}', "Upgrade"),
    ],
)
def test_a_stored_file_that_cannot_be_read_is_named_and_left_alone(index, content, hint):
    (index / "tuned.json").write_text(content)
    status, error = realm(index, "search", "depot")
    assert status == 2 and "tuned.json" in error["error"] and hint in error["hint"]
    assert (index / "tuned.json").read_text() == content


@pytest.mark.parametrize(
    "arguments", [["--minutes", "0"], ["--minutes", "nan"], ["--reset", "--retriever"], ["FEW"]]
)
def test_bad_input_is_refused_before_a_model_is_fetched(index, questions, arguments):
    questions.write_text(questions.read_text().splitlines()[0])
    given = [questions if argument == "FEW" else argument for argument in arguments]
    status, error = realm(index, "tune", *given, "--model", "absent.gguf")
    assert status == 2 and error["hint"] and "absent" not in error["error"]
