import json

import pytest

from realm_cli.errors import RealmError
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome, RowsFile
from realm_cli.evaluation.run import run_strategies
from realm_cli.progress import Reporter

QUESTIONS = [Question(1, "Who?", ("Ada",), ("a.md",)), Question("b", "When?")]


@pytest.fixture
def rows(tmp_path):
    return tmp_path / "new-folder" / "rows.jsonl"


def run(rows, questions=QUESTIONS, names=("realm", "single"), model="small", fails_at=None):
    """Returns what the strategies were asked, in order."""
    asked = []

    def strategy(name):
        def attempt(text, paths):
            if text == fails_at:
                raise RealmError("Too long.", "Shorten it.")
            asked.append((name, text))
            return Outcome("answered", f"{name} {text}", ["a.md"], 1, 10, 0.5)

        return attempt

    strategies = {name: strategy(name) for name in names}
    results = run_strategies(questions, strategies, RowsFile(rows), {"model": model}, Reporter())
    for name in names:
        assert [each.answer for each in results[name]] == [f"{name} {each.text}" for each in questions]
    return asked


def test_strategies_run_in_turn_and_get_only_the_text(rows):
    assert run(rows) == [("realm", "Who?"), ("realm", "When?"), ("single", "Who?"), ("single", "When?")]
    assert [json.loads(line)["id"] for line in rows.read_text().splitlines()] == [1, "b", 1, "b"]


def test_only_missing_rows_are_run(rows):
    run(rows, QUESTIONS[1:], ["single"])
    assert run(rows) == [("realm", "Who?"), ("realm", "When?"), ("single", "Who?")]
    assert run(rows, QUESTIONS[:1]) == []
    assert len(rows.read_text().splitlines()) == 4


def test_a_file_cut_anywhere_is_completed(rows):
    run(rows, names=["realm"])
    whole = rows.read_bytes()
    for length in range(len(whole)):
        rows.write_bytes(whole[:length])
        run(rows, names=["realm"])
        assert rows.read_bytes() == whole


def test_a_failure_names_its_question_and_keeps_finished_rows(rows):
    with pytest.raises(RealmError, match="question b: Too long"):
        run(rows, fails_at="When?")
    assert ("realm", "Who?") not in run(rows)


@pytest.mark.parametrize(
    ("change", "words"),
    [({"model": "tiny"}, r'model "small" \(now "tiny"\)'), ({"questions": [Question(1, "Whom?")]}, "worded")],
)
def test_unlike_runs_are_not_mixed(rows, change, words):
    run(rows)
    before = rows.read_bytes()
    with pytest.raises(RealmError, match=words):
        run(rows, **change)
    assert rows.read_bytes() == before


@pytest.mark.parametrize("content", ["my notes", '{"id": 1, "question": "Who?"}', '{"id": 1, "str\n'])
def test_a_file_of_something_else_is_left_alone(tmp_path, content):
    (tmp_path / "other").write_text(content)
    with pytest.raises(RealmError, match="line 1: not a row"):
        run(tmp_path / "other")
    assert (tmp_path / "other").read_text() == content
