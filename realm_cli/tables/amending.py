"""Makes a query mean of cells as people type them what it would mean of clean ones. The user is shown it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from sqlglot import exp

from realm_cli.tables.columns import Column
from realm_cli.tables.doubts import Use
from realm_cli.tables.parsing import QueryError, call, parse
from realm_cli.tables.resolving import origin_of, rename_headings
from realm_cli.tables.table import DataTable
from realm_cli.text.cells import IN_SECONDS, read_figure
from realm_cli.text.dates import readings_of

_ORDERING = (exp.Ordered, exp.Min, exp.Max, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_COMPARING = (exp.EQ, exp.NEQ, exp.In, exp.GT, exp.GTE, exp.LT, exp.LTE, exp.Between)
_CALCULATING = (exp.Sum, exp.Avg, exp.Median, exp.Add, exp.Sub, exp.Mul, exp.Div, exp.Abs, exp.Round)


@dataclass
class Amended:
    tree: exp.Query
    uses: dict[Column, Use] = field(default_factory=dict)
    matched: set[Column] = field(default_factory=set)  # those whose cells are tested for being equal


def amend(query: str, tables: Mapping[str, DataTable]) -> Amended:
    amended = Amended(parse(query))
    tree = amended.tree
    rename_headings(tree, tables)
    uses = [(node, origin_of(node, tables)) for node in tree.find_all(exp.Column)]
    for node, origin in uses:
        if origin and node.parent:
            use = _use_of(node)
            if _is_matched(node):
                amended.matched.add(origin.column)
            if not _amend_use(node, node.parent, origin.column):
                use = min(use, Use.COMPARES)
            amended.uses[origin.column] = max(use, amended.uses.get(origin.column, use))
    for part in list(tree.find_all(exp.TimeToStr)):
        if isinstance(part.parent, _COMPARING) and any(other.is_number for other in _beside(part)):
            _as_number(part)  # to SQLite, '2024' is not 2024
    for division in tree.find_all(exp.Div):
        division.set("typed", True)  # shown as it was written; the engine divides truly
    for ordered in tree.find_all(exp.Ordered):
        if not re.search(r"\bnulls\s+first\b", query, re.IGNORECASE):
            ordered.set("nulls_first", False)  # a blank is not the smallest
    return amended


def _use_of(node: exp.Column) -> Use:
    """The most that it may be."""
    if _is_added_up(node):
        return Use.ADDS_UP
    select = node.parent_select
    is_only_shown = isinstance(node.parent, exp.Select | exp.Alias)
    if is_only_shown and select and not select.args.get("distinct") and not select.args.get("group"):
        return Use.READS
    return Use.COMPARES if is_only_shown else Use.CALCULATES


def _is_matched(node: exp.Column) -> bool:
    is_shown = isinstance(node.parent, exp.Select | exp.Alias)
    is_matching = isinstance(node.parent, exp.EQ | exp.NEQ | exp.In | exp.Group | exp.Distinct)
    return is_matching or (is_shown and _use_of(node) == Use.COMPARES)


def _is_added_up(node: exp.Column) -> bool:
    """In a sum or a mean; or in a subquery's formula, whose results may be."""
    is_in_formula = isinstance(node.parent, _CALCULATING) and node.find_ancestor(exp.CTE, exp.Subquery)
    is_totalled = isinstance(node.parent, exp.Anonymous) and node.parent.name.lower() == "total"
    return bool(node.find_ancestor(exp.Sum, exp.Avg) or is_in_formula or is_totalled)


def _beside(node: exp.Expr) -> list[exp.Expr]:
    return [other for other in node.parent.iter_expressions() if other is not node] if node.parent else []


def _amend_use(node: exp.Column, use: exp.Expr, column: Column) -> bool:
    """Returns whether the cells are taken as numbers or dates."""
    literals = [other for other in _beside(node) if other.is_string or other.is_number]
    compared = literals if isinstance(use, _COMPARING) else []
    if column.kind == "date":
        _compare_as_dates(node, compared, column)
        return True
    if column.kind == "number":
        _compare_as_numbers(compared, column)
        return True
    if column.kind == "code" and not isinstance(use, _CALCULATING):
        _compare_as_codes(node, use)
        return False
    if isinstance(use, exp.Anonymous) and use.name.lower() == "number":
        if len(use.expressions) == 1 and column.mark != ".":
            use.append("expressions", exp.convert(column.mark))
        return True
    if not _needs_a_number(node, use, column, compared):
        return False
    if not any(read_figure(cell) for cell in column.folded):
        raise QueryError(f"{column.name} holds text, not numbers")
    _as_number(node, column.mark)
    _compare_as_numbers(compared, column)
    return True


def _needs_a_number(node: exp.Column, use: exp.Expr, column: Column, compared: list[exp.Expr]) -> bool:
    if isinstance(use, _CALCULATING) or any(literal.is_number for literal in compared):
        return True
    if isinstance(use, exp.Coalesce) or node.arg_key in ("true", "false", "default"):  # or a branch of CASE
        return column.kind == "figures" and _is_added_up(node)
    if isinstance(use, exp.Cast):
        return use.to.is_type(*exp.DataType.NUMERIC_TYPES)
    is_against_extreme = isinstance(use, exp.EQ) and any(o.find(exp.Min, exp.Max) for o in _beside(node))
    return column.kind == "figures" and (is_against_extreme or isinstance(use, _ORDERING))


def _compare_as_numbers(literals: list[exp.Expr], column: Column) -> None:
    mark = IN_SECONDS if column.mark == IN_SECONDS else "."
    for literal in literals:
        if literal.is_string and (figure := read_figure(literal.name, mark)):
            literal.replace(exp.Literal.number(figure.value))


def _compare_as_codes(node: exp.Column, use: exp.Expr) -> None:
    """As they are typed: to SQLite, 1.10 without quotes is 1.1."""
    for other in _beside(node) if isinstance(use, _COMPARING) else ():
        if isinstance(other, exp.Literal):
            other.set("is_string", True)


def _compare_as_dates(node: exp.Column, literals: list[exp.Expr], column: Column) -> None:
    """As exactly as the query has them: all of 31 March is on or before '2024-03-31', and in '2024-03'."""
    lengths = set()
    for literal in literals:
        iso = _iso(literal.name)
        literal.replace(exp.Literal.string(iso))
        lengths.add(len(iso))
    longest = max(len(str(value or "")) for value in column.values.values())
    if len(lengths) == 1 and 0 < min(lengths) < longest:
        start, length = exp.Literal.number(1), exp.Literal.number(min(lengths))
        node.replace(call("substr", node.copy(), start, length))


def _iso(text: str) -> str:
    if re.fullmatch(r"(?:\d{4}(?:-\d\d){0,2}(?: \d\d:\d\d(?::\d\d)?)?)?", text):
        return text
    readings = readings_of(text)
    if len(readings) != 1:
        raise QueryError(f"write the date {text} as 'YYYY-MM-DD'")
    return readings[0]


def _as_number(node: exp.Expr, mark: str = ".") -> None:
    marks = [mark] if mark != "." else []
    node.replace(call("number", node.copy(), *marks))
