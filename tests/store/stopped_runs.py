"""Runs the store in child processes that meet an accident, and prints how each one ended.

    python -m tests.store.stopped_runs ACCIDENT ROOT POINT...

The child for a point works on ROOT/index-POINT. It is forked after a rehearsal, and so imports nothing.
"""

import itertools
import os
import resource
import signal
import sys
from pathlib import Path

import pytest

from realm_cli.errors import RealmError
from tests.store.stand_in import Project, StandIn

SMALL_BATCH = 3


def signal_at(point, signal_number):
    """Send the signal to this process before its `point`-th call into SQLite, or to change a file."""
    calls = itertools.count(1)
    watched = {"execute", "executemany", "executescript", "replace", "unlink", "mkdir", "close", "crc32"}

    def count(frame, event, function):
        if event == "c_call" and function.__name__ in watched and next(calls) == point:
            os.kill(os.getpid(), signal_number)

    sys.setprofile(count)


def run(accident, project, point):
    if accident in ("kill", "interrupt"):
        signal.signal(signal.SIGINT, signal.default_int_handler)
        signal_at(point, signal.SIGKILL if accident == "kill" else signal.SIGINT)
    else:
        resource.setrlimit(resource.RLIMIT_FSIZE, (point * 1024, point * 1024))
    try:
        if accident == "search-on-full-disk":
            return project.nearest("pears")[0].relative
        project.sync()
    except (RealmError, OSError, KeyboardInterrupt):
        return "stopped"
    return "finished"


def main(accident, root, *points):
    patch = pytest.MonkeyPatch()
    StandIn().install(patch)
    for module in ("sync.ingest", "vectors.embedding"):
        patch.setattr(f"realm_cli.store.{module}._BATCH", SMALL_BATCH)
    Project(Path(root), "rehearsal").sync()
    for point in points:
        if (child := os.fork()) == 0:
            print(run(accident, Project(Path(root), f"index-{point}"), int(point)), flush=True)
            os._exit(0)
        _, status = os.waitpid(child, 0)
        if status:
            print("stopped" if os.WIFSIGNALED(status) else "crashed", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
