"""Exact match and F1 as SQuAD and HotpotQA define them, and recall of supporting files."""

import re
import string
from collections import Counter
from collections.abc import Collection

_NO_PUNCTUATION = str.maketrans("", "", string.punctuation)
_ARTICLES = re.compile(r"\b(a|an|the)\b")
_ALL_OR_NOTHING = {"yes", "no", "noanswer"}


def normalize(answer: str) -> str:
    return " ".join(_ARTICLES.sub(" ", answer.lower().translate(_NO_PUNCTUATION)).split())


def exact_match(answer: str, gold: str) -> float:
    return float(normalize(answer) == normalize(gold))


def f1(answer: str, gold: str) -> float:
    answer, gold = normalize(answer), normalize(gold)
    if answer == gold:
        return 1.0
    if _ALL_OR_NOTHING & {answer, gold}:  # HotpotQA gives "yes and no" no share of "yes"
        return 0.0
    given, wanted = Counter(answer.split()), Counter(gold.split())
    return 2 * (given & wanted).total() / (given.total() + wanted.total())


def recall(retrieved: Collection[str], supporting: Collection[str]) -> float:
    return sum(source in retrieved for source in supporting) / len(supporting)
