"""The command as a process: output that is piped, full or plain, and an early Ctrl-C."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from realm_cli.cli.reporter import TerminalReporter
from tests.cli.site import realm

REALM = [sys.executable, "-m", "realm_cli"]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("arguments", [["config"], ["config", "--json"], ["status", "--json"], ["--version"]])
def test_output_that_cannot_be_written_is_one_line_and_status_2(tmp_path, arguments, unbuffered):
    options = {"cwd": tmp_path, "env": os.environ | {"PYTHONUNBUFFERED": unbuffered}, "text": True}
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*REALM, *arguments], stdout=full, stderr=subprocess.PIPE, **options)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and "No space left" in done.stderr


@pytest.mark.parametrize("module", ["typer", "realm_cli.cli.ask", "realm_cli.store.status"])
def test_ctrl_c_while_it_starts_is_status_130_and_no_traceback(module):
    program = f"""
import runpy, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {module!r}:
        raise KeyboardInterrupt
sys.addaudithook(interrupt)
runpy.run_module("realm_cli", run_name="__main__")
"""
    done = subprocess.run([sys.executable, "-c", program, "status"], capture_output=True, text=True)
    assert done.returncode == 130 and done.stderr.count("\n") <= 1


@pytest.mark.parametrize("flag", ["--help", "--no-such-flag"])
def test_no_color_leaves_no_escape_code_on_a_terminal(flag):
    pty = pytest.importorskip("pty")
    screen, terminal = pty.openpty()
    environment = os.environ | {"NO_COLOR": "1", "TERM": "xterm"}
    with subprocess.Popen([*REALM, "status", flag], stdout=terminal, stderr=terminal, env=environment):
        shown = b""
        while b"status" not in shown:
            shown += os.read(screen, 65_536)
    os.close(screen)
    os.close(terminal)
    assert b"\x1b" not in shown


def test_piped_progress_is_one_line_for_a_quick_task(capsys):
    with TerminalReporter() as reporter:
        for done in range(101):
            reporter.progress("Reading a\nb", done, 100)
    assert capsys.readouterr().err == "Reading a\ufffdb 0 of 100\n"


def test_an_empty_index_option_is_not_the_current_directory():
    result = realm("status", "--index", "")
    assert result.exit_code == 2 and "empty" in result.stderr
