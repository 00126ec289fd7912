"""Looking through the whole database for damage, which otherwise shows only when a search meets it."""

import sqlite3
from pathlib import Path

from realm_cli.store.database import DamagedIndexError, explained_faults

# Not the full-text table itself, which a new SQLite checks by indexing all the text again. Its data lies in
# plain tables, and those are checked.
_STORED_TABLES = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage > 0"


def require_sound(connection: sqlite3.Connection, directory: Path) -> None:
    with explained_faults(directory):
        for (table,) in connection.execute(_STORED_TABLES).fetchall():
            if connection.execute("SELECT * FROM pragma_quick_check(?)", (table,)).fetchall() != [("ok",)]:
                raise DamagedIndexError(directory, f"in its table {table}")
