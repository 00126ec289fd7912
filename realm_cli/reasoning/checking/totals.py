"""Checks a total against the amounts in the evidence."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations

from realm_cli.retrieval.compression import Excerpt

# The word or sign before an amount, and the word after it.
_AMOUNT = re.compile(
    r"([^\W\d]+:?|[$£€])? ?(?<![\w.,-])(\d+(?:,\d{3})*(?:\.\d+)?)(?![\d-])(?= ?([^\W\d]+|%)?)"
)
_MOST_CHOSEN_AMONG = 8  # among more, some choice adds up to nearly any number


def addends(total: str, evidence: Sequence[Excerpt]) -> list[Excerpt]:
    """The sentences whose amounts of one kind (a currency, unit or column) add up to it; or none."""
    wanted = [_value(match) for match in _AMOUNT.finditer(total.rpartition("=")[2])]
    kinds: dict[tuple[int, str], list[tuple[float, Excerpt]]] = defaultdict(list)
    sentences = {(s.result.stored.id, s.spans): s for excerpt in evidence for s in excerpt.split()}
    for sentence in sentences.values():
        for match in _AMOUNT.finditer(sentence.sentences[0]):
            for side in (1, 3):
                if match[side]:
                    kinds[side, match[side].lower()].append((_value(match), sentence))
    for amounts in kinds.values():
        sizes = range(len(amounts), 1, -1) if len(amounts) <= _MOST_CHOSEN_AMONG else [len(amounts)]
        for chosen in (chosen for size in sizes for chosen in combinations(amounts, size)):
            if len(wanted) == 1 and abs(sum(value for value, _ in chosen) - wanted[0]) < 0.01:
                return list(dict.fromkeys(sentence for _, sentence in chosen))
    return []


def _value(match: re.Match[str]) -> float:
    return float(match[2].replace(",", ""))
