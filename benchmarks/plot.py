"""A scatter plot of F1 against tokens, as SVG."""

import math

import numpy as np

from realm_cli.evaluation.summary import bootstrap_interval
from realm_cli.tuning.rollouts import Rollout

_LEFT, _RIGHT, _TOP, _BOTTOM = 56, 660, 20, 440
_MOST_F1 = 80
_TOKEN_TICK = 200


def plot_f1_against_tokens(runs: dict[str, list[Rollout]]) -> str:
    tokens = {name: np.mean([rollout.answer.tokens for rollout in own]) for name, own in runs.items()}
    most = _TOKEN_TICK * (math.ceil(max(tokens.values()) / _TOKEN_TICK) + 1)

    def x(count: float) -> int:
        return round(np.interp(count, (0, most), (_LEFT, _RIGHT)))

    def y(f1: float) -> int:
        return round(np.interp(f1, (0, _MOST_F1), (_BOTTOM, _TOP)))

    shapes = ['<rect width="100%" height="100%" fill="white"/>']
    for f1 in range(0, _MOST_F1 + 1, 20):
        shapes += [_line(_LEFT, y(f1), _RIGHT, y(f1), "#ddd"), _text(_LEFT - 8, y(f1) + 4, f1, "end")]
    shapes += [_text(x(count), _BOTTOM + 18, count, "middle") for count in range(0, most + 1, _TOKEN_TICK)]
    shapes += [_text(14, y(_MOST_F1 / 2) + 4, "F1", "middle")]
    shapes += [_text(x(most / 2), _BOTTOM + 40, "Tokens a question (bars: 95% intervals)", "middle")]
    for place, name in enumerate(sorted(runs, key=lambda name: tokens[name])):
        scores, at = 100 * np.array([rollout.f1 for rollout in runs[name]]), x(tokens[name])
        low, high = bootstrap_interval(scores)
        # Names run along the bars, above and below in turn, so that neighbours do not collide.
        height, anchor = (y(high) - 6, "start") if place % 2 else (y(low) + 6, "end")
        shapes += [
            _line(at, y(low), at, y(high), "#9dbbe0"),
            f'<circle cx="{at}" cy="{y(scores.mean())}" r="4" fill="#1f5fa8"/>',
            f'<g transform="translate({at} {height}) rotate(-90)">{_text(0, 4, name, anchor)}</g>',
        ]
    style = f'width="{_RIGHT + 20}" height="{_BOTTOM + 50}" font-family="sans-serif" font-size="13"'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {style}>', *shapes, "</svg>\n"])


def _line(x1: int, y1: int, x2: int, y2: int, colour: str) -> str:
    return f'<line x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}" stroke="{colour}"/>'


def _text(x: int, y: int, words: object, anchor: str) -> str:
    return f'<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>'
