"""Reading an index, also while another process writes it."""

import json
import os
import sqlite3
import threading
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

from realm_cli.config import DEFAULT_EMBEDDER
from realm_cli.documents.passage import Passage
from realm_cli.errors import RealmError
from realm_cli.progress import Reporter
from realm_cli.store import database
from realm_cli.store.catalogue import Catalogue
from realm_cli.store.folders import Folder, FolderTree, load_folders
from realm_cli.store.fulltext import FullText
from realm_cli.store.records import decode_passage
from realm_cli.store.schema import PENDING_VECTORS
from realm_cli.store.stamps import NO_STAMP, stamp_if_unchanged, time_of_change
from realm_cli.store.unfinished import unfinished_places
from realm_cli.text.dates import Period

if TYPE_CHECKING:
    import numpy as np

    from realm_cli.store.vectors.neighbours import Neighbours


@dataclass(frozen=True)
class StoredPassage:
    id: int
    file_id: int
    vector_id: int  # passages with the same heading and text share it
    ordinal: int  # its position in the file, from 0
    path: Path
    relative: str  # within its indexed folder, with forward slashes
    passage: Passage
    stated: Period | None = None  # the date that the document gives to it
    stamp: str = NO_STAMP  # its file's
    superseded_by: Path | None = None  # the current version of its document, if its file is an older one
    age: int = 0  # how many versions are newer


class UnreadFile(NamedTuple):
    path: Path
    relative: str
    stamp: str
    reason: str


class Index:
    def __init__(self, directory: Path, reporter: Reporter | None = None) -> None:
        self.directory = directory.resolve()
        self._lock = threading.RLock()
        self._folders: dict[int | None, Folder] = {}
        self._tree = FolderTree()
        self._neighbours: Neighbours | None = None
        self._unembedded: set[int] | None = None
        self._connect(reporter)

    @classmethod
    def open(cls, directory: Path, reporter: Reporter | None = None) -> Self:
        """`reporter` is told if the index has to be upgraded first."""
        return cls(directory, reporter)

    def close(self) -> None:
        self._neighbours = None
        self.connection.close()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Everything read inside sees one state of the index. Other threads wait their turn."""
        with self._lock, database.explained_faults(self.directory):
            if self.connection.in_transaction:
                yield
                return
            if self._file_identity() != self._identity:
                stale = self.connection
                self._connect()
                stale.close()
            self.connection.execute("BEGIN")
            try:
                self._notice_writes()
                yield
            finally:
                self.connection.rollback()

    @property
    def embedder_name(self) -> str:
        with self.snapshot():
            return database.read_meta(self.connection, "embedder") or DEFAULT_EMBEDDER

    def require_embedder(self, name: str | None) -> None:
        with self.snapshot():
            database.require_embedder(self.connection, name)

    def require_vectors(self, user: str) -> None:
        if self.unembedded:
            raise RealmError(f"{user} needs vectors that are not computed yet.", "Run: realm index")

    def folders(self) -> list[Folder]:
        with self.snapshot():
            return list(self._folders.values())

    def files(self) -> list[tuple[int, str]]:
        with self.snapshot():
            query = "SELECT id, relative FROM files WHERE skip_reason IS NULL ORDER BY id"
            return self.connection.execute(query).fetchall()

    def unread_files(self) -> list[UnreadFile]:
        with self.snapshot():
            rows = self.connection.execute(
                """SELECT folder_id, raw_relative, relative, stamp, skip_reason
                FROM files WHERE skip_reason IS NOT NULL"""
            )
            return [UnreadFile(self._path(folder, name), *rest) for folder, name, *rest in rows]

    def passage_count(self) -> int:
        with self.snapshot():
            return self.catalogue.passage_count

    def fulltext(self) -> FullText:
        with self.snapshot():
            return self.catalogue.fulltext

    @property
    def unembedded(self) -> set[int]:
        """The passages whose vectors are still to be computed."""
        with self.snapshot():
            if self._unembedded is None:
                query = f"SELECT id FROM passages WHERE vector_id IN ({PENDING_VECTORS})"
                self._unembedded = {passage_id for (passage_id,) in self.connection.execute(query)}
            return self._unembedded

    @property
    def unfinished(self) -> str | None:
        """What a run that was stopped, or is still going, has left to do."""
        with self.snapshot():
            has_begun = database.read_meta(self.connection, "embedder") is not None
            if unfinished_places(self.connection) or not has_begun:
                lack = "not all files have been read"
            elif self.unembedded:
                lack = "some passages can be found only by their words"
            else:
                return None
        return f"The index is unfinished: {lack}. `realm index` finishes it."

    def undated_files(self) -> dict[int, date | None]:
        """The files that state no date of their own, and the day on which each was last changed."""
        with self.snapshot():
            return {
                file_id: day_changed(path, stamp)
                for file_id, path, stamp, _ in self._stamped(None)
                if file_id not in self.catalogue.dated_files
            }

    def passages(self, ids: Iterable[int]) -> list[StoredPassage]:
        """In the order asked for, without those that have been deleted."""
        wanted = [int(passage_id) for passage_id in ids]
        rows = self._select("passages.id IN (SELECT value FROM json_each(?))", json.dumps(wanted))
        found = {stored.id: stored for stored in rows}
        return [found[passage_id] for passage_id in wanted if passage_id in found]

    def passages_of(self, file_id: int) -> list[StoredPassage]:
        return self._select("file_id = ? ORDER BY ordinal", file_id)

    def passages_between(self, file_id: int, first: int, last: int) -> list[StoredPassage]:
        """By their positions in the file, both included."""
        return self._select("file_id = ? AND ordinal BETWEEN ? AND ? ORDER BY ordinal", file_id, first, last)

    def same_text_as(self, stored: StoredPassage) -> list[StoredPassage]:
        return self._select("vector_id = ?", stored.vector_id)

    def copies_of(self, stored: StoredPassage) -> list[Path]:
        """The other files that hold the same passage."""
        paths = dict.fromkeys(copy.path for copy in self.same_text_as(stored))
        return [path for path in paths if path != stored.path]

    def file_at(self, path: Path) -> int | None:
        with self.snapshot():
            file_id = self._file_named(Path(os.path.normpath(path.absolute())))
            if file_id is None:
                with suppress(OSError, RuntimeError, ValueError):  # a link's target can be any text
                    file_id = self._file_named(path.resolve())
            return file_id

    def paths(self, file_ids: Collection[int] | None = None) -> dict[int, Path]:
        """Of these indexed files, or with None of all."""
        return {file_id: path for file_id, path, _, _ in self._stamped(file_ids)}

    def changed_files(self, file_ids: Collection[int] | None = None) -> dict[int, Path]:
        """Those of them that have been edited, or have gone, since they were indexed."""
        return {
            file_id: path
            for file_id, path, stamp, digest in self._stamped(file_ids)
            if stamp_if_unchanged(path, stamp, digest) is None
        }

    def vectors(self, vector_ids: Iterable[int]) -> "np.ndarray":
        from realm_cli.store.vectors.exact import load_vectors

        with self.snapshot():
            return load_vectors(self.connection, list(vector_ids))

    def nearest(self, vector: "np.ndarray", limit: int, file_ids: Collection[int] | None = None) -> list[int]:
        """Passage ids, best first, one for each vector. With `file_ids`, an exact search of those files."""
        with self.snapshot():
            among = None if file_ids is None else self.catalogue.passages_in(file_ids)
            return self.nearest_among(vector, limit, among)

    def nearest_among(self, vector: "np.ndarray", limit: int, among: Collection[int] | None) -> list[int]:
        """The same, within some passages."""
        from realm_cli.store.vectors.neighbours import Neighbours

        if limit <= 0:
            return []
        with self.snapshot():
            self._neighbours = self._neighbours or Neighbours(self.connection, self.directory)
            if among is None:
                return self._neighbours.nearest(vector, limit)
            return self._neighbours.nearest_within(vector, limit, among)

    def _connect(self, reporter: Reporter | None = None) -> None:
        self.connection: sqlite3.Connection
        self.connection, self._sees_writes = database.connect_to_read(self.directory, reporter)
        self._identity = self._file_identity()
        self._data_version = None

    def _file_identity(self) -> tuple[int, int] | None:
        """Changes when the connection has to be made again: the index was deleted or replaced, say."""
        try:
            status = (self.directory / database.DATABASE_NAME).stat()
        except FileNotFoundError:
            return None
        return status.st_ino, 0 if self._sees_writes else status.st_mtime_ns

    def _notice_writes(self) -> None:
        (data_version,) = self.connection.execute("PRAGMA data_version").fetchone()
        if data_version != self._data_version:
            self._folders = {folder.id: folder for folder in load_folders(self.connection, self.directory)}
            self._tree = FolderTree(self._folders.values())
            self._neighbours = self._unembedded = None
            self.catalogue = Catalogue(self.connection)  # to be used inside a snapshot
            self._superseded = self._load_superseded()
            self._data_version = data_version

    def _load_superseded(self) -> dict[int, tuple[Path, int]]:
        rows = self.connection.execute(
            "SELECT file_id, folder_id, raw_relative, age FROM versions JOIN files ON files.id = current_id"
        )
        return {file_id: (self._path(folder_id, name), age) for file_id, folder_id, name, age in rows}

    def _file_named(self, path: Path) -> int | None:
        if not (folder := next(iter(self._tree.holding(path)), None)):
            return None
        row = self.connection.execute(
            "SELECT id FROM files WHERE folder_id = ? AND raw_relative = ? AND skip_reason IS NULL",
            (folder.id, os.fsencode(path.relative_to(folder.base).as_posix())),
        ).fetchone()
        return row[0] if row else None

    def _path(self, folder_id: int, raw_relative: bytes) -> Path:
        return self._folders[folder_id].base / os.fsdecode(raw_relative)

    def _stamped(self, file_ids: Collection[int] | None) -> list[tuple[int, Path, str, bytes]]:
        query = "SELECT id, folder_id, raw_relative, stamp, digest FROM files WHERE skip_reason IS NULL"
        with self.snapshot():
            if file_ids is None:
                rows = self.connection.execute(query)
            else:
                chosen = f"{query} AND id IN (SELECT value FROM json_each(?))"
                rows = self.connection.execute(chosen, (json.dumps(list(file_ids)),))
            return [(at, self._path(folder, name), stamp, digest) for at, folder, name, stamp, digest in rows]

    def _select(self, condition: str, *values: object) -> list[StoredPassage]:
        with self.snapshot():
            rows = self.connection.execute(
                f"""SELECT passages.id, file_id, vector_id, ordinal, folder_id, raw_relative, relative,
                    heading, text, details, date, stamp
                FROM passages JOIN files ON files.id = file_id WHERE {condition}""",
                values,
            )
            found = []
            for *ids, folder_id, raw_relative, relative, heading, text, details, stated, stamp in rows:
                try:
                    passage = decode_passage(heading, text, details)
                    period = Period.from_iso(stated) if stated else None
                except (ValueError, TypeError) as error:
                    raise database.DamagedIndexError(self.directory, "a passage is garbled") from error
                passage_id, file_id, vector_id, ordinal = ids
                path = self._path(folder_id, raw_relative)
                newer, age = self._superseded.get(file_id, (None, 0))
                found.append(
                    StoredPassage(
                        passage_id,
                        file_id,
                        vector_id,
                        ordinal,
                        path,
                        relative,
                        passage,
                        period,
                        stamp,
                        newer,
                        age,
                    )
                )
            return found


def day_changed(path: Path, stamp: str) -> date | None:
    """As it was when the file was indexed, if its stamp says."""
    with suppress(OSError, ValueError, OverflowError):
        changed = time_of_change(path, stamp)
        return date.fromtimestamp(changed) if changed else None
    return None
