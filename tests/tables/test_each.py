import csv
import json
import re
import shutil
import threading
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import count

import pytest
from typer.testing import CliRunner

from realm_cli import api, each
from realm_cli.api import Realm
from realm_cli.cli.main import app
from realm_cli.config import MODEL_AS_CHECKER
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Citation
from realm_cli.store.directory import writer_lock
from tests.cli.site import use_model_in_commands  # noqa: F401
from tests.scripted import ScriptedModel
from tests.servers.stand_in import chat_endpoint, chat_events

NOTICE = "What is the notice period?"
FILES = {
    "a.md": "The notice period is 30 days.",
    "old/a.md": "The notice period is 60 days.",
    "b.md": "=The notice period is 90 days.",
    "silent.md": "Pets are welcome.",
}


@pytest.fixture(scope="module")
def contracts(indexed):
    return indexed(FILES | {"scan.docx": "cut short"})


@pytest.fixture
def realm(contracts):
    """With no saved answers."""
    shutil.rmtree(contracts._directory / "each", ignore_errors=True)
    return contracts


def reply_to(prompt):
    period = re.search(r"notice period is (\d+ days)", prompt)
    return f"{period[1]}\nThe notice period is {period[1]} [1]." if period else "NOT FOUND"


def reader(reply=reply_to):
    return ScriptedModel(reply=reply)


def reading(realm, model=None, **settings):
    return Realm(realm._directory, model=model or reader(), checker=MODEL_AS_CHECKER, **settings)


def answers(rows):
    return [(row.path.name, row.answer, bool(row.tokens)) for row in rows]


def test_every_file_is_asked_alone_and_only_again_if_it_changed(indexed):
    realm = indexed(FILES)
    first = list(reading(realm, model := reader()).ask_each(NOTICE))
    assert len(model.prompts("thought")) >= len(FILES)
    assert [row.answer for row in first] == ["30 days", "90 days", "60 days", ""]
    assert first[0].citations == [Citation(first[0].path, 1, None, "", FILES["a.md"])]
    assert list(reading(realm).ask_each(NOTICE)) == first

    first[0].path.write_text("The notice period is 14 days.")
    first[1].path.unlink()
    realm.index()
    assert not any("90 days" in saved.read_text() for saved in (realm._directory / "each").iterdir())
    again = reading(realm).ask_each(NOTICE)
    assert answers(again) == [("a.md", "14 days", True), ("a.md", "60 days", False), ("silent.md", "", False)]
    assert all(row.tokens for row in reading(realm).ask_each(NOTICE, effort="quick"))


def run(realm, *arguments):
    command = ["ask", *map(str, arguments), "--index", str(realm._directory)]
    return CliRunner().invoke(app, command, env={"REALM_CHECKER": MODEL_AS_CHECKER})


def sheet_rows(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_the_effort_is_that_of_the_settings_unless_it_is_given(realm):
    quick, told_to_think = reader(), reader()
    list(reading(realm, quick, effort="quick").ask_each(NOTICE, paths=["b.md"]))
    list(reading(realm, told_to_think, effort="quick").ask_each(NOTICE, paths=["b.md"], effort="normal"))
    assert quick.prompts("reply") and not quick.prompts("thought") and told_to_think.prompts("thought")


def test_saved_answers_outlive_a_longer_wait_but_no_new_version_or_prompt(realm, monkeypatch):
    def is_asked(**settings):
        (row,) = reading(realm, **settings).ask_each(NOTICE, paths=["b.md"])
        return bool(row.tokens)

    assert is_asked() and not is_asked(server_timeout=900) and is_asked(hops=0)
    monkeypatch.setattr(each, "version", lambda name: "99")
    assert is_asked() and not is_asked()
    monkeypatch.setattr(prompts, "REPLY_NOW", "Reply at once.")
    assert is_asked()


@pytest.mark.parametrize(("end", "is_asked_again"), [("31 May 2089", True), ("31 May 2019", False)])
def test_an_answer_about_a_day_still_to_come_is_kept_for_one_day(indexed, monkeypatch, end, is_asked_again):
    class Tomorrow(date):
        @classmethod
        def today(cls):
            return date.today() + timedelta(days=1)

    realm = indexed({"lease.md": f"The lease ends on {end}."})

    def is_asked():
        model = reader(f"{end}\nThe lease ends on {end} [1].")
        (row,) = reading(realm, model).ask_each("When does the lease end?")
        return bool(row.tokens)

    assert is_asked() and not is_asked()
    monkeypatch.setattr(each, "date", Tomorrow)
    assert is_asked() is is_asked_again


def test_a_stopped_run_leaves_the_sheet_as_it_was_and_goes_on_from_there(realm, use_model, tmp_path):
    def stop_at_the_third(prompt):
        if "60 days" in prompt:
            raise KeyboardInterrupt
        return reply_to(prompt)

    sheet = tmp_path / "out.csv"
    sheet.write_text("the last whole sheet")
    use_model(reader(stop_at_the_third))
    done = run(realm, "--each", NOTICE, "--csv", sheet)
    assert (done.exit_code, sheet.read_text()) == (
        130,
        "the last whole sheet",
    ) and "not written" in done.stderr
    use_model(model := reader())
    assert "2 of 5 answers are known" in run(realm, "--each", NOTICE).stderr
    assert not any("30 days" in prompt for _, prompt in model.calls)


def test_conditions_caveats_and_withdrawn_sentences_reach_every_output(realm, use_model, tmp_path):
    use_model(reader(lambda prompt: f"{reply_to(prompt)} It costs 75 crowns.\nPARTIAL"))
    command, sheet = ("--each", NOTICE, "--path", "old/"), tmp_path / "out.csv"
    shown = run(realm, *command, "--csv", sheet)
    (saved,), (line,) = json.loads(run(realm, *command, "--json").stdout)["rows"], sheet_rows(sheet)
    assert list(line) == ["file", "answer", "place", "quote", "detail", "caveats", "withdrawn"]
    expected = {"detail": "is 60 days [1].", "caveats": "may be partial", "withdrawn": "It costs 75 crowns."}
    for name, words in expected.items():
        assert words in line[name] and words in str(saved[name]) and shown.stdout.count(words) == 1
    assert "--each" not in shown.stdout and f"Wrote 1 row to {sheet}" in shown.stderr


def test_a_file_that_cannot_be_read_or_is_stale_gets_a_row_and_the_last_sheet_gets_none(indexed):
    last_sheet = '"file","answer","place","quote"\n"a.md","30 days","line 1","It is."\n'
    realm = indexed({"a.md": FILES["a.md"], "scan.docx": "cut short", "terms.csv": last_sheet})
    (realm._directory.parent / "docs/a.md").write_text("The notice period is 14 days.")
    with writer_lock(realm._directory):
        stale, damaged = reading(realm).ask_each(NOTICE)
    assert stale.status == damaged.status == "unreadable"
    assert "realm index" in stale.detail and "not DOCX" in damaged.detail
    assert list(reading(realm).ask_each(NOTICE, types=["docx"])) == [damaged]
    assert list(reading(realm).ask_each(NOTICE, until="2001")) == []


def test_a_question_for_every_file_gives_the_command_that_asks_them(realm):
    asked = reading(realm, reader(lambda prompt: f"{reply_to(prompt)}\nPARTIAL".replace(" [1]", "")))
    assert asked.ask(NOTICE, paths=["*.md"]).caveats[-1].endswith(f"ask --each '{NOTICE}' --path '*.md'")


@contextmanager
def server(fault=lambda prompt: None):
    def converse(body, headers):
        prompt, last = json.dumps(body["messages"]), body["messages"][-1]["content"]
        return fault(prompt) or chat_events("Yes 100" if "Yes or No" in last[-200:] else reply_to(prompt))

    with chat_endpoint(converse) as address:
        yield address


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ((400, {"error": "too odd"}, {}), "400: too odd"),
        (chat_events(finish="content_filter"), "filter"),
        (chat_events(""), "empty"),
    ],
)
def test_a_failure_gets_its_row_stops_no_other_file_and_is_not_saved(
    realm, tmp_path, monkeypatch, fault, cause
):
    faults, sheet, speeds = [fault], tmp_path / "out.csv", []
    monkeypatch.setattr(api, "remember_speed", lambda *measured: speeds.append(measured))
    with server(lambda prompt: "90 days" in prompt and faults and fault) as address:
        command = ("--each", NOTICE, "--server", address, "--csv", sheet)
        done, lines = run(realm, *command), sheet_rows(sheet)
        assert run(realm, *command, "--path", "b.md").exit_code == 2
        faults.clear()
        again = run(realm, *command)
    assert [line["answer"] for line in lines] == [
        "30 days",
        "failed",
        "60 days",
        "could not be read",
        "not found",
    ]
    assert cause in lines[1]["detail"] and cause in done.stdout and "1 of 5 failed" in done.stderr
    assert "3 of 5 answers are known" in again.stderr and sheet_rows(sheet)[1]["answer"] == "90 days"
    assert (done.exit_code, len(speeds)) == (0, 4)


def test_jobs_ask_a_server_at_once_and_fill_a_sheet(realm, tmp_path):
    sheet, all_four, calls = tmp_path / "out.csv", threading.Barrier(4, timeout=30), count()

    def wait_for_all(prompt):
        if "Question" in prompt and next(calls) < 4:
            all_four.wait()

    with server(wait_for_all) as address:
        command = ["--each", NOTICE, "How long is the notice?", "--server", address, "--type", "md"]
        done = run(realm, *command, "--jobs", 4, "--csv", sheet, "--json")
        shown = run(realm, *command)
    assert done.exit_code == 0, done.output
    rows = json.loads(done.stdout)["rows"]
    assert list(rows[0])[:6] == ["path", "question", "status", "answer", "detail", "citations"]
    assert [row["answer"] for row in rows[::2]] == ["30 days", "90 days", "60 days", ""]
    lines = sheet_rows(sheet)
    assert list(lines[0])[1:5] == [NOTICE, f"place: {NOTICE}", f"quote: {NOTICE}", "How long is the notice?"]
    assert list(lines[1].values())[1:4] == ["90 days", "line 1", "'" + FILES["b.md"]]
    assert "60 days [1]" in lines[2][f"detail: {NOTICE}"] and lines[3][NOTICE] == "not found"
    assert shown.exit_code == 0 and f"{NOTICE}  60 days" in shown.stdout and "8 of 8" in shown.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["one", "two"], 2, "only --each takes several"),
        (["one", "--jobs", "2"], 2, "belongs to --each"),
        (["--each", "one", "--jobs", "0"], 2, "from 1 to"),
        (["--each", " "], 2, "question is empty"),
        (["--each", "one", "--csv", "no/such/folder.csv"], 2, "Cannot write"),
        (["--each", "one", "--path", "nothing.pdf"], 1, "No indexed file"),
    ],
)
def test_a_bad_call_is_refused_before_a_model_is_loaded(sample_index, arguments, status, message):
    done = run(Realm(sample_index), *arguments, "--model", "absent.gguf")
    assert done.exit_code == status and message in done.stderr
