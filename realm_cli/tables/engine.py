"""SQLite over a copy of some tables. A query sees nothing else, changes nothing, and is capped."""

import copy
import json
import pickle
import sqlite3
import subprocess
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

import realm_cli
from realm_cli.tables.doubts import Reading, Value
from realm_cli.tables.names import ROW_ID
from realm_cli.tables.table import DataTable
from realm_cli.text.codes import compare_codes

MOST_SECONDS = 10.0
MOST_MEMORY = 256 * 2**20  # bytes, beside the tables themselves

_TYPES = {
    "number": "NUMERIC",
    "date": "TEXT",
    "figures": "TEXT COLLATE NOCASE",
    "code": "TEXT COLLATE CODE",
    "text": "TEXT COLLATE NOCASE",
}
_START = f"import sys; sys.path.append(sys.argv[1]); from {__package__}.worker import main; main()"


@dataclass(frozen=True)
class Rows:
    columns: list[str] = field(default_factory=list)
    rows: list[list[Value]] = field(default_factory=list)
    error: str = ""


class Engine:
    def __init__(self, tables: Sequence[DataTable]) -> None:
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.create_collation("CODE", compare_codes)
            connection.execute("PRAGMA user_version = 1")  # an empty database cannot be copied
            for table in tables:
                columns = [f"{column.name} {_TYPES[column.kind]}" for column in table.columns]
                connection.execute(
                    f"CREATE TABLE {table.name} ({ROW_ID} INTEGER PRIMARY KEY, {', '.join(columns)})"
                )
                values = (map(column.values.__getitem__, column.cells) for column in table.columns)
                connection.executemany(
                    f"INSERT INTO {table.name} VALUES (?{', ?' * len(columns)})",
                    zip(count(1), *values, strict=False),
                )
            connection.commit()
            self._database = connection.serialize()

    def reread(self, table: str, column: str, reading: Reading) -> "Engine":
        """Another, in which the table is read in that way."""
        with closing(sqlite3.connect(":memory:")) as connection:
            connection.deserialize(self._database)
            if reading.changed:
                change = f"UPDATE {table} SET {column} = ?2 WHERE {ROW_ID} = ?1 + 1"
                connection.executemany(change, reading.changed.items())
            connection.executemany(f"DELETE FROM {table} WHERE {ROW_ID} = ? + 1", zip(reading.dropped))
            connection.commit()
            other = copy.copy(self)
            other._database = connection.serialize()
        return other

    def run(self, queries: Sequence[str], most_rows: int) -> list[Rows]:
        """One for each query. They share the time, so the one that matters most goes first."""
        command = [sys.executable, "-I", "-S", "-c", _START, str(Path(realm_cli.__file__).parents[1])]
        work = pickle.dumps((self._database, MOST_MEMORY, list(queries), most_rows))
        try:
            done = subprocess.run(command, input=work, capture_output=True, timeout=MOST_SECONDS, check=False)
            output, fault = done.stdout, "the engine stopped"
        except subprocess.TimeoutExpired as expired:
            output, fault = expired.stdout or b"", f"it takes more than {MOST_SECONDS:g} seconds"
        replies = [Rows(**json.loads(line)) for line in output.split(b"\n")[:-1]]
        return replies + [Rows(error=fault)] * (len(queries) - len(replies))
