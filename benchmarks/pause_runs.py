"""Runs one question with pauses, and then its control, which reads as much at once and never pauses."""

from dataclasses import asdict, replace
from functools import partial
from typing import Any

from labelled import Labelled

from realm_cli.api import Realm
from realm_cli.errors import ModelError
from realm_cli.evaluation.rows import Outcome
from realm_cli.reasoning import loop, prompts
from realm_cli.reasoning.events import UNSTORED, Answer, Retrieved, Step, Transcript, event_to_json
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.requests.tables import is_sheet_row
from realm_cli.reasoning.run import Run
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result

_SHORT_PASSAGE = 50  # tokens
_LEFT_UNUSED = 80  # tokens of a budget, at most, that are too few to cut a passage for
_WITHOUT_ASKING = (
    f"{prompts.RULES}\n\nOne exception: write SEARCH, READ, WHOLE or FILES only when the last message asks "
    "you what is missing. Otherwise answer from what you have, or reply NOT FOUND."
)


class ReadingMore(Evidence):
    """Searches deep enough to fill a large first look, and fills it from the best down."""

    depth = 0

    def search(self, query: str, k: int, **options: Any) -> list[Result]:
        self._found = super().search(query, max(k, self.depth), **options)
        return self._found

    def fit(self, query: str, needed: list[Result], wanted: list[Result], budget: int) -> list[Excerpt]:
        prose = [result for result in self._found if not is_sheet_row(result)]
        return super().fit(query, needed, [*wanted, *prose], budget)


def with_pauses(realm: Realm, case: Labelled, always_answer: bool, may_ask: bool) -> dict[str, Any]:
    run = case.new_run(realm, realm.settings)
    if not may_ask:
        run.speaker = partial(run.speaker, _WITHOUT_ASKING)
    return _observe(run, case, always_answer)


def control(realm: Realm, case: Labelled, always_answer: bool, pausing: dict[str, Any]) -> dict[str, Any]:
    """Where the pausing run read nothing after its first look, that is the control's first look too."""
    run = case.new_run(realm, replace(realm.settings, max_pauses=0))
    if pausing["read"] > pausing["read_first"]:
        run.budget = replace(run.budget, first_look=pausing["read"] + _LEFT_UNUSED)
        run.evidence = ReadingMore(run.searcher, run.scope, run.text, run.meter)
        run.evidence.depth = run.budget.first_look // _SHORT_PASSAGE
    return _observe(run, case, always_answer)


def _observe(run: Run, case: Labelled, always_answer: bool) -> dict[str, Any]:
    run.always_answer = always_answer
    events, steps, looks = [], [], []
    try:
        for event in loop.answer(run):
            lacking = case.lacking(run.evidence.excerpts)
            if isinstance(event, Step):  # it comes before what its pause brings
                steps.append(asdict(event) | {"lacking": lacking})
            elif isinstance(event, Retrieved):
                looks.append((lacking, _tokens_read(run)))
            elif isinstance(event, Answer):
                outcome = Outcome.of(event)
            if not isinstance(event, UNSTORED):
                events.append(event)
    except ModelError as error:
        outcome = Outcome("failed", None, [], 0, 0, 0.0, detail=error.message)
    events.append(Transcript(run.meter.transcript.exchanges))
    lacking_first, read_first = looks[0]
    return {
        "right": case.is_right(outcome),
        "status": outcome.status,
        "answer": outcome.answer,
        "detail": outcome.detail,
        "guess": outcome.guess,
        "lacking_first": lacking_first,
        "lacking": case.lacking(run.evidence.excerpts),
        "read_first": read_first,
        "read": _tokens_read(run),
        "tokens": outcome.tokens,
        "steps": steps,
        "events": list(map(event_to_json, events)),
    }


def _tokens_read(run: Run) -> int:
    """The result of a computation does not count, since the control may compute too."""
    fetched = [exhibit for exhibit in run.evidence.exhibits if exhibit.kind != "result"]
    return run.model.count(run.evidence.text_of(fetched))
