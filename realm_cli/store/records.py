"""Writing files and their passages to the tables, and reading them back. Callers hold the transaction."""

import hashlib
import json
import os
import re
import sqlite3
from collections.abc import Sequence
from dataclasses import astuple
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from realm_cli.documents.passage import Link, Passage, Place, TableHead, TableRow
from realm_cli.store.cards import describe_file
from realm_cli.store.database import write_meta
from realm_cli.store.folders import Folder, FolderTree
from realm_cli.store.fulltext import searchable
from realm_cli.store.stamps import NO_STAMP

_SURROGATES = re.compile("[\ud800-\udfff]")


class FileRecord(NamedTuple):
    relative: str
    stamp: str = NO_STAMP
    digest: bytes = b""
    reader_version: int = 0
    skip_reason: str | None = None
    retry: bool = False  # it was skipped, in whole or part, for a reason that may pass by itself
    id: int | None = None  # None until it is stored
    masked: int = 0  # secrets left out of its text

    @property
    def is_indexed(self) -> bool:
        return self.id is not None and self.skip_reason is None


def storable(text: str) -> str:
    """SQLite takes only valid Unicode. The length is kept, so offsets still hold."""
    return _SURROGATES.sub("\ufffd", text)


def load_files(connection: sqlite3.Connection, folder: Folder, within: str = "") -> dict[str, FileRecord]:
    """The folder's records by relative path: all, or those at and below the relative path `within`."""
    query = """SELECT raw_relative, stamp, digest, reader_version, skip_reason, retry, id, masked
        FROM files WHERE folder_id = :folder"""
    if within:
        query += """ AND raw_relative >= :at AND raw_relative < :end
            AND (raw_relative = :at OR raw_relative > :below)"""
    at = os.fsencode(within)  # "0" is the byte after "/", so the range is one stretch of the table's index
    rows = connection.execute(query, {"folder": folder.id, "at": at, "below": at + b"/", "end": at + b"0"})
    records = (FileRecord(os.fsdecode(raw_relative), *rest) for raw_relative, *rest in rows)
    return {record.relative: record for record in records}


def store_file(
    connection: sqlite3.Connection, folder: Folder, record: FileRecord, passages: Sequence[Passage] = ()
) -> None:
    """Replace what is stored for the file. A passage whose text is new gets an empty vector."""
    if record.id is not None:
        delete_file(connection, record)
    file_id = connection.execute(
        """INSERT INTO files
            (id, folder_id, raw_relative, relative, stamp, digest, reader_version, skip_reason, retry, masked)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        (
            record.id,
            folder.id,
            os.fsencode(record.relative),
            storable(record.relative),
            record.stamp,
            record.digest,
            record.reader_version,
            record.skip_reason and storable(record.skip_reason),
            record.retry,
            record.masked,
        ),
    ).lastrowid
    name = _searchable_name(record.relative)
    for ordinal, passage in enumerate(passages):
        heading, text = storable(passage.heading), storable(passage.text)
        passage_id = connection.execute(
            """INSERT INTO passages (file_id, ordinal, vector_id, heading, text, details)
            VALUES (?, ?, ?, ?, ?, ?)""",
            (file_id, ordinal, _vector_id(connection, passage), heading, text, _encode_details(passage)),
        ).lastrowid
        connection.execute(
            "INSERT INTO passage_text (rowid, name, heading, body) VALUES (?, ?, ?, ?)",
            (passage_id, name, searchable(heading), searchable(text)),
        )
    if passages:
        describe_file(connection, file_id)
        write_meta(connection, "graph", None)


def delete_file(connection: sqlite3.Connection, record: FileRecord) -> None:
    """Its vectors stay until the run ends, in case the same text turns up under another name."""
    connection.execute(
        "DELETE FROM passage_text WHERE rowid IN (SELECT id FROM passages WHERE file_id = ?)", (record.id,)
    )
    if connection.execute("DELETE FROM passages WHERE file_id = ?", (record.id,)).rowcount:
        write_meta(connection, "graph", None)
        write_meta(connection, "needs_pruning", "yes")
        write_meta(connection, "needs_scrub", "yes")
    connection.execute("DELETE FROM files WHERE id = ?", (record.id,))


def hand_over_files(connection: sqlite3.Connection, folder: Folder, heirs: FolderTree) -> None:
    """Store each of the folder's files under the outermost of `heirs` that holds it, without reading it."""
    for record in load_files(connection, folder).values():
        path = folder.base / record.relative
        if not (heir := next(iter(heirs.holding(path)), None)):
            delete_file(connection, record)
            continue
        relative = path.relative_to(heir.base).as_posix()
        moved = connection.execute(
            "UPDATE OR IGNORE files SET folder_id = ?, raw_relative = ?, relative = ? WHERE id = ?",
            (heir.id, os.fsencode(relative), storable(relative), record.id),
        ).rowcount
        if moved:
            connection.execute(
                "UPDATE passage_text SET name = ? WHERE rowid IN (SELECT id FROM passages WHERE file_id = ?)",
                (_searchable_name(relative), record.id),
            )
            describe_file(connection, record.id)
        else:
            delete_file(connection, record)  # the heir has it already


def decode_passage(heading: str, text: str, details: str) -> Passage:
    places, verbatim, links, anchors, *rows = json.loads(details)
    return Passage(
        text,
        heading,
        tuple((offset, Place(*place)) for offset, *place in places),
        verbatim,
        tuple(Link(*link) for link in links),
        tuple(anchors),
        tuple(_decode_row(*row) for row in rows),
    )


def _decode_row(offset: int, cells: list[str], head: Any, indent: int = 0, *merged: int) -> TableRow:
    head = head and TableHead(head[0], tuple(head[1]), *head[2:])
    return TableRow(offset, tuple(cells), head, indent, merged)


def _vector_id(connection: sqlite3.Connection, passage: Passage) -> int | None:
    digest = hashlib.sha256(storable(passage.titled_text).encode()).digest()[:16]
    if known := connection.execute("SELECT id FROM vectors WHERE digest = ?", (digest,)).fetchone():
        return known[0]
    return connection.execute("INSERT INTO vectors (digest, vector) VALUES (?, x'')", (digest,)).lastrowid


def _encode_details(passage: Passage) -> str:
    places = [(offset, place.line, place.page, place.locator) for offset, place in passage.places]
    links = [(link.offset, link.text, link.target) for link in passage.links]
    rows = [
        (row.offset, row.cells, row.head and astuple(row.head), row.indent, *row.merged)
        for row in passage.rows
    ]
    details = [places, passage.verbatim, links, passage.anchors, *rows]
    return storable(json.dumps(details, ensure_ascii=False, separators=(",", ":")))


def _searchable_name(relative: str) -> str:
    return searchable(storable(relative.removesuffix(PurePosixPath(relative).suffix)))
