"""Runs queries in a process of its own, which can be stopped and whose memory can be capped."""

import json
import pickle
import sqlite3
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from realm_cli.tables.functions import aggregates, scalars
from realm_cli.text.codes import compare_codes

_LONGEST_VALUE = 2**24  # bytes
_LONGEST_TEXT = 2000  # characters of a result's cell
_READING = {sqlite3.SQLITE_SELECT, sqlite3.SQLITE_RECURSIVE}
_BUILT_IN = """abs ceil ceiling char coalesce concat concat_ws count cume_dist dense_rank exp first_value
    floor format glob group_concat ifnull iif instr lag last_value lead length ln log log10 log2 ltrim max min
    mod nth_value ntile nullif percent_rank pi pow power printf rank replace row_number rtrim sign sqrt substr
    substring trim trunc typeof unicode"""
_FUNCTIONS = frozenset([*_BUILT_IN.split(), *scalars(), *aggregates()])
_faults: list[str] = []  # SQLite tells only that a function raised, and not what


def _telling(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        try:
            return function(*arguments)
        except ValueError as error:
            _faults.append(str(error))
            raise
        except (TypeError, ArithmeticError):
            _faults.append(f"{name} cannot take {', '.join(map(repr, arguments))[:200]}")
            raise

    return run


def _connect(database: bytes) -> sqlite3.Connection:
    connection = sqlite3.connect(":memory:")
    connection.deserialize(database)
    connection.execute("PRAGMA temp_store = MEMORY")  # no cell is ever written to disk
    connection.execute("PRAGMA query_only = ON")
    connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
    for name, function in scalars().items():
        # Only a function with the same number of arguments takes the place of SQLite's own.
        for count in (-1, 0, 1, 2, 3):
            connection.create_function(name, count, _telling(name, function), deterministic=True)
    for name, aggregate in aggregates().items():
        connection.create_window_function(name, 1, aggregate)
    connection.create_collation("CODE", compare_codes)
    connection.set_authorizer(_authorize)
    return connection


def _authorize(action: int, table: str | None, name: str | None, *_: Any) -> int:
    is_allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_READ and not str(table).lower().startswith(("sqlite_", "pragma_")))
        or (action == sqlite3.SQLITE_FUNCTION and name in _FUNCTIONS)
    )
    return sqlite3.SQLITE_OK if is_allowed else sqlite3.SQLITE_DENY


def main() -> None:
    """Each reply is a line, sent at once, so that it outlives a later query that has to be stopped."""
    database, memory, queries, most_rows = pickle.load(sys.stdin.buffer)
    # The limit holds for every connection of the process.
    sqlite3.connect(":memory:").execute(f"PRAGMA hard_heap_limit = {2 * len(database) + memory}")
    for reply in replies(database, queries, most_rows):
        print(json.dumps(reply), flush=True)


def replies(database: bytes, queries: Sequence[str], most_rows: int) -> Iterator[dict[str, Any]]:
    connection = _connect(database)
    for query in queries:
        try:
            cursor = connection.execute(query)
            rows = [list(map(_short, row)) for row, _ in zip(cursor, range(most_rows), strict=False)]
            reply = {"columns": [column[0] for column in cursor.description], "rows": rows}
        except MemoryError:
            reply = {"error": "it needs too much memory"}
        except (sqlite3.Error, ValueError) as error:
            reply = {"error": _faults.pop() if _faults else str(error)}
        yield reply


def _short(value: Any) -> Any:
    value = value.hex() if isinstance(value, bytes) else value
    return f"{value[:_LONGEST_TEXT]}…" if isinstance(value, str) and len(value) > _LONGEST_TEXT else value
