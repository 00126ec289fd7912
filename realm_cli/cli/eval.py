"""`realm eval`: score strategies on a file of questions."""

import time
from collections.abc import Callable, Collection
from dataclasses import asdict
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from typing import TYPE_CHECKING, Annotated, Any

import typer

from realm_cli.cli.common import IndexOption, JsonOption, print_json, reported_errors
from realm_cli.cli.options import (
    DraftModelOption,
    EffortOption,
    HopMethodOption,
    HopsOption,
    MaxPausesOption,
    MaxThinkingOption,
    ModelOption,
    ServerOption,
    ThinkOption,
    ThresholdOption,
)
from realm_cli.config import locate_index
from realm_cli.errors import ModelError, RealmError
from realm_cli.evaluation.questions import read_questions
from realm_cli.evaluation.rows import Outcome, RowsFile
from realm_cli.evaluation.run import run_strategies

if TYPE_CHECKING:
    from realm_cli.api import Realm

_DEFAULT_STRATEGIES = ("realm", "single", "ircot", "none")
_SEARCH_HOPS = {"realm": None, "single": 0}  # None: as the settings say
_SEARCH_SETTINGS = ("embedder", "reranker", "hops", "hop_method")
_PASSAGES = 5


def evaluate(
    questions_file: Annotated[
        Path,
        typer.Argument(
            metavar="QUESTIONS.jsonl", help="One {id, question, answers?, sources?, path?, accept?} a line."
        ),
    ],
    out: Annotated[
        Path, typer.Option("--out", metavar="ROWS.jsonl", help="Where rows go. A run resumes from this file.")
    ],
    strategy: Annotated[
        list[str] | None,
        typer.Option(
            "--strategy", metavar="S", help="Repeat for several. Default: realm, single, ircot, none."
        ),
    ] = None,
    model: ModelOption = None,
    server: ServerOption = None,
    draft_model: DraftModelOption = None,
    limit: Annotated[
        int | None, typer.Option("--limit", metavar="N", help="Only the first N questions.")
    ] = None,
    search_only: Annotated[
        bool, typer.Option("--search-only", help="Measure recall in five passages, with no language model.")
    ] = False,
    always_answer: Annotated[
        bool, typer.Option("--always-answer", help='Give the best guess in place of "not found".')
    ] = False,
    jobs: Annotated[
        int, typer.Option(metavar="N", min=1, max=64, help="Put this many questions to a --server at once.")
    ] = 1,
    effort: EffortOption = None,
    hops: HopsOption = None,
    hop_method: HopMethodOption = None,
    threshold: ThresholdOption = None,
    max_pauses: MaxPausesOption = None,
    max_thinking: MaxThinkingOption = None,
    think: ThinkOption = None,
    without: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SIGNAL",
            help="Leave out confidence or entity_entropy.",
        ),
    ] = None,
    random_pauses: Annotated[
        float | None, typer.Option(metavar="RATE", help="Pause at this share of the steps, drawn by lot.")
    ] = None,
    index: IndexOption = None,
    as_json: JsonOption = False,
) -> None:
    """Compare strategies on a file of questions: right and wrong answers, F1, recall and cost."""
    from realm_cli.api import Realm
    from realm_cli.cli.eval_view import show_summary
    from realm_cli.cli.reporter import TerminalReporter
    from realm_cli.evaluation.summary import summarize

    with reported_errors(as_json), TerminalReporter() as reporter:
        if limit is not None and limit < 1:
            raise RealmError(f"--limit is {limit}.", "It must be 1 or more.")
        names = _strategy_names(strategy, search_only)
        questions, rows = read_questions(questions_file)[:limit], RowsFile(out)
        budgets: dict[str, Any] = {"max_pauses": max_pauses, "max_thinking": max_thinking, "think": think}
        realm = Realm(
            index,
            reporter=reporter,
            model=model,
            server=server,
            draft_model=draft_model,
            effort=effort,
            hops=hops,
            hop_method=hop_method,
            threshold=threshold,
            without=",".join(without) if without else None,
            random_pauses=random_pauses,
            **budgets,
        )
        if jobs > 1 and not realm.settings.server:
            raise RealmError("--jobs needs a server.", "Add --server: a local model already uses every core.")
        # A missing index shows before a model is fetched, and loading the encoders counts against no row.
        realm.search("warm up", k=1, hops=0)
        for name in [] if search_only else names:  # before hours are spent on the strategies that can run
            realm.require_strategy(name)
        conditions = _conditions(realm, search_only, always_answer) | {"index": str(locate_index(index))}
        attempt = _search if search_only else partial(_ask, always_answer=always_answer)
        idle: SimpleQueue[Realm] = SimpleQueue()
        for each in (realm, *(realm.another() for _ in range(jobs - 1))):
            idle.put(each)
        strategies = {name: partial(_on_an_idle_realm, idle, attempt, name) for name in names}
        outcomes = run_strategies(questions, strategies, rows, conditions, reporter, jobs)
    summary = summarize(questions, outcomes, score_answers=not search_only)
    summary |= {"model": conditions.get("model"), "rows": out.absolute()}
    if as_json:
        print_json(summary)
    else:
        show_summary(summary)


def _strategy_names(given: list[str] | None, search_only: bool) -> list[str]:
    from realm_cli.strategies.catalogue import STRATEGIES

    known: Collection[str] = _SEARCH_HOPS if search_only else STRATEGIES
    names = list(dict.fromkeys(given or (_SEARCH_HOPS if search_only else _DEFAULT_STRATEGIES)))
    for name in names:
        if name not in known:
            mode = " with --search-only" if search_only else ""
            raise RealmError(f"There is no strategy {name!r}{mode}.", f"Choose from {', '.join(known)}.")
    return names


def _conditions(realm: "Realm", search_only: bool, always_answer: bool) -> dict[str, Any]:
    """What must stay the same for rows to be comparable."""
    settings = asdict(realm.settings)
    if search_only:
        return {"search_only": True} | {name: settings[name] for name in _SEARCH_SETTINGS}
    del settings["strategy"], settings["server_timeout"]  # each row names the one; the other shapes none
    return {"search_only": False} | settings | {"model": realm.model_name, "always_answer": always_answer}


def _on_an_idle_realm(
    idle: "SimpleQueue[Realm]",
    attempt: Callable[..., Outcome],
    strategy: str,
    question: str,
    paths: list[str],
) -> Outcome:
    realm = idle.get()  # each holds one prompt
    try:
        return attempt(realm, strategy, question, paths)
    finally:
        idle.put(realm)


def _ask(realm: "Realm", strategy: str, question: str, paths: list[str], *, always_answer: bool) -> Outcome:
    start = time.perf_counter()
    try:
        answer = realm.ask(
            question, strategy=strategy, paths=paths, always_answer=always_answer, keep_trace=False
        )
    except ModelError as error:  # it counts against the model, and does not end the run
        return Outcome("failed", None, [], 0, 0, round(time.perf_counter() - start, 3), detail=error.message)
    return Outcome.of(answer)


def _search(realm: "Realm", strategy: str, question: str, paths: list[str]) -> Outcome:
    start = time.perf_counter()
    results = realm.search(question, k=_PASSAGES, hops=_SEARCH_HOPS[strategy], paths=paths)
    seconds = round(time.perf_counter() - start, 3)
    sources = list(dict.fromkeys(str(result.relative) for result in results))
    return Outcome("answered" if results else "not_found", None, sources, 1, 0, seconds)
