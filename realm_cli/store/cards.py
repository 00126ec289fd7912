"""What the index knows of each document as a whole. All of it is worked out from the stored passages."""

import re
import sqlite3
from pathlib import PurePosixPath

from realm_cli.documents.passage import HEADING_SEPARATOR
from realm_cli.store.fulltext import searchable
from realm_cli.text.dating import dates_of_passages
from realm_cli.text.mentions import find_mentions

_OPENING_CHARACTERS = 2000
_LONGEST_TITLE = 80
_SEAM = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=\d{4})(?=[^\W\d])|(?<=[^\W\d])(?=\d{4})")  # AcmeLease2024Q1
_WORD = re.compile(r"\b[^\W\d_]{3,30}\b")


def describe_file(connection: sqlite3.Connection, file_id: int | None) -> None:
    """Write the file's card, vocabulary and dates. Call it again when its name changes."""
    query = "SELECT id, heading, text FROM passages WHERE file_id = ? ORDER BY ordinal"
    if not (rows := connection.execute(query, (file_id,)).fetchall()):
        return
    (relative,) = connection.execute("SELECT relative FROM files WHERE id = ?", (file_id,)).fetchone()
    passages = [(heading, text) for _, heading, text in rows]
    name = _name(relative)
    connection.execute(
        "INSERT OR REPLACE INTO cards (rowid, name, title, opening) VALUES (?, ?, ?, ?)",
        (file_id, *map(searchable, (name, _title(*passages[0]), _names_in_opening(passages)))),
    )
    words = {word for part in (name, *map(" ".join, passages)) for word in _WORD.findall(searchable(part))}
    connection.execute(
        "INSERT OR REPLACE INTO file_words (rowid, words) VALUES (?, ?)", (file_id, " ".join(sorted(words)))
    )
    dates = dates_of_passages(relative, passages)
    connection.executemany(
        "UPDATE passages SET date = ?1 WHERE id = ?2 AND date IS NOT ?1",
        ((period and period.iso, row[0]) for row, period in zip(rows, dates, strict=True)),
    )


def describe_every_file(connection: sqlite3.Connection) -> None:
    for (file_id,) in connection.execute("SELECT id FROM files").fetchall():
        describe_file(connection, file_id)


def _name(relative: str) -> str:
    """Its folders and name, both as they are and with words that were run together taken apart."""
    name = relative.removesuffix(PurePosixPath(relative).suffix).replace("_", " ")
    apart = _SEAM.sub(" ", name)
    return name if apart == name else f"{name} {apart}"


def _title(heading: str, text: str) -> str:
    first_line = text.strip().partition("\n")[0]
    is_title = len(first_line) <= _LONGEST_TITLE and not first_line.endswith((".", "|"))
    return heading.partition(HEADING_SEPARATOR)[0] or (first_line if is_title else "")


def _names_in_opening(passages: list[tuple[str, str]]) -> str:
    opening = "\n".join(f"{heading}\n{text}" for heading, text in passages[:10])[:_OPENING_CHARACTERS]
    names = [m.text for m in find_mentions(opening) if m.kind != "number" and not m.doubtful]
    return " ; ".join(names)
