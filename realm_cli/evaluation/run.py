"""Putting each question to each strategy, picking up where an earlier run stopped."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from multiprocessing.pool import ThreadPool
from typing import Any

from realm_cli.errors import RealmError
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome, RowsFile
from realm_cli.progress import Reporter

# A strategy is handed the question's text and path alone, so it cannot see gold answers or sources.
Strategy = Callable[[str, list[str]], Outcome]


def run_strategies(
    questions: list[Question],
    strategies: Mapping[str, Strategy],
    rows: RowsFile,
    conditions: dict[str, Any],
    reporter: Reporter,
    jobs: int = 1,
) -> dict[str, list[Outcome]]:
    """Each strategy's outcomes, in the order of `questions`. `conditions` is whatever else shapes them."""
    rows.prepare(questions, conditions)
    earlier = {name: [rows.outcome(name, question) for question in questions] for name in strategies}
    if kept := sum(outcome is not None for outcomes in earlier.values() for outcome in outcomes):
        reporter.notice(f"Resuming: {kept} of {len(questions) * len(strategies)} rows are in {rows.path}.")
    # Strategy by strategy, because the model keeps the start of the last prompt cached.
    for name, strategy in strategies.items():
        waiting = [
            question for question, outcome in zip(questions, earlier[name], strict=True) if not outcome
        ]
        task, before = f"Evaluating {name}", len(questions) - len(waiting)
        if waiting:
            reporter.progress(task, before, len(questions))
        for done, (question, outcome) in enumerate(_attempts(strategy, waiting, jobs), before + 1):
            rows.append(name, question, outcome, conditions)
            reporter.progress(task, done, len(questions))
    return {name: [o for question in questions if (o := rows.outcome(name, question))] for name in strategies}


def _attempts(strategy: Strategy, questions: list[Question], jobs: int) -> Iterator[tuple[Question, Outcome]]:
    """In the order in which they finish."""
    if jobs == 1:
        yield from map(partial(_attempt, strategy), questions)
        return
    with ThreadPool(jobs) as pool:  # unlike an executor, it does not hold up Ctrl-C
        yield from pool.imap_unordered(partial(_attempt, strategy), questions)


def _attempt(strategy: Strategy, question: Question) -> tuple[Question, Outcome]:
    try:
        return question, strategy(question.text, [question.path] if question.path else [])
    except RealmError as error:
        raise RealmError(f"At question {question.id}: {error.message}", error.hint) from error
