"""Runs the `small` model on the question sets, storing each token that it writes in benchmarks/work/.

So every benchmark resumes, runs that begin alike pay for that once, and a changed prompt is simply run again.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from corpora import WORK, open_searcher, prepare

from realm_cli.config import Settings
from realm_cli.evaluation.questions import Question, read_questions
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.models.llama.remembering import RememberingModel
from realm_cli.progress import Reporter
from realm_cli.tuning.rollouts import Roller


@cache
def small() -> RememberingModel:
    return RememberingModel(resolve_model("small", Reporter()), Settings().context, WORK / "tokens.sqlite")


def load(
    data: Path, name: str, split: str, wanted: Callable[[dict], bool] = bool
) -> tuple[Roller, list[Question]]:
    corpus = prepare(data, name, split)
    pairs = zip(read_questions(corpus.questions), corpus.rows(), strict=True)
    return Roller(open_searcher(corpus), small(), Settings()), [
        question for question, row in pairs if wanted(row)
    ]
