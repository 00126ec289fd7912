"""The index's directory: making it private, and letting one writer in at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from realm_cli.errors import RealmError
from realm_cli.store.database import DATABASE_NAME

_LOCK_NAME = "writer.lock"
_IGNORE_EVERYTHING = b"# realm's index holds the text of your documents.\n*\n"


class BusyError(RealmError):
    """Another process is writing the index."""


def require_usable(directory: Path) -> None:
    """Refuse a place that holds something else: it would be made private, and hidden from git."""
    if not directory.exists():
        return
    if not directory.is_dir():
        raise RealmError(f"{directory} is a file, so it cannot hold the index.", "Name a directory instead.")
    names = {entry.name for entry in directory.iterdir()}
    ours = names & {DATABASE_NAME, _LOCK_NAME} or (
        ".gitignore" in names and (directory / ".gitignore").read_bytes() == _IGNORE_EVERYTHING
    )
    if names and not ours:
        raise RealmError(
            f"{directory} holds other files and is not an index.",
            "Name a new or empty directory with --index.",
        )


@contextmanager
def writer_lock(directory: Path) -> Iterator[None]:
    """The system releases the lock when its holder dies, so a killed run never blocks the next."""
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = FileLock(directory / _LOCK_NAME, timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise BusyError(
            f"Another realm is writing the index at {directory}.",
            "Wait for it to finish; search and ask work meanwhile.",
        ) from None
    try:
        _make_private(directory)
        yield
    finally:
        lock.release()


def _make_private(directory: Path) -> None:
    if directory.stat().st_mode & 0o077:
        try:
            directory.chmod(0o700)
        except PermissionError:
            if not (directory / DATABASE_NAME).exists():
                raise RealmError(
                    f"Cannot make {directory} private.", "Name a directory of your own with --index."
                ) from None
    ignore_file = directory / ".gitignore"
    if not ignore_file.is_file() or not ignore_file.stat().st_size:
        ignore_file.write_bytes(_IGNORE_EVERYTHING)
