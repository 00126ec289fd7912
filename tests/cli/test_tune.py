"""`realm tune` with a scripted model and the real tiny one, and what it stores."""

import json
import re
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from realm_cli.api import Realm
from realm_cli.cli.main import app
from realm_cli.config import DEFAULT_RERANKER
from realm_cli.learned.fitted import Linear, fit_for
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
FIT = fit_for([], "scripted", DEFAULT_RERANKER, "free")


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


def keeper():
    """It thinks, and knows the keeper of the depot that is asked about if that passage is in view."""

    def reply(prompt):
        depot = re.findall(r"Who keeps the (\w+)", prompt)[-1]
        name = KEEPERS[depot]
        return f"{name}\nThe {depot} depot is kept by {name}." if name in prompt else "NOT FOUND"

    return ScriptedModel(
        reply=reply, thought="".join(f"I look at line {number}.\n</think>" for number in range(999))
    )


@pytest.mark.parametrize("kept", [False, True])
def test_a_thinking_models_fit_is_kept_only_if_it_is_better_on_held_back_questions(
    index, questions, use_model, monkeypatch, kept
):
    use_model(keeper())
    if kept:
        scores = iter([0.1, 0.9])
        monkeypatch.setattr(tuner, "_figures", lambda _: dict.fromkeys(("f1", "reward"), next(scores)))
    _, report = realm(index, "tune", questions, "--retriever")
    assert (report["studied"], report["held_back"], report["out_of_time"]) == (4, 2, False)
    assert report["policy"]["kept"] is kept and (kept or report["policy"]["before"]["f1"] == 1)
    assert [fit.fitted_with for fit in Tuned.load(index).fits] == [FIT.fitted_with] * kept
    assert set(report["retriever"]["after"]) == {"reciprocal_rank"}
    realm(index, "tune", "--reset")
    assert realm(index, "tune", "--reset")[1] == {"reset": False} and not (index / "tuning").exists()


def test_a_rollout_in_which_the_model_fails_is_a_miss_and_tuning_goes_on(index, questions, use_model):
    use_model(ScriptedModel(reply="", thought="I look.\n</think>" * 999))
    status, report = realm(index, "tune", questions)
    assert (status, report["studied"], report["policy"]["kept"]) == (0, 4, False)
    assert (report["policy"]["before"]["f1"], report["policy"]["before"]["not_found"]) == (0, 0)


@pytest.mark.slow
def test_a_second_run_with_a_real_model_has_nothing_left_to_compute(index, questions, monkeypatch):
    monkeypatch.setenv("REALM_MAX_THINKING", "10")
    first = realm(index, "tune", questions, "--model", "tiny")
    (index / "tuned.json").unlink(missing_ok=True)
    monkeypatch.setattr(LlamaModel, "_next_token", None)
    assert realm(index, "tune", questions, "--model", "tiny") == first and first[1]["studied"] == 4


def test_a_reset_is_refused_while_another_run_is_tuning(index):
    Tuned([FIT]).save(index)
    with tuning_lock(index):
        status, error = realm(index, "tune", "--reset")
    assert status == 2 and "is tuning" in error["error"] and Tuned.load(index).fits


def test_too_little_time_changes_nothing(index, questions, use_model):
    use_model(keeper())
    status, report = realm(index, "tune", questions, "--minutes", "1e-9")
    assert (status, report["out_of_time"], report["policy"]) == (0, True, None)
    assert not (index / "tuned.json").exists()


def test_a_stored_fit_decides_for_its_own_model_only(index):
    statuses = []
    for model in ("scripted", "another"):
        Tuned([replace(FIT, model=model, answerable=Linear(-1.0, {}, {}))]).save(index)
        statuses.append(run_with(Realm(index), keeper(), QUESTION)[-1].status)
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
