"""The tables that `realm eval` prints."""

from typing import Any

from rich.table import Column, Table

from realm_cli.cli.common import console, short_path, styled

_SCORES = {"em": "EM", "f1": "F1", "recall": "Recall"}  # fractions, shown as points
_GRADES = {"right": "Right", "wrong": "Wrong", "refused": "Refused"}
_COSTS = {"retrievals": ".1f", "tokens": ",.0f", "seconds": ".2f"}


def show_summary(summary: dict[str, Any]) -> None:
    strategies, output = summary["strategies"], console()
    baseline = strategies[summary["baseline"]]
    count = baseline["questions"]
    heading = f"{count} question{'s' * (count != 1)}, {summary['model'] or 'search only'}"
    output.print(styled(heading, "bold"))

    costs = _table("Per question", *map(str.capitalize, _COSTS))
    for name, own in strategies.items():
        costs.add_row(styled(name), *(format(own[measure], form) for measure, form in _COSTS.items()))
    for table in (*_compared(summary, _GRADES), *_compared(summary, _SCORES), costs):
        if table.rows and len(table.columns) > 1:
            output.print()
            output.print(table)
    note = "In brackets: 95% bootstrap intervals, paired for differences."
    if all(baseline[measure] is None for measure in _GRADES | _SCORES):
        note = "Nothing was scored: give the questions answers or sources."
    output.print(styled(f"\n{note}\nRows: {short_path(summary['rows'])}", "dim"))


def _compared(summary: dict[str, Any], labels: dict[str, str]) -> tuple[Table, Table]:
    """Each strategy's means, and their differences from the baseline's."""
    baseline = summary["strategies"][summary["baseline"]]
    scores = [measure for measure in labels if baseline[measure] is not None]
    headings = [f"{labels[measure]} (n={baseline['counts'][measure]})" for measure in scores]
    means, gaps = _table("Strategy", *headings), _table(f"Against {summary['baseline']}", *headings)
    for name, own in summary["strategies"].items():
        means.add_row(styled(name), *(_points(own[measure], own["intervals"][measure]) for measure in scores))
        if own["differences"]:
            gaps.add_row(styled(name), *(_points(**own["differences"][each], sign="+") for each in scores))
    return means, gaps


def _table(first: str, *others: str) -> Table:
    columns = (Column(heading, justify="right", overflow="fold") for heading in others)
    return Table(Column(first, overflow="fold"), *columns, box=None, pad_edge=False)


def _points(mean: float, interval: list[float] | None, sign: str = "") -> str:
    spread = " [{}, {}]".format(*(f"{round(100 * end):{sign}}" for end in interval)) if interval else ""
    return f"{100 * mean:{sign}.1f}{spread}"
