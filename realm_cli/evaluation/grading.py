"""Right, wrong or refused: for answers of any length, by the points that a question's `accept` lists."""

import re
import unicodedata
from itertools import groupby
from pathlib import PurePath
from typing import Literal

from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome
from realm_cli.text.folding import UNSPACED
from realm_cli.text.wording import in_digits

Grade = Literal["right", "wrong", "refused"]
GRADES: tuple[Grade, ...] = ("right", "wrong", "refused")

_LONGEST = 150  # words: a longer answer may hold the points by chance
_WORD = re.compile(rf"[0-9]+(?:\.[0-9]+)?|[{UNSPACED}]|[^\W\d_{UNSPACED}]+|\d+")


def grade(question: Question, outcome: Outcome) -> Grade:
    accept = question.accept or ()
    if outcome.status == "failed":
        return "refused"
    if outcome.status != "answered":
        return "right" if not accept or ("^not found",) in accept else "refused"
    direct = outcome.answer or ""
    whole = f"{direct} {outcome.detail}"
    cited = {PurePath(citation["path"]).name for citation in outcome.citations}
    if cited and question.sources and cited.isdisjoint(PurePath(source).name for source in question.sources):
        return "wrong"
    if len(whole.split()) > _LONGEST:
        return "wrong"
    for points in accept:
        if all(_holds(whole, point) for point in points) and any(_holds(direct, point) for point in points):
            return "right"
    return "wrong"


def _holds(text: str, point: str) -> bool:
    if point.startswith("^"):
        return _spelled(text).split()[:1] == _spelled(point).split()
    return any(_spelled(alternative) in _spelled(text) for alternative in point.split("|"))


def _spelled(text: str) -> str:
    """Between spaces, without case, plurals or source numbers. "Six (6) months" is " 6 month "."""
    text = in_digits(re.sub(r"\[\d+\]", " ", unicodedata.normalize("NFKC", text).casefold()))
    words = (
        f"{float(word):.12g}"
        if word[0] in "0123456789"
        else word.removesuffix("s")
        if len(word) > 3
        else word
        for word in _WORD.findall(text)
    )
    return f" {' '.join(word for word, _ in groupby(words))} "
