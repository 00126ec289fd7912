"""What realm itself wrote is never evidence."""

import csv

import openpyxl
import pytest

from realm_cli.api import Realm
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.read import read_passages
from tests.cli.site import realm
from tests.scripted import ScriptedModel
from tests.store.stand_in import Project, StandIn

QUESTION = "What is the notice period?"
RULE = "The notice period is 30 days."
ANSWERS = f'\ufeff"file","answer","place","quote"\r\n"a.md","90 days","line 1","{RULE}"\r\n'


def read(path):
    return read_passages(path, lambda text: len(text.split()), 200)


def test_no_command_writes_anything_that_is_indexed(indexed, use_model, monkeypatch):
    root = indexed({"a.md": RULE, "b.md": "Pets are welcome."})._directory.parent
    monkeypatch.chdir(root)
    use_model(ScriptedModel(RULE, "30 days"))
    (root / "questions.jsonl").write_text(f'{{"id": 1, "question": "{QUESTION}", "answers": ["30 days"]}}')
    printed = {
        "mail.txt": realm("ask", QUESTION),
        "answer.json": realm("ask", QUESTION, "--json"),
        "trace.txt": realm("trace", "1"),
        "each.json": realm("ask", "--each", QUESTION, "--json", "--csv", "docs/terms.csv"),
        "found.txt": realm("search", QUESTION),
        "found.json": realm("search", QUESTION, "--json"),
    }
    for name, result in printed.items():
        (root / "docs" / name).write_text(result.stdout, encoding="utf-8")
    realm("ask", "--each", QUESTION, "Are pets welcome?", "--csv", "docs/two.csv")
    realm("trace", "1", "--html", "docs/run.html")
    realm("eval", "questions.jsonl", "--out", "docs/rows.jsonl")
    (root / "docs/terms.csv").rename(root / "docs/moved.csv")
    skipped = Realm().index().skipped
    assert {file.path.name for file in skipped if "realm wrote it" in file.reason} == {
        *printed,
        *("moved.csv", "two.csv", "run.html", "rows.jsonl"),
    }


def test_answers_that_a_spreadsheet_saved_again_are_still_known(tmp_path):
    book = openpyxl.Workbook()
    for row in csv.reader(ANSWERS.lstrip("\ufeff").splitlines()):
        book.active.append([*row, "checked"])
    book.save(tmp_path / "terms.xlsx")
    with pytest.raises(UnreadableError, match="realm wrote it"):
        read(tmp_path / "terms.xlsx")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("faq.csv", "file,question,answer\na.md,Why?,Because\n"),
        ("notes.md", f'# Notes\n\nAsk Ann.\n\nSources\n[1] a.md:1\n    "{RULE}"\n'),
        ("paper.txt", "Boats float.\n\nSources\n[1] Archimedes, On Floating Bodies\n"),
        ("survey.json", '{"rows": [{"question": "Why?", "status": "open"}]}'),
    ],
)
def test_a_users_file_of_a_like_form_is_read(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read(tmp_path / name)


def test_answers_that_an_earlier_release_indexed_count_as_stale(tmp_path, monkeypatch):
    StandIn().install(monkeypatch)
    project = Project(tmp_path)
    project.write("a.md", RULE)
    project.write("terms.csv", ANSWERS)
    with monkeypatch.context() as earlier:
        earlier.setattr("realm_cli.documents.read.is_own_output", lambda *_: False)
        project.sync()
    project.forget_families()
    assert [path.name for path in Realm(project.directory).status().stale] == ["terms.csv"]
