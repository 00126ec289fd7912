"""Fits the signals, policy and "not found" line that ship for `small`, and the proxy, on the train sets."""

import json
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from corpora import MULTI_HOP, data_parser
from realm_cli.learned.proxy import SHIPPED_PROXY
from rolling import load

from realm_cli.config import DEFAULT_EMBEDDER, DEFAULT_RERANKER
from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import SHIPPED_FIT, Fitted, Linear
from realm_cli.tuning.lessons import Lesson, learn, study
from realm_cli.tuning.not_found import fit_answerable
from realm_cli.tuning.rollouts import Roller

MULTI_HOP_QUESTIONS = 28  # of each set
MANUAL_STUDIED = 16
MANUAL_ANSWERABLE = 40


def training(data: Path) -> Iterator[tuple[Roller, Question, bool]]:
    """Each question, and whether it is studied in full or only teaches "not found"."""
    for name in MULTI_HOP:
        # MuSiQue's train sample is half three- and four-hop questions, which people seldom ask.
        roller, questions = load(
            data, name, "train", lambda row, name=name: name != "musique" or row["hops"] == 2
        )
        yield from ((roller, question, True) for question in questions[:MULTI_HOP_QUESTIONS])
    roller, questions = load(data, "postgres", "train")
    answerable = sorted((q for q in questions if q.answers), key=lambda question: str(question.id)[-2:])
    yield from ((roller, q, at < MANUAL_STUDIED) for at, q in enumerate(answerable[:MANUAL_ANSWERABLE]))
    yield from ((roller, question, False) for question in questions if not question.answers)


def main() -> None:
    examples = list(training(data_parser(__doc__).parse_args().data))
    lessons: list[Lesson] = [study(roller, question) for roller, question, in_full in examples if in_full]
    nothing = Linear(0.0, {}, {})
    fit = learn(
        lessons, Fitted("small", DEFAULT_RERANKER, "guided", True, nothing, {}, nothing), DEFAULT_EMBEDDER
    )
    outcomes = [roller.run(question, fits=[fit]) for roller, question, _ in examples]
    fit = replace(fit, answerable=fit_answerable(outcomes, nothing))
    SHIPPED_PROXY.write_text(json.dumps(fit.proxy.to_json(), separators=(",", ":")) + "\n", encoding="utf-8")
    SHIPPED_FIT.write_text(json.dumps(replace(fit, proxy=None).to_json(), indent=1) + "\n", encoding="utf-8")
    steps, branches = sum(len(each.steps) for each in lessons), sum(len(each.branches) for each in lessons)
    print(f"Fitted on {steps} steps, {branches} branches and {len(outcomes)} outcomes.")


if __name__ == "__main__":
    main()
