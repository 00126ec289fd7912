"""A tiny embedder, and a folder with its index, for testing the store without a model."""

import sqlite3
import zlib
from contextlib import closing, nullcontext
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import numpy as np

from realm_cli.documents.read import read_passages
from realm_cli.errors import RealmError
from realm_cli.store.fulltext import phrase
from realm_cli.store.index import Index
from realm_cli.store.sync.refresh import sync_folders

DIMENSIONS = 32


@cache
def embed(text):
    """The sum of a random direction for each word, so that texts sharing words lie close."""
    seeds = [zlib.crc32(word.encode()) for word in text.lower().split()] or [0]
    vector = sum(np.random.default_rng(seed).standard_normal(DIMENSIONS) for seed in seeds)
    return (vector / np.linalg.norm(vector)).astype(np.float32)


class StandIn:
    """Takes the embedder's place, reads in this process, and records what it was asked to do."""

    dimensions = DIMENSIONS
    max_tokens = 40

    def __init__(self):
        self.name = "stand-in"
        self.loaded, self.embedded, self.read, self.rerankers = [], [], [], []
        self.before_embedding = lambda: None

    def install(self, monkeypatch):
        reader = nullcontext(SimpleNamespace(read=self.read_file))
        monkeypatch.setattr("realm_cli.documents.isolated.IsolatedReader", lambda *_: reader)
        monkeypatch.setattr("realm_cli.models.encoders.bulk_embedder.BulkEmbedder", self.load)
        monkeypatch.setattr("realm_cli.models.encoders.runtime.prepare_reranker", self.prepare_reranker)
        return self

    def load(self, name, reporter):
        if name == "no-such-model":
            raise RealmError("There is no such model.")
        self.loaded.append(name)
        return self

    def prepare_reranker(self, name, reporter):
        self.rerankers.append(name)

    def count_tokens(self, text):
        return len(text.split())

    def read_file(self, path, *options):
        self.read.append(path.name)
        return read_passages(path, self.count_tokens, self.max_tokens, lambda: None, *options)

    def embed_passages(self, texts):
        self.before_embedding()
        self.embedded += texts
        return np.array([embed(text) for text in texts])

    def forget(self):
        for record in (self.loaded, self.embedded, self.read, self.rerankers):
            record.clear()


class Project:
    """`docs/` and, beside it, an index."""

    def __init__(self, root: Path, index_name: str = ".realm"):
        self.root = root.resolve()
        self.docs = self.root / "docs"
        self.directory = self.root / index_name
        self.docs.mkdir(parents=True, exist_ok=True)

    def write(self, relative, content):
        file = self.docs / relative
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(content.encode() if isinstance(content, str) else content)
        return file

    def sync(self, *paths, **options):
        return sync_folders(self.directory, paths or [self.docs], **options)

    def refresh(self, **options):
        return sync_folders(self.directory, **options)

    def open(self):
        return closing(Index.open(self.directory))

    def sql(self, statement):
        with closing(sqlite3.connect(self.directory / "index.sqlite", isolation_level=None)) as connection:
            return connection.execute(statement).fetchall()

    def forget_families(self):
        """Take the index back to the format that had none."""
        self.sql("DROP TABLE versions")
        for change in ("insert", "update", "delete"):
            self.sql(f"DROP TRIGGER families_after_{change}")
        self.sql("PRAGMA user_version = 3")

    def files(self):
        with self.open() as index:
            return sorted(relative for _, relative in index.files())

    def holding(self, words):
        """The files in which full-text search finds the words."""
        with self.open() as index, index.snapshot():
            query = "SELECT rowid FROM passage_text WHERE passage_text MATCH ?"
            ids = [rowid for (rowid,) in index.connection.execute(query, (phrase(words),))]
            assert len(index.passages(ids)) == len(ids)
            return sorted({stored.relative for stored in index.passages(ids)})

    def nearest(self, text, limit=1):
        with self.open() as index:
            return index.passages(index.nearest(embed(text), limit))

    def contents(self):
        """Each file's passages, after checking that the full text and the vectors agree with them."""
        with self.open() as index, index.snapshot():
            files = {relative: index.passages_of(file_id) for file_id, relative in index.files()}
            everything = [stored for passages in files.values() for stored in passages]
            in_full_text = index.connection.execute("SELECT rowid FROM passage_text").fetchall()
            assert sorted(in_full_text) == sorted((stored.id,) for stored in everything)
            embedded = [stored for stored in everything if stored.id not in index.unembedded]
            vectors = index.vectors([stored.vector_id for stored in embedded])
            for stored, vector in zip(embedded, vectors, strict=True):
                assert np.array_equal(vector, embed(stored.passage.titled_text))
            reached = index.passages(index.nearest(embed("anything"), len(everything) + 5))
            assert sorted(hit.vector_id for hit in reached) == sorted({each.vector_id for each in embedded})
        return {relative: [stored.passage for stored in passages] for relative, passages in files.items()}


def counts(summary):
    return summary.added, summary.updated, summary.removed, summary.unchanged


def sections(*topics):
    """Markdown with one passage for each topic."""
    return "".join(f"# On {topic}\n\nAll about {topic} and nothing else.\n\n" for topic in topics)
