"""Verbalized confidence: the model is asked how sure it is, for as long as its answers tell anything."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from statistics import mean

from realm_cli.models.language import LanguageModel
from realm_cli.reasoning.pausing.policy import CLEARLY_UNSUPPORTED
from realm_cli.reasoning.writing import probe

_REPLY_TOKENS = 4
_WHOLE_FIGURE = re.compile(r"100|(?!10)\d\d|\d[^\d.]|\.\d")  # no further token would change much
_READINGS_KEPT = 20
_FEWEST_READINGS = 10
_FEWEST_UNSUPPORTED = 2
_FLAT_SHARE = 0.75
_SAME_FIGURE = 0.03

Reading = tuple[float | None, float]  # what the model said, and the step's support


def ask_confidence(model: LanguageModel, lead: str) -> float | None:
    """The model's own figure, from 0 to 1; None if it gave none."""
    reply = probe(model, lead, _REPLY_TOKENS, lambda text: bool(_WHOLE_FIGURE.search(text)))
    if fraction := re.match(r"\D*(0\.\d+|1\.0)", reply):  # some answer from 0 to 1, whatever they are asked
        return float(fraction[1])
    number = re.search(r"\d+", reply)
    return min(int(number[0]), 100) / 100 if number else None


def is_flat(readings: Sequence[Reading]) -> bool:
    """Mostly one figure, even for steps without support. To be sure of backed steps alone is not flat."""
    figures = [-1.0 if figure is None else figure for figure, _ in readings]
    if len(figures) < _FEWEST_READINGS:
        return False
    usual = max(figures, key=figures.count)
    same = [abs(figure - usual) <= _SAME_FIGURE for figure in figures]
    unsupported = [is_same for is_same, (_, s) in zip(same, readings, strict=True) if s < CLEARLY_UNSUPPORTED]
    return len(unsupported) >= _FEWEST_UNSUPPORTED and min(mean(same), mean(unsupported)) >= _FLAT_SHARE


class ConfidenceRecord:
    """A model's latest answers. With a file they outlast the process, since one question gives too few."""

    def __init__(self, file: Path | None = None) -> None:
        self._file = file
        self._readings: list[Reading] = []
        with suppress(OSError, ValueError, TypeError):  # it is only a shortcut, and fills again
            stored = json.loads(file.read_bytes()) if file else []
            self._readings = [(figure and float(figure), float(support)) for figure, support in stored]

    @property
    def is_flat(self) -> bool:
        return is_flat(self._readings)

    def add(self, figure: float | None, support: float) -> None:
        self._readings = [*self._readings, (figure, support)][-_READINGS_KEPT:]
        if self._file:
            with suppress(OSError):
                self._file.parent.mkdir(exist_ok=True)
                self._file.write_text(json.dumps(self._readings), encoding="utf-8")
