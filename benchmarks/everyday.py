"""`realm` against `single` with default settings, on the manual, on one-hop questions and on explanations."""

import json
from pathlib import Path

import numpy as np
from corpora import data_parser
from report import costs, gain, points, row
from rolling import load

from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted
from realm_cli.tuning.rollouts import Roller, Rollout

STRATEGIES = ("realm", "single")


def run_both(roller: Roller, questions: list[Question]) -> dict[str, list[Rollout]]:
    fits = [Fitted.shipped()]
    return {
        name: [roller.run(question, fits=fits, strategy=name) for question in questions]
        for name in STRATEGIES
    }


def facts(title: str, roller: Roller, questions: list[Question]) -> None:
    runs = run_both(roller, questions)
    row(title, "F1", "Over single", "Not found: no answer", "Not found: others", "Retrievals", "Tokens")
    for name, own in runs.items():
        kinds = [[r.answer.status for r in own if bool(r.question.answers) is has] for has in (False, True)]
        declined = [f"{statuses.count('not_found')} of {len(statuses)}" for statuses in kinds]
        row(name, points([r.f1 for r in own]), gain(own, runs["single"]), *declined, *costs(own))
    right = [r for r in runs["realm"] if r.question.answers and r.f1 >= 0.5]
    sourced = sum(any(c.path.name in r.question.sources for c in r.answer.citations) for r in right)
    print(f"{sourced} of realm's {len(right)} right answers cite a supporting file.")


def explanations(data: Path, roller: Roller, limit: int) -> None:
    lines = (data / "postgres-explain.jsonl").read_text(encoding="utf-8").splitlines()
    rows = [json.loads(line) for line in lines[:limit]]
    runs = run_both(roller, [Question(each["id"], each["question"]) for each in rows])
    row("Explanations", "Points held", "Words", "Retrievals", "Tokens")
    for name, own in runs.items():
        texts = [rollout.answer.answer.lower() for rollout in own]
        held = [
            point.lower() in text for each, text in zip(rows, texts, strict=True) for point in each["points"]
        ]
        row(
            name,
            f"{sum(held)} of {len(held)}",
            f"{np.mean([len(text.split()) for text in texts]):.0f}",
            *costs(own),
        )


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--manual", type=int, default=60, help="how many of the manual's questions")
    parser.add_argument("--squad", type=int, default=60, help="how many of SQuAD's answerable questions")
    parser.add_argument("--explain", type=int, default=20, help="how many explanations")
    options = parser.parse_args()
    manual, questions = load(options.data, "postgres", "dev")
    facts("The manual", manual, questions[: options.manual])
    roller, questions = load(options.data, "squad2", "dev", lambda each: bool(each["answers"]))
    facts("SQuAD", roller, questions[: options.squad])
    explanations(options.data, manual, options.explain)


if __name__ == "__main__":
    main()
