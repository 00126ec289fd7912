"""Right, wrong and refused answers, or F1, and their cost, on the first questions of each set.

A run is a strategy, settings, or both: --run realm --run single --run max_pauses=0,effort=quick.
Each token that the model writes is stored by its prompt, so the script resumes, runs that begin alike pay
for that once, and after a change to realm only what it touches is run again.
The answers themselves are in benchmarks/work/answers/.
"""

import json
from contextlib import suppress
from dataclasses import asdict
from statistics import mean
from typing import Any

from corpora import WORK, data_parser
from report import points, row
from sets import MODEL, question_set

from realm_cli.api import Realm
from realm_cli.config import Settings
from realm_cli.evaluation.grading import GRADES
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome
from realm_cli.evaluation.summary import score
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.models.llama.remembering import RememberingModel
from realm_cli.progress import Reporter

Scores = list[dict[str, float]]


def remembering(name: str) -> RememberingModel:
    WORK.mkdir(exist_ok=True)
    return RememberingModel(resolve_model(name, Reporter()), Settings().context, WORK / "tokens.sqlite")


def settings_of(run: str) -> dict[str, Any]:
    settings = {}
    for part in run.split(","):
        name, _, value = part.rpartition("=")
        with suppress(ValueError):
            value = json.loads(value)
        settings[name or "strategy"] = value
    return settings


def answer_all(realm: Realm, questions: list[Question], label: str, always_answer: bool) -> Scores:
    (folder := WORK / "answers").mkdir(exist_ok=True)
    scores = []
    with (folder / f"{label.replace('/', '-')}.jsonl").open("w", encoding="utf-8") as file:
        for question in questions:
            paths = [question.path] if question.path else []
            answer = realm.ask(question.text, paths=paths, always_answer=always_answer, keep_trace=False)
            scores.append(score(question, Outcome.of(answer)))
            kept = {"id": question.id, "question": question.text, "scores": scores[-1], **asdict(answer)}
            print(json.dumps(kept, default=str, ensure_ascii=False), file=file, flush=True)
    return scores


def cells(scores: Scores, first: Scores) -> list[object]:
    """A set that lists what to `accept` is graded; any other is scored by F1."""
    measure = "right" if "right" in scores[0] else "f1"
    grades = [f"{sum(each[name] for each in scores):.0f}" if measure == "right" else "" for name in GRADES]
    gaps = [one[measure] - other[measure] for one, other in zip(scores, first, strict=True)]
    return [
        len(scores),
        *grades,
        points([each["f1"] for each in scores]) if measure == "f1" else "",
        "" if scores is first else points(gaps, "+"),
        f"{mean(each['retrievals'] for each in scores):.2f}",
        f"{mean(each['tokens'] for each in scores):.0f}",
    ]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--set", action="append", help="repeat for several; default: everyday-dev")
    parser.add_argument("--run", action="append", help="repeat for several; default: realm, single")
    parser.add_argument("--limit", type=int, default=40, help="questions from each set")
    parser.add_argument("--with-path", action="store_true", help="only the questions that name their file")
    parser.add_argument("--skip-kind", action="append", default=[], help="leave out this kind of question")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--always-answer", action="store_true", help='a guess in place of "not found"')
    options = parser.parse_args()
    model = remembering(options.model)
    row("Set", "Run", "Asked", "Right", "Wrong", "Refused", "F1", "Against the first", "Retrievals", "Tokens")
    for name in options.set or ["everyday-dev"]:
        asked, first = question_set(options.data, name), None
        questions = [
            question
            for question in asked.questions
            if (question.path or not options.with_path)
            and asked.rows[question.id].get("kind") not in options.skip_kind
        ]
        for run in options.run or ["realm", "single"]:
            realm, label = asked.realm(model=model, **settings_of(run)), f"{model.name} {name} {run}"
            scores = answer_all(realm, questions[: options.limit], label, options.always_answer)
            first = first or scores
            row(name, run, *cells(scores, first))


if __name__ == "__main__":
    main()
