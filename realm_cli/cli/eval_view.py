"""The tables that `realm eval` prints."""

from typing import Any

from rich.table import Column, Table

from realm_cli.cli.common import console, short_path, styled

_SCORES = {"em": "EM", "f1": "F1", "recall": "Recall"}  # fractions, shown as points
_COSTS = {"retrievals": ".1f", "tokens": ",.0f", "seconds": ".2f"}


def show_summary(summary: dict[str, Any]) -> None:
    strategies, output = summary["strategies"], console()
    baseline = strategies[summary["baseline"]]
    scores = [measure for measure in _SCORES if baseline[measure] is not None]
    count = baseline["questions"]
    heading = f"{count} question{'s' * (count != 1)}, {summary['model'] or 'search only'}"
    output.print(styled(heading, "bold"))

    headings = [f"{_SCORES[measure]} (n={baseline['counts'][measure]})" for measure in scores]
    means, gaps = _table("Strategy", *headings), _table(f"Against {summary['baseline']}", *headings)
    costs = _table("Per question", *map(str.capitalize, _COSTS))
    for name, own in strategies.items():
        means.add_row(styled(name), *(_points(own[measure], own["intervals"][measure]) for measure in scores))
        costs.add_row(styled(name), *(format(own[measure], form) for measure, form in _COSTS.items()))
        if own["differences"]:
            gaps.add_row(styled(name), *(_points(**own["differences"][each], sign="+") for each in scores))
    for table in (means, gaps, costs):
        if table.rows and len(table.columns) > 1:
            output.print()
            output.print(table)
    note = "In brackets: 95% bootstrap intervals, paired for differences."
    if not scores:
        note = "Nothing was scored: give the questions answers or sources."
    output.print(styled(f"\n{note}\nRows: {short_path(summary['rows'])}", "dim"))


def _table(first: str, *others: str) -> Table:
    columns = (Column(heading, justify="right", overflow="fold") for heading in others)
    return Table(Column(first, overflow="fold"), *columns, box=None, pad_edge=False)


def _points(mean: float, interval: list[float] | None, sign: str = "") -> str:
    spread = " [{}, {}]".format(*(f"{round(100 * end):{sign}}" for end in interval)) if interval else ""
    return f"{100 * mean:{sign}.1f}{spread}"
