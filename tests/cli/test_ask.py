import io
import json
import os
import shutil
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest
from rich.console import Console

from realm_cli.api import Realm
from realm_cli.cli.view import LiveView
from realm_cli.reasoning.events import Started, Wrote
from tests.cli.site import DOCUMENT, QUESTION, realm


def test_the_view_shows_the_pause_and_then_the_answer_with_its_source(scripted):
    result = realm("ask", QUESTION)
    order = [
        "⏸ What is the gate code? -> 1234",
        "support 0.00",
        "search: What",
        "\n4471\n",
        "[1] docs/site.md:4",
    ]
    places = [result.stdout.index(text) for text in order]
    assert result.exit_code == 0 and places == sorted(places)
    assert (
        '"The gate code is 4471 [red]today\ufffd[2J."' in result.stdout and "model scripted" in result.stdout
    )
    assert "\x1b" not in result.stdout


def test_a_step_is_on_the_terminal_before_it_is_finished():
    screen = io.StringIO()
    with closing(LiveView(Console(file=screen, force_terminal=True, _environ={"TERM": "xterm"}))) as view:
        for event in (Started("q", "m", "realm"), Wrote("Who le"), Wrote("ads [b]")):
            view.show(event)
        assert "Who leads [b]" in screen.getvalue()


def test_json_keeps_the_contract_and_the_trace_repeats_it(scripted, folder):
    answer = json.loads(realm("ask", QUESTION, "--json").stdout)
    assert answer.keys() >= {"status", "answer", "retrievals", "searches", "seconds", "model", "trace_id"}
    assert answer["steps"][0].keys() >= {"text", "uncertainty", "signals", "paused", "query"}
    assert answer["citations"] == [
        {
            "path": str(folder / "docs" / "site.md"),
            "line": 4,
            "page": None,
            "locator": "Site [bold]notes[/bold]",
            "quote": DOCUMENT.splitlines()[3],
        }
    ]
    trace = json.loads(realm("trace", "--json").stdout)
    kinds = [event["type"] for event in trace.pop("events")]
    assert kinds == ["started", "retrieved", "step", "retrieved", "step", "concluded", "answer"]
    assert trace == answer | {"question": QUESTION}


def test_not_found_exits_1_and_shows_the_closest_passages(scripted):
    result = realm("ask", "Who painted the Mona Lisa?", "--strategy", "single")
    assert result.exit_code == 1 and "Not found" in result.stdout and "Closest passages" in result.stdout


def test_traces_are_listed_shown_and_forgotten(scripted, folder):
    realm("ask", QUESTION)
    realm("ask", "Are zebras welcome?")
    assert [t["trace_id"] for t in json.loads(realm("trace", "--list", "--json").stdout)["traces"]] == [
        "1",
        "2",
    ]
    shown = realm("trace", "1", "--show-steps").stdout
    assert all(text in shown for text in (QUESTION, "went on", "paused", "confidence 1.00", "tokens"))
    assert realm("trace", "7").exit_code == 2
    assert "Forgot 2" in realm("trace", "--clear").stdout
    assert b"zebras" not in (folder / ".realm" / "traces.sqlite").read_bytes()


def test_a_trace_from_a_newer_realm_is_refused(scripted, folder):
    realm("ask", QUESTION)
    with closing(sqlite3.connect(folder / ".realm" / "traces.sqlite")) as connection, connection:
        connection.execute("UPDATE traces SET version = 99")
    assert "newer realm" in realm("trace").stderr


@pytest.mark.parametrize(
    ("arguments", "prepare", "message"),
    [
        (["ask", QUESTION], lambda folder: shutil.rmtree(folder / ".realm"), "No index"),
        (["index", "empty"], lambda folder: (folder / "empty").mkdir(), "empty"),
        (["ask", "  "], None, "question is empty"),
        (["ask", "x" * 5000], None, "5,000 characters"),
        (["ask", QUESTION, "--strategy", "magic"], None, "Choose from realm"),
        (["ask", QUESTION, "--model", "gone.gguf"], None, "gone.gguf"),
        (
            ["ask", QUESTION, "--model", "bad.gguf"],
            lambda f: (f / "bad.gguf").write_text("GGUF junk"),
            "bad.gguf",
        ),
        (["search", QUESTION], lambda folder: (folder / "realm.toml").write_text("= ="), "realm.toml"),
    ],
)
def test_bad_input_gives_one_line_and_exit_2(folder, arguments, prepare, message):
    if prepare:
        prepare(folder)
    plain, as_json = realm(*arguments), realm(*arguments, "--json")
    assert (plain.exit_code, as_json.exit_code, plain.stdout) == (2, 2, "")
    assert len(plain.stderr.splitlines()) == 1 and message in plain.stderr
    assert json.loads(as_json.stdout).keys() == {"error", "hint"}


def test_a_wrong_flag_is_json_too():
    done = subprocess.run(
        [sys.executable, "-m", "realm_cli", "ask", "--json", "--nope"], capture_output=True, check=False
    )
    assert done.returncode == 2 and "--nope" in json.loads(done.stdout)["error"]


@pytest.mark.skipif(os.name == "nt", reason="needs a signal")
def test_ctrl_c_stops_a_real_run_and_keeps_its_trace(folder):
    command = [sys.executable, "-m", "realm_cli", "ask", QUESTION, "--model", "tiny"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "First look\n"
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert process.returncode == 130 and "Traceback" not in errors
    trace = json.loads(realm("trace", "--json").stdout)
    assert (trace["status"], trace["question"], trace["retrievals"]) == ("interrupted", QUESTION, 1)


def test_a_command_that_is_done_does_not_wait_for_the_model(folder):
    program = (
        "import threading; from realm_cli.models.llama import model as llama;"
        "from realm_cli.cli.main import run;"
        "llama.LlamaModel = lambda *_: threading.Event().wait(); run()"
    )
    arguments = ["ask", QUESTION, "--model", "tiny", "--type", "pdf", "--json"]
    done = subprocess.run(
        [sys.executable, "-c", program, *arguments], capture_output=True, check=False, timeout=120
    )
    assert (done.returncode, json.loads(done.stdout)["status"]) == (1, "not_found")


def test_a_program_that_ends_lets_a_load_finish_before_the_model_is_freed():
    program = (
        "import atexit, time; from realm_cli.models.loading import Loading;"
        "atexit.register(print, 'freed'); Loading('slow', lambda: time.sleep(0.5) or print('loaded'))"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).split() == ["loaded", "freed"]


def test_search_and_ask_use_neither_torch_nor_the_network(folder):
    Realm(model="tiny").model_name  # noqa: B018
    program = (
        "import sys; from realm_cli import Realm;"
        "used = set(); net = 'socket.connect', 'socket.getaddrinfo';"
        "sys.addaudithook(lambda event, _: event in net and used.add(event));"
        "Realm(model='tiny').ask('What is the gate code?', strategy='single');"
        "print(sorted(used | {'torch', 'huggingface_hub'} & set(sys.modules)))"
    )
    assert (
        subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip()
        == b"[]"
    )
