"""Reading files, embedding what is new in them, and committing them a batch at a time."""

import sqlite3
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from realm_cli.documents.errors import UnreadableError, system_reason
from realm_cli.documents.formats import ocr
from realm_cli.documents.passage import Passage
from realm_cli.documents.version import READER_VERSION
from realm_cli.errors import RealmError
from realm_cli.progress import Reporter
from realm_cli.store.database import read_meta, transaction, write_meta
from realm_cli.store.folders import Folder
from realm_cli.store.records import FileRecord, storable, store_file, vector_digest
from realm_cli.store.stamps import NO_STAMP, file_digest, file_stamp

if TYPE_CHECKING:
    import numpy as np

    from realm_cli.documents.isolated import IsolatedReader
    from realm_cli.models.encoders.runtime import Embedder

_BATCH = 128  # passages: enough to keep the cores busy, and about a second's work to lose
_MOST_PARTS_NAMED = 3
_Batch = list[tuple[Folder, FileRecord, list[Passage]]]
_Result = TypeVar("_Result")


class Ingester(ExitStack):
    """Loads the embedder and starts the reader only when a file needs them."""

    def __init__(
        self, connection: sqlite3.Connection, load_embedder: Callable[[], "Embedder"], reporter: Reporter
    ) -> None:
        super().__init__()
        self._connection = connection
        self._load_embedder = load_embedder
        self._reporter = reporter
        self.added = self.updated = self.removed = 0
        self.skipped: dict[Path, str] = {}

    def ingest(self, files: Sequence[tuple[Folder, FileRecord]]) -> None:
        """While one batch is embedded, the one before is stored and the one after is read."""
        if outdated := sum(old.is_indexed and 0 < old.reader_version < READER_VERSION for _, old in files):
            self._reporter.notice(
                f"Reading {outdated:,} file{'s' * (outdated > 1)} again, because this version of realm reads "
                "them better. Only passages that differ are embedded."
            )
        background = ThreadPoolExecutor(1, "embed")
        self.callback(background.shutdown, wait=False)
        previous: _Batch = []
        under_way: tuple[list[bytes], Future[np.ndarray]] | None = None
        for batch in chain(self._read_batches(files), [[]]):
            if under_way:
                self._store_vectors(under_way[0], under_way[1].result())
            self._embed(previous)  # what is left of a long file
            under_way = None
            if new := dict(islice(self._unembedded(batch).items(), 2 * _BATCH)):
                under_way = list(new), background.submit(self._embedder.embed_passages, list(new.values()))
            with transaction(self._connection):  # a file is replaced whole or not at all
                for entry in previous:
                    store_file(self._connection, *entry)
            previous = batch

    def _read_batches(self, files: Sequence[tuple[Folder, FileRecord]]) -> Iterator[_Batch]:
        batch: _Batch = []
        waiting = 0
        for done, (folder, old) in enumerate(files, start=1):
            new, passages = self._read(folder.base / old.relative, old)
            batch.append((folder, new, passages))
            waiting += len(passages) or 1
            if waiting >= _BATCH or done == len(files):
                yield batch
                batch, waiting = [], 0
            self._reporter.progress("Indexing files", done, len(files))

    def _read(self, path: Path, old: FileRecord) -> tuple[FileRecord, list[Passage]]:
        new = FileRecord(old.relative, reader_version=READER_VERSION, id=old.id)
        unread: list[str] = []
        try:
            # A stamp taken before the reading shows any later edit, so with one the digest can wait until
            # the file has proved to be a document and not, say, a film. Without one the digest comes first.
            new = new._replace(stamp=_on_disk(file_stamp, path))
            if new.stamp == NO_STAMP:
                new = new._replace(digest=_on_disk(file_digest, path))
            passages = self._reader.read(path, unread.append)
            if new.stamp != NO_STAMP:
                digest = _on_disk(file_digest, path)
                new = new._replace(digest=digest if _on_disk(file_stamp, path) == new.stamp else b"")
        except UnreadableError as error:
            self.skipped[path] = error.reason
            self.removed += old.is_indexed
            return new._replace(skip_reason=error.reason, retry=error.retry), []
        self.updated += old.is_indexed
        self.added += not old.is_indexed
        for note in unread[:_MOST_PARTS_NAMED]:
            self._reporter.notice(f"{path}: not read: {note}")
        if len(unread) > _MOST_PARTS_NAMED:
            self._reporter.notice(
                f"{path}: {len(unread) - _MOST_PARTS_NAMED:,} more parts not read; realm show names them."
            )
        return new._replace(retry=any(ocr.missing_reason() in note for note in unread)), passages

    def _unembedded(self, batch: _Batch) -> dict[bytes, str]:
        texts = {vector_digest(p): storable(p.titled_text) for *_, passages in batch for p in passages}
        query = "SELECT 1 FROM vectors WHERE digest = ?"
        return {
            key: text for key, text in texts.items() if not self._connection.execute(query, (key,)).fetchone()
        }

    def _embed(self, batch: _Batch) -> None:
        """Vectors are committed as they come, so that a stopped run resumes within a long file."""
        texts = self._unembedded(batch)
        new = list(texts)
        for start in range(0, len(new), 2 * _BATCH):
            digests = new[start : start + 2 * _BATCH]
            self._store_vectors(digests, self._embedder.embed_passages([texts[key] for key in digests]))
            if len(new) > 8 * _BATCH:
                self._reporter.progress(f"Embedding {batch[-1][1].relative}", start + len(digests), len(new))

    def _store_vectors(self, digests: list[bytes], vectors: "np.ndarray") -> None:
        from realm_cli.store.vectors import store_vectors

        with transaction(self._connection):
            store_vectors(self._connection, digests, vectors)
            write_meta(self._connection, "needs_pruning", "yes")  # their file may never be committed

    @cached_property
    def _embedder(self) -> "Embedder":
        embedder = self._load_embedder()
        recorded = read_meta(self._connection, "dimensions")
        if recorded != str(embedder.dimensions):
            raise RealmError(
                f"{embedder.name} now gives {embedder.dimensions} dimensions, and the index has {recorded}.",
                "Make the index again with: realm index --rebuild",
            )
        return embedder

    @cached_property
    def _reader(self) -> "IsolatedReader":
        from realm_cli.documents.isolated import IsolatedReader

        return self.enter_context(IsolatedReader(self._embedder.count_tokens, self._embedder.max_tokens))


def _on_disk(look: Callable[[Path], _Result], path: Path) -> _Result:
    try:
        return look(path)
    except OSError as error:
        raise UnreadableError(system_reason(error), retry=True) from error
