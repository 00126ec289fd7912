"""The strategies through the command line, with the real tiny model."""

import json

import pytest

from realm_cli.strategies.catalogue import STRATEGIES
from tests.cli.site import QUESTION, realm


def not_ready(*arguments):
    listed = json.loads(realm("strategies", "--json", *arguments).stdout)["strategies"]
    return {each["name"] for each in listed if not each["ready"]}


def test_after_tuning_every_strategy_runs(folder, monkeypatch):
    monkeypatch.setenv("REALM_MODEL", "tiny")
    monkeypatch.setenv("REALM_MAX_PAUSES", "1")
    monkeypatch.setenv("REALM_MAX_THINKING", "10")
    assert not_ready() == {"skr", "adaptive-rag", "probing-rag", "skill-rag", "speculative-rag"}
    wordings = ["What is the gate code?", "What is the code of the gate?", "Which code has the gate?"]
    lines = [
        json.dumps({"question": text, "answers": ["4471"]}) for text in [*wordings, *map(str.lower, wordings)]
    ]
    (folder / "q.jsonl").write_text("\n".join(lines))
    assert (
        "realm tune --strategy skr" in realm("eval", "q.jsonl", "--out", "rows", "--strategy", "skr").stderr
    )
    for name in ("skr", "adaptive-rag", "probing-rag"):
        report = json.loads(realm("tune", "q.jsonl", "--strategy", name, "--json").stdout)
        assert (report["studied"], report["kept"]) == (6, True), report
    assert not_ready("--draft-model", "tiny") == set()
    chosen = [word for name in STRATEGIES for word in ("--strategy", name)]
    assert (
        realm("eval", "q.jsonl", "--out", "rows", "--limit", "1", "--draft-model", "tiny", *chosen).exit_code
        == 0
    )
    rows = {row["strategy"]: row for row in map(json.loads, (folder / "rows").read_text().splitlines())}
    assert rows.keys() == STRATEGIES.keys() and all(row["tokens"] > 0 for row in rows.values())
    assert all("4471" in rows[name]["answer"] for name in ("skr", "adaptive-rag", "crag", "flare"))
    realm("ask", QUESTION, "--strategy", "probing-rag")
    assert realm("trace", "--html", "run.html").exit_code == 0
    assert json.loads(realm("tune", "--reset", "--json").stdout)["reset"] and "skr" in not_ready()


@pytest.mark.parametrize(("content", "message"), [("{", "damaged"), ('{"version": 9}', "newer realm")])
def test_an_unreadable_store_is_named(folder, content, message):
    (folder / ".realm" / "strategies.json").write_text(content)
    assert message in realm("ask", QUESTION, "--strategy", "skr").stderr


def test_a_strategy_with_nothing_to_learn_is_not_tuned(folder):
    assert "nothing to learn" in realm("tune", "--strategy", "crag").stderr
