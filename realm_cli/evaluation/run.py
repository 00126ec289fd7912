"""Putting each question to each strategy, picking up where an earlier run stopped."""

from collections.abc import Callable, Mapping
from typing import Any

from realm_cli.errors import RealmError
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome, RowsFile
from realm_cli.progress import Reporter

# A strategy is handed the question's text alone, so it cannot see gold answers or sources.
Strategy = Callable[[str], Outcome]


def run_strategies(
    questions: list[Question],
    strategies: Mapping[str, Strategy],
    rows: RowsFile,
    conditions: dict[str, Any],
    reporter: Reporter,
) -> dict[str, list[Outcome]]:
    """Each strategy's outcomes, in the order of `questions`. `conditions` is whatever else shapes them."""
    rows.prepare(questions, conditions)
    earlier = {name: [rows.outcome(name, question) for question in questions] for name in strategies}
    if kept := sum(outcome is not None for outcomes in earlier.values() for outcome in outcomes):
        reporter.notice(f"Resuming: {kept} of {len(questions) * len(strategies)} rows are in {rows.path}.")
    results: dict[str, list[Outcome]] = {}
    # Strategy by strategy, because the model keeps the start of the last prompt cached.
    for name, strategy in strategies.items():
        task, done = f"Evaluating {name}", len(questions) - earlier[name].count(None)
        if done < len(questions):
            reporter.progress(task, done, len(questions))
        results[name] = []
        for question, outcome in zip(questions, earlier[name], strict=True):
            if outcome is None:
                outcome = _attempt(strategy, question)
                rows.append(name, question, outcome, conditions)
                done += 1
                reporter.progress(task, done, len(questions))
            results[name].append(outcome)
    return results


def _attempt(strategy: Strategy, question: Question) -> Outcome:
    try:
        return strategy(question.text)
    except RealmError as error:
        raise RealmError(f"At question {question.id}: {error.message}", error.hint) from error
