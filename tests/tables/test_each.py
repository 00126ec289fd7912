import csv
import json
import re
import threading
from contextlib import contextmanager
from itertools import count

import pytest
from typer.testing import CliRunner

from realm_cli.api import Realm
from realm_cli.cli.main import app
from realm_cli.reasoning.events import Citation
from tests.scripted import ScriptedModel
from tests.servers.stand_in import chat_endpoint, chat_events

NOTICE = "What is the notice period?"
FILES = {
    "a.md": "The notice period is 30 days.",
    "old/a.md": "The notice period is 60 days.",
    "b.md": "=The notice period is 90 days.",
    "silent.md": "Pets are welcome.",
}

pytestmark = pytest.mark.usefixtures("warm_encoders")


def period_in(prompt):
    return next(iter(re.findall(r"notice period is (\d+ days)", prompt)), "unknown")


def reader(answer=period_in, **told):
    return ScriptedModel(lambda prompt: f"The notice period is {period_in(prompt)}.", answer, **told)


def reading(realm, model=None):
    return Realm(realm._directory, model=model or reader())


def answers(rows):
    return [(row.path.name, row.answer, bool(row.tokens)) for row in rows]


def test_every_file_is_asked_alone_and_only_again_if_it_changed(indexed):
    realm = indexed(FILES)
    first = list(reading(realm, model := reader()).ask_each(NOTICE))
    assert len(model.prompts("label")) == 1
    assert [row.answer for row in first] == ["30 days", "90 days", "60 days", ""]
    assert first[0].citations == [Citation(first[0].path, 1, None, "", FILES["a.md"])]
    assert list(reading(realm).ask_each(NOTICE)) == first

    first[0].path.write_text("The notice period is 14 days.")
    first[1].path.unlink()
    realm.index()
    assert not any("90 days" in saved.read_text() for saved in (realm._directory / "each").iterdir())
    again = reading(realm).ask_each(NOTICE)
    assert answers(again) == [("a.md", "14 days", True), ("a.md", "60 days", False), ("silent.md", "", False)]
    assert all(row.tokens for row in reading(realm).ask_each(NOTICE, effort="normal"))


def test_an_interrupted_run_goes_on_where_it_was(indexed):
    def stop_at_the_third(prompt):
        if "60 days" in prompt:
            raise KeyboardInterrupt
        return period_in(prompt)

    realm = indexed(FILES)
    with pytest.raises(KeyboardInterrupt):
        list(reading(realm, reader(stop_at_the_third)).ask_each(NOTICE))
    assert [bool(row.tokens) for row in reading(realm).ask_each(NOTICE)] == [False, False, True, True]


def test_a_question_for_every_file_gives_the_command_that_asks_them(indexed):
    asked = reading(indexed(FILES), reader(label="fact everything"))
    (caveat,) = asked.ask(NOTICE, paths=["*.md"]).caveats
    assert caveat.endswith(f"realm ask --each '{NOTICE}' --path '*.md'")
    assert not any("--each" in row.detail for row in asked.ask_each(NOTICE))


@contextmanager
def server(on_passages):
    def converse(body, headers):
        prompt, last = json.dumps(body["messages"]), body["messages"][-1]["content"]
        if not any(name in prompt for name in FILES):
            return chat_events("fact lookup")
        on_passages()
        if "Yes or No" in last[-200:]:
            return chat_events("Yes")
        period = period_in(prompt)
        return chat_events(period if "Short answer" in prompt else f"The notice period is {period}.")

    with chat_endpoint(converse) as address:
        yield address


def run(realm, *arguments):
    command = ["ask", *map(str, arguments), "--index", str(realm._directory)]
    return CliRunner().invoke(app, command)


def test_jobs_ask_a_server_at_once_and_fill_a_sheet(indexed, tmp_path):
    realm, sheet, all_four = indexed(FILES), tmp_path / "out.csv", threading.Barrier(4, timeout=30)
    calls = count()
    with server(lambda: next(calls) < 4 and all_four.wait()) as address:
        each = ["--each", NOTICE, "How long is the notice?", "--server", address]
        done = run(realm, *each, "--jobs", 4, "--csv", sheet, "--json")
        shown = run(realm, *each)
    assert done.exit_code == 0, done.output
    rows = json.loads(done.stdout)["rows"]
    assert list(rows[0]) == ["path", "question", "status", "answer", "detail", "citations"]
    assert [row["answer"] for row in rows[::2]] == ["30 days", "90 days", "60 days", ""]
    header, *lines = csv.reader(sheet.read_text(encoding="utf-8-sig").splitlines())
    assert (len(header), header[1], len(lines)) == (7, NOTICE, 4)
    assert lines[1][1:4] == ["90 days", "line 1", "'" + FILES["b.md"]] and lines[3][1] == "not found"
    assert shown.exit_code == 0 and f"{NOTICE}  60 days" in shown.stdout and "8 of 8" in shown.stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["one", "two"], 2, "only --each takes several"),
        (["one", "--jobs", "2"], 2, "belong to --each"),
        (["--each", "one", "--jobs", "0"], 2, "from 1 to"),
        (["--each", " "], 2, "question is empty"),
        (["--each", "one", "--csv", "no/such/folder.csv"], 2, "Cannot write"),
        (["--each", "one", "--path", "nothing.pdf"], 1, "No indexed file"),
    ],
)
def test_a_bad_call_is_refused_before_a_model_is_loaded(sample_index, arguments, status, message):
    done = run(Realm(sample_index), *arguments, "--model", "absent.gguf")
    assert done.exit_code == status and message in done.stderr
