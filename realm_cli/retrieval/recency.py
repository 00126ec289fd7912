"""Of two passages that say much the same, the newer is the likelier to hold."""

from itertools import combinations

from realm_cli.retrieval.result import Result
from realm_cli.text.words import stems

_COMPARED = 8
_ALIKE = 0.5  # the share of their words that two passages have in common
_CLOSE = 3.0  # logits: a newer passage that answers this much worse is about something else


def newer_first(results: list[Result]) -> list[Result]:
    """The two change places and scores, so the older stays in view."""
    results = list(results)
    for high, low in combinations(range(min(len(results), _COMPARED)), 2):
        older, newer = results[high], results[low]
        if _replaces(newer, older):
            results[high], results[low] = newer, older
            older.score, newer.score = newer.score, older.score
    return results


def _replaces(newer: Result, older: Result) -> bool:
    if (
        not newer.stored.stated
        or not older.stored.stated
        or newer.stored.stated.first <= older.stored.stated.last
    ):
        return False
    if "rerank" not in newer.scores or newer.scores["rerank"] < older.scores.get("rerank", 0.0) - _CLOSE:
        return False
    ours, theirs = stems(newer.text), stems(older.text)
    return len(ours & theirs) >= _ALIKE * len(ours | theirs)
