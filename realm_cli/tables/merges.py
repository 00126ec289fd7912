"""A figure that is merged over several rows holds for each of them, but is added up once."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal

from sqlglot import exp

from realm_cli.tables.columns import Column
from realm_cli.tables.doubts import Doubt, Reading, Value
from realm_cli.tables.resolving import Origin, origin_of
from realm_cli.tables.table import DataTable
from realm_cli.text.table_words import names_a_rate, names_labels

_TALLIES = (exp.Sum, exp.Avg, exp.Count, exp.Median, exp.Stddev)
_MOST_MOVES = 12  # rows of a merged cell that are tried one by one


@dataclass
class Merged:
    """How one query takes the merged figures that it uses."""

    once: list[tuple[Origin, Reading]] = field(default_factory=list)  # the readings that it is run on
    doubts: list[tuple[DataTable, Doubt]] = field(default_factory=list)


def settle_merges(tree: exp.Query, tables: Mapping[str, DataTable]) -> Merged:
    """May amend the query."""
    uses: dict[Origin, list[exp.Column]] = {}
    for node in tree.find_all(exp.Column):
        if (origin := origin_of(node, tables)) and origin.column.merges:
            uses.setdefault(origin, []).append(node)
    merged = Merged()
    for origin, nodes in uses.items():
        table, column = origin
        tallied = [node for node in nodes if _is_tallied(node, column)]
        if tallied and not any(_is_factor(node) for node in tallied):
            for node in filter(_is_term, tallied):
                node.replace(exp.Coalesce(this=node.copy(), expressions=[exp.Literal.number(0)]))
            merged.once.append((origin, _in_one_row(column, 0)))
            merged.doubts += [(table, doubt) for doubt in _doubts_of_once(column)]
        elif _could_count_twice(tree, nodes, tallied, column):
            cause = f"{_example(column)}; it was taken for each of them, and may be meant once."
            merged.doubts.append((table, Doubt(cause, [[_in_one_row(column, 0)]], column.name)))
    return merged


def _is_tally(node: exp.Expr) -> bool:
    is_tally = isinstance(node, _TALLIES) or (
        isinstance(node, exp.Anonymous) and node.name.lower() == "total"
    )
    return is_tally and not isinstance(node.this, exp.Distinct)


def _way_to_tally(node: exp.Expr) -> list[exp.Expr]:
    """From the node out to the sum, average or count that takes its value. Empty if none does."""
    way = [node]
    while (outer := way[-1].parent) and not isinstance(outer, exp.Predicate | exp.Query):
        way.append(outer)
        if _is_tally(outer):
            return way
    return []


def _is_tallied(node: exp.Column, column: Column) -> bool:
    """To count a year or an invoice's number is to count its rows."""
    way = _way_to_tally(node)
    return bool(way) and not (isinstance(way[-1], exp.Count) and names_labels(column.heading))


def _is_worked_with_others(node: exp.Column, *operations: type[exp.Expr]) -> bool:
    steps = (step for step in _way_to_tally(node) if isinstance(step, operations))
    return any(other.name != node.name for step in steps for other in step.find_all(exp.Column))


def _is_term(node: exp.Column) -> bool:
    """As in SUM(cost + postage), where a blank would lose the row's other term."""
    return _is_worked_with_others(node, exp.Add, exp.Sub)


def _is_factor(node: exp.Column) -> bool:
    """As in SUM(price * quantity), which needs it in every row."""
    return _is_worked_with_others(node, exp.Mul, exp.Div)


def _could_count_twice(
    tree: exp.Query, nodes: list[exp.Column], tallied: list[exp.Column], column: Column
) -> bool:
    if tallied:
        return not (_is_rate(column) and all(map(_is_factor, tallied)))
    if _is_rate(column) or names_labels(column.heading):
        return False
    # Rows may be counted by it, or a formula of it may be added up further out.
    tallies = [node for node in tree.walk() if _is_tally(node)]
    is_inside = any(node.find_ancestor(exp.Subquery, exp.CTE, *_TALLIES) for node in nodes)
    return any(is_inside or isinstance(tally, exp.Count) for tally in tallies)


def _is_rate(column: Column) -> bool:
    return not column.is_totalled_once and (column.unit == "%" or names_a_rate(column.heading))


def _doubts_of_once(column: Column) -> Iterator[Doubt]:
    if _is_rate(column):
        for_each = Reading({row: column.values[column.cells[row]] for row in column.first_rows})
        cause = f"{_example(column)}; it was taken once, and may be meant for each of them."
        yield Doubt(cause, [[for_each]], column.name)
    # If it matters in which of its rows the figure stands, the query has parted them.
    longest = max(map(len, column.merges))
    readings = [_in_one_row(column, place) for place in range(1, min(longest, _MOST_MOVES))]
    if longest > _MOST_MOVES:
        readings.append(_spread(column))
    cause = f"{_example(column)}, with no share stated for each; all of it was given to the first."
    yield Doubt(cause, [readings], column.name)


def _in_one_row(column: Column, place: int) -> Reading:
    changed: dict[int, Value] = {}
    for rows in column.merges:
        changed |= dict.fromkeys(rows)
        changed[rows[place % len(rows)]] = column.values[column.cells[rows[0]]]
    return Reading(changed)


def _spread(column: Column) -> Reading:
    """Every row of a long merge has a part, and the parts add up to the figure."""
    changed = dict(_in_one_row(column, 0).changed)
    for first, *others in (rows for rows in column.merges if len(rows) > _MOST_MOVES):
        changed |= dict.fromkeys(others, 1)
        changed[first] = float(Decimal(repr(column.numbers[column.cells[first]])) - len(others))
    return Reading(changed)


def _example(column: Column) -> str:
    cell = column.cells[column.merges[0][0]]
    return f'In {column.name}, a cell such as "{cell[:40]}" is merged over several rows'
