"""The command's wiring, over a stand-in for `Realm` that records what it is asked."""

import json
from pathlib import Path
from types import SimpleNamespace

import pytest
import typer
from typer.testing import CliRunner

from realm_cli import config
from realm_cli.cli.eval import evaluate
from realm_cli.reasoning.events import Answer

QUESTIONS = [
    {"id": 1, "question": "Who?", "answers": ["Ada"], "sources": ["a.md", "b.md"]},
    {"id": 2, "question": "Where?", "answers": []},
]


@pytest.fixture(autouse=True)
def calls(tmp_path, monkeypatch):
    calls = []

    class Realm:
        def __init__(self, index=None, *, reporter, **settings):
            self.settings = config.load_settings(config.locate_index(index), **settings)

        @property
        def model_name(self):
            calls.append("model")
            return self.settings.model or "small"

        def require_strategy(self, name):
            pass

        def search(self, query, k=5, hops=None, paths=()):
            files = ["a.md", "a.md"] if hops == 0 else ["b.md", "a.md"]
            return [SimpleNamespace(relative=file) for file in files]

        def ask(self, question, strategy, paths, always_answer, keep_trace):
            calls.append((question, strategy, always_answer, keep_trace))
            status = "answered" if question == "Who?" or strategy != "realm" else "not_found"
            return Answer(status, "Ada", [], [], [], ["a.md"], 2, 2, 1500, 1.5, "small")

    monkeypatch.setattr("realm_cli.api.Realm", Realm)
    monkeypatch.setenv("REALM_HOME", str(tmp_path / "home"))
    monkeypatch.chdir(tmp_path)
    Path("q.jsonl").write_text("\n".join(map(json.dumps, QUESTIONS)))
    return calls


def run(*options):
    app = typer.Typer()
    app.command()(evaluate)
    return CliRunner().invoke(app, ["q.jsonl", "--out", "rows.jsonl", *options])


def rows():
    return [json.loads(line) for line in Path("rows.jsonl").read_text().splitlines()]


def test_json_and_rows_follow_the_contract():
    strategies = json.loads(run("--json").stdout)["strategies"]
    assert list(strategies) == ["realm", "single", "ircot", "none"]
    means = {"questions": 2, "em": 1, "f1": 1, "recall": 0.5, "retrievals": 2, "tokens": 1500, "seconds": 1.5}
    assert strategies["realm"].items() >= means.items()
    assert strategies["realm"]["differences"]["f1"]["mean"] == 0.5
    assert set(rows()[0]) >= {
        "id",
        "strategy",
        "status",
        "answer",
        "detail",
        "guess",
        "computation",
        "sources",
        "retrievals",
        "tokens",
        "seconds",
    }


def test_options_reach_the_strategy_and_no_trace_is_kept(calls):
    result = run("--strategy", "ircot", "--limit", "1", "--always-answer", "--no-think", "--max-pauses", "1")
    assert result.exit_code == 0 and calls == ["model", ("Who?", "ircot", True, False)]
    assert rows()[0]["conditions"].items() >= {"think": False, "max_pauses": 1}.items()


def test_the_tables_show_means_and_differences():
    text = " ".join(run().stdout.split())
    assert "realm 100.0 [100, 100]" in text and "Against single" in text and "realm +50.0 [+0, +100]" in text


def test_search_only_needs_no_model(calls):
    strategies = json.loads(run("--search-only", "--json").stdout)["strategies"]
    scores = {name: (own["recall"], own["f1"]) for name, own in strategies.items()}
    assert scores == {"realm": (1, None), "single": (0.5, None)}
    assert calls == [] and rows()[-1]["sources"] == ["a.md"]


def test_a_second_run_asks_nothing_again(calls):
    first = run("--json").stdout
    calls.clear()
    assert run("--json").stdout == first and calls == ["model"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--model", "tiny"], "model"),
        (["--threshold", "0.125"], "threshold"),
        (["--effort", "quick"], "effort"),
        (["--always-answer"], "always_answer"),
        (["--search-only"], "search_only"),
        (["--index", "other"], "index"),
        (["--strategy", "best"], "Choose from"),
        (["--search-only", "--strategy", "ircot"], "realm, single"),
        (["--limit", "0"], "1 or more"),
        (["--out", "q.jsonl"], "not a row"),
        (["--out", "."], "folder"),
    ],
)
def test_a_refusal_is_one_line_and_changes_nothing(options, words):
    run()
    before = rows()
    result = run(*options)
    assert (result.exit_code, len(result.stderr.splitlines())) == (2, 1) and words in result.stderr
    assert set(json.loads(run(*options, "--json").stdout)) == {"error", "hint"}
    assert rows() == before
