"""How much of the first look's passages the model is shown, and how often the answer is still in it."""

import numpy as np
from corpora import MULTI_HOP, data_parser
from realm_cli.reasoning.first_look import first_evidence, look
from report import row
from rolling import load

from realm_cli.evaluation.metrics import normalize
from realm_cli.evaluation.questions import Question
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.wording import is_yes_or_no
from realm_cli.tuning.rollouts import Roller


def measure(roller: Roller, question: Question) -> tuple[int, int, bool, bool]:
    """The tokens of the whole passages and of the evidence, and whether each holds the answer."""
    run = roller.new_run(question)
    run.model.start([])
    look(run)
    list(first_evidence(run))
    texts = [[Excerpt.whole(result).text for result in run.first_look], [e.text for e in run.evidence]]
    whole, shown = (sum(map(run.model.count, each)) for each in texts)
    answers = [f" {normalize(answer)} " for answer in question.answers if not is_yes_or_no(answer)]
    held, kept = (any(a in f" {normalize(' '.join(each))} " for a in answers) for each in texts)
    return whole, shown, held, held and kept


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=60, help="questions from each set")
    parser.add_argument("--split", default="dev")
    options = parser.parse_args()
    figures = {}
    for name in (*MULTI_HOP, "postgres"):
        roller, questions = load(options.data, name, options.split, lambda each: bool(each["answers"]))
        figures[name] = np.sum([measure(roller, question) for question in questions[: options.limit]], axis=0)
    figures["all"] = sum(figures.values())
    row("Set", "Tokens kept", "Answer kept")
    for name, (whole, shown, held, kept) in figures.items():
        row(name, f"{shown / whole:.0%}", f"{kept} of {held} ({kept / held:.0%})")


if __name__ == "__main__":
    main()
