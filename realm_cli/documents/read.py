"""From one file to its passages."""

import stat
from collections.abc import Callable, Iterable
from importlib import import_module
from pathlib import Path
from typing import TypeVar

from realm_cli.documents.budget import Budget
from realm_cli.documents.errors import UnreadableError, system_reason
from realm_cli.documents.kinds import Kind, kind_of
from realm_cli.documents.limits import megabytes
from realm_cli.documents.packing import pack_sections
from realm_cli.documents.passage import Passage

_Item = TypeVar("_Item")


def read_passages(
    path: Path,
    count_tokens: Callable[[str], int],
    max_tokens: int,
    on_progress: Callable[[], None] = lambda: None,
    on_unread: Callable[[str], None] = lambda note: None,
) -> list[Passage]:
    """At least one passage, or UnreadableError. `on_progress` is called after each section and passage.

    `on_unread` is told of each part that could not be read, such as a scanned page or an attachment.
    """
    kind = kind_of(path)
    try:
        _check_file(path, kind)
        reader = import_module(f"realm_cli.documents.formats.{kind.reader}")
        sections = _collect(reader.read(path), on_progress)
        passages = _collect(pack_sections(sections, Budget(count_tokens, max_tokens)), on_progress)
    except UnreadableError:
        raise
    except Exception as error:  # on a damaged file, parsers raise whatever they happen to run into
        raise _explain(error, kind) from error
    if not passages:
        raise UnreadableError("holds no text")
    for section in sections:
        if section.unread:
            on_unread(section.unread)
    return passages


def _check_file(path: Path, kind: Kind) -> None:
    status = path.stat()
    if not stat.S_ISREG(status.st_mode):
        raise UnreadableError("not a regular file")
    if status.st_size == 0:
        raise UnreadableError("holds no text: the file is empty")
    if status.st_size > kind.max_bytes:
        size, limit = megabytes(status.st_size), megabytes(kind.max_bytes)
        raise UnreadableError(f"too large: {size}, and the limit for {kind.name} is {limit}")
    path.open("rb").close()  # some libraries report a file that they may not open as damaged


def _collect(items: Iterable[_Item], on_progress: Callable[[], None]) -> list[_Item]:
    collected = []
    for item in items:
        collected.append(item)
        on_progress()
    return collected


def _explain(error: Exception, kind: Kind) -> UnreadableError:
    if isinstance(error, OSError) and error.errno:
        return UnreadableError(system_reason(error), retry=True)
    if isinstance(error, MemoryError):
        return UnreadableError("reading it ran out of memory", retry=True)
    detail = " ".join(str(error).split())[:120] or type(error).__name__
    if isinstance(error, ImportError):
        return UnreadableError(f"the {kind.name} reader cannot be loaded: {detail}", retry=True)
    return UnreadableError(f"damaged, or not {kind.name}: {detail}")
