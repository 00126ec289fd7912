import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from realm_cli.documents import limits
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.isolated import IsolatedReader
from realm_cli.errors import RealmError

# The token counter runs inside the worker, so it can stand in for a reader that goes wrong.
COUNTER = """
import os, pathlib, time

def count(text):
    print("noise on standard output")
    if text == "crash":
        os._exit(3)
    if text == "eat":
        hoard = b"x" * 200 * 2**20
    if text in ("hang", "eat"):
        pathlib.Path(__file__).with_name("busy").touch()
        time.sleep(600)
    return len(text.split())
"""
SCRIPT = """
import pathlib, sys
from faulty_counter import count
from realm_cli.documents.isolated import IsolatedReader
print("started")
try:
    with IsolatedReader(count, 50) as reader:
        print(reader.read(pathlib.Path(sys.argv[1]))[0].text)
except KeyboardInterrupt:
    pass
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    (tmp_path / "faulty_counter.py").write_text(COUNTER)
    (tmp_path / "script.py").write_text(SCRIPT)
    for word in ("fine", "crash", "hang", "eat"):
        (tmp_path / f"{word}.txt").write_text(word)
    monkeypatch.syspath_prepend(tmp_path)
    return tmp_path


def wait_until(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    pytest.fail("it never happened")


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize(
    ("name", "limit", "reason", "retry"),
    [
        ("crash", None, "crashed", False),
        ("hang", ("STALL_SECONDS", 0.3), "timed out", True),
        ("eat", ("MAX_MEMORY_BYTES", 150 * limits.MEGABYTE), "150 MB of memory", False),
        ("missing", None, "no such file", True),
    ],
)
def test_a_bad_file_costs_only_itself(folder, monkeypatch, name, limit, reason, retry):
    from faulty_counter import count

    with IsolatedReader(count, 50) as reader:
        with monkeypatch.context() as patch, pytest.raises(UnreadableError, match=reason) as caught:
            if limit:
                patch.setattr(limits, *limit)
            reader.read(folder / f"{name}.txt")
        assert caught.value.retry == retry
        assert reader.read(folder / "fine.txt")[0].text == "fine"


def test_one_worker_serves_every_file_and_ends_with_the_block(folder):
    before = set(psutil.Process().children())
    with IsolatedReader(len, 50) as reader:
        reader.read(folder / "fine.txt")
        (worker,) = set(psutil.Process().children()) - before
        reader.read(folder / "hang.txt")
        assert not has_ended(worker)
    assert has_ended(worker)


def test_a_broken_counter_is_not_blamed_on_the_file(folder):
    with IsolatedReader(int, 50) as reader, pytest.raises(RealmError, match="did not start: ValueError"):
        reader.read(folder / "fine.txt")


def test_a_script_needs_no_main_guard(folder):
    command = [sys.executable, "script.py", "fine.txt"]
    assert subprocess.run(command, cwd=folder, capture_output=True, text=True).stdout == "started\nfine\n"


@pytest.mark.skipif(os.name != "posix", reason="needs signals")
@pytest.mark.parametrize("interrupt", [False, True], ids=["kill -9", "Ctrl-C"])
def test_a_busy_worker_ends_quietly_with_its_parent(folder, interrupt):
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n" + SCRIPT
    command = [sys.executable, "-c", script, "hang.txt"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, cwd=folder, stdout=pipe, stderr=pipe, start_new_session=True) as parent:
        wait_until((folder / "busy").exists)
        (worker,) = psutil.Process(parent.pid).children()
        if interrupt:
            os.killpg(parent.pid, signal.SIGINT)
        else:
            parent.kill()
        assert parent.communicate()[1] == b""
    wait_until(lambda: has_ended(worker))
