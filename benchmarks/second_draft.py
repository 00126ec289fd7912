"""An idea from Iter-RetGen: if the support check rejects an answer of `realm`, search with it and redraft.

The second draft is taken only if it passes that check.
"""

from dataclasses import replace

from answers import Bench
from corpora import MULTI_HOP, data_parser
from report import costs, gain, points, row

from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted
from realm_cli.reasoning import loop as realm
from realm_cli.reasoning.answer import give_answer
from realm_cli.reasoning.prompts import ARROW
from realm_cli.reasoning.writing import unseen
from realm_cli.strategies.drafts import ROUND_PASSAGES, clear_draft, write_draft
from realm_cli.tuning.rollouts import RIGHT, Roller, Rollout

_BUDGET = 300  # tokens of evidence, as in the first look


def is_backed(rollout: Rollout) -> bool:
    return bool(rollout.conclusion and rollout.conclusion.backed)


def without_and_with(roller: Roller, question: Question) -> tuple[Rollout, Rollout]:
    run = roller.new_run(question, fits=[Fitted.shipped()], always_answer=True)
    first = Rollout(question, list(realm.answer(run)))
    if is_backed(first):
        return first, first
    found = dict.fromkeys(
        [*(step.text.rpartition(ARROW)[2].strip() for step in run.steps), first.answer.answer]
    )
    query = " ".join([run.question, *found])
    clear_draft(run)
    results = run.search(query, ROUND_PASSAGES)
    draft = unseen(
        write_draft(run, unseen(run.deliver(query, results, run.compress(query, results, _BUDGET))))
    )
    second = Rollout(question, list(give_answer(run, draft.answer, draft.claims)))
    if is_backed(second):
        return first, second
    paid_for = replace(second.answer, answer=first.answer.answer)
    return first, Rollout(question, [*first.events[:-1], paid_for])


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=60, help="questions from each set")
    options = parser.parse_args()
    asked = Bench(options.data).questions[: options.limit * len(MULTI_HOP)]
    plain, redrafted = zip(*(without_and_with(*each) for each in asked), strict=True)
    row("Loop", "F1", "Gain", "Backed and right", "Backed but wrong", "Retrievals", "Tokens")
    for name, own in (("as shipped", plain), ("with a second draft", redrafted)):
        right = [rollout.f1 >= RIGHT for rollout in own if is_backed(rollout)]
        scores = points([rollout.f1 for rollout in own])
        row(name, scores, gain(own, plain), sum(right), right.count(False), *costs(own))


if __name__ == "__main__":
    main()
