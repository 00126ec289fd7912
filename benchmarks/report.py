"""Figures as the rows of a Markdown table."""

from collections.abc import Sequence

import numpy as np

from realm_cli.evaluation.summary import bootstrap_interval


def points(values: Sequence[float], sign: str = "") -> str:
    """The mean out of 100, with its 95% interval. To pair a difference, subtract question by question."""
    mean, interval = 100 * np.mean(values), bootstrap_interval(100 * np.array(values, dtype=float))
    return f"{mean:{sign}.1f}" + (f" [{interval[0]:{sign}.0f}, {interval[1]:{sign}.0f}]" if interval else "")


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
