"""The strategies through the command line."""

import json

import numpy as np
import pytest

from realm_cli.api import Realm
from realm_cli.learned.strategy_parts import save_learned
from realm_cli.models.loading import Loading
from realm_cli.strategies.catalogue import STRATEGIES
from tests.cli.site import QUESTION, realm
from tests.scripted import Watched


def not_ready(*arguments):
    listed = json.loads(realm("strategies", "--json", *arguments).stdout)["strategies"]
    return {each["name"] for each in listed if not each["ready"]}


def write_questions(folder):
    wordings = [QUESTION, "What is the code of the gate?", "Which code has the gate?"]
    rows = [{"question": text, "answers": ["4471"]} for text in [*wordings, *map(str.lower, wordings)]]
    (folder / "q.jsonl").write_text("\n".join(map(json.dumps, rows)))


def evaluate(folder, names, *options):
    chosen = [word for name in names for word in ("--strategy", name)]
    result = realm("eval", "q.jsonl", "--out", "rows", "--limit", "1", *chosen, *options)
    assert result.exit_code == 0, result.stderr
    return {row["strategy"]: row for row in map(json.loads, (folder / "rows").read_text().splitlines())}


def test_after_tuning_every_strategy_answers(folder, use_model, monkeypatch):
    def reply(prompt):
        code = 4471 if "4471" in prompt else 9
        return f" {code}\nThe gate code is {code}."

    def insight(text, prompt):
        return {"hidden": np.array([999.0 * (text == " 9"), 1]), "attention": np.ones(len(prompt))}

    model = use_model(Watched(reply=reply, insight=insight))
    monkeypatch.setattr(Realm, "_drafter", Loading("drafter", lambda: model))
    write_questions(folder)
    untuned = realm("eval", "q.jsonl", "--out", "rows", "--strategy", "skr")
    assert "realm tune --strategy skr" in untuned.stderr
    for name in ("skr", "adaptive-rag", "probing-rag"):
        report = json.loads(realm("tune", "q.jsonl", "--strategy", name, "--json").stdout)
        assert (report["studied"], report["kept"]) == (6, True), report
    rows = evaluate(folder, STRATEGIES, "--draft-model", "drafter")
    # No word of the model's is uncertain, so dragin never searches.
    expected = dict.fromkeys(STRATEGIES, "4471") | {"none": "9", "dragin": "9"}
    assert {name: row["answer"] for name, row in rows.items()} == expected
    realm("ask", QUESTION, "--strategy", "probing-rag")
    assert realm("trace", "--html", "run.html").exit_code == 0
    assert json.loads(realm("tune", "--reset", "--json").stdout)["reset"]


@pytest.mark.slow
def test_the_strategies_that_watch_or_draft_run_on_a_real_model(folder, monkeypatch):
    """Whatever it says."""
    for name, value in {"MODEL": "tiny", "MAX_PAUSES": "1", "MAX_THINKING": "10"}.items():
        monkeypatch.setenv(f"REALM_{name}", value)
    assert not_ready() == {"skr", "adaptive-rag", "probing-rag", "skill-rag", "speculative-rag"}
    save_learned(folder / ".realm", "probe", "tiny", {"bias": -1, "weights": {}, "usual": {}})
    assert not_ready("--draft-model", "tiny") == {"skr", "adaptive-rag"}
    write_questions(folder)
    names = ["flare", "dragin", "probing-rag", "speculative-rag"]
    rows = evaluate(folder, names, "--draft-model", "tiny")
    assert list(rows) == names and all(row["tokens"] > 0 for row in rows.values())


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"version": 9}', "newer realm")])
def test_an_unreadable_store_is_named(folder, content, message):
    (folder / ".realm" / "strategies.json").write_text(content)
    assert message in realm("ask", QUESTION, "--strategy", "skr").stderr


def test_a_strategy_with_nothing_to_learn_is_not_tuned(folder):
    assert "nothing to learn" in realm("tune", "--strategy", "crag").stderr
