"""Where the time of a warm question goes, with `small`. The strategies take turns on each question."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from typing import Any
from unittest.mock import patch

import llama_cpp
from corpora import MULTI_HOP, data_parser
from realm_cli.reasoning.signals import measure
from report import row
from rolling import load

from realm_cli.config import Settings
from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.models.llama.model import LlamaModel
from realm_cli.progress import Reporter
from realm_cli.reasoning import loop as realm
from realm_cli.reasoning.events import Step
from realm_cli.retrieval.compression import Excerpt
from realm_cli.tuning.rollouts import Roller

STRATEGIES = ("realm", "single", "ircot")
SIGNALS = ("_confidence", "entity_signals", "find_backing")

spent: Counter[str] = Counter()


def clock(module: object, name: str) -> None:
    function: Callable = getattr(module, name)

    def clocked(*arguments: Any) -> Any:
        started = time.perf_counter()
        try:
            return function(*arguments)
        finally:
            spent[name] += time.perf_counter() - started

    setattr(module, name, clocked)


def answer(roller: Roller, question: Question, strategy: str) -> Counter[str]:
    roller.searcher.relevance.judged.clear()  # or one strategy would pay for another's reranking
    spent.clear()
    given = roller.run(question, fits=[Fitted.shipped()], always_answer=True, strategy=strategy).answer
    return spent + Counter(seconds=given.seconds, tokens=given.tokens)


def seconds_after_a_pause(roller: Roller, question: Question, plainly: bool) -> float:
    """From a pause at the first step to the next token. `plainly`: whole passages, no cache."""
    roller.searcher.relevance.judged.clear()
    run, model = roller.new_run(question, random_pauses=1.0), roller.model
    events = realm.answer(run)
    next(event for event in events if isinstance(event, Step) and event.paused)
    if plainly:
        run.compress = lambda query, results, budget: [Excerpt.whole(result) for result in results]
        model._fixed = []
        model._cache.forget_from(0)
    started, moments, next_token = time.perf_counter(), [], model._next_token
    with patch.object(
        model, "_next_token", lambda s: (next_token(s), moments.append(time.perf_counter()))[0]
    ):
        next(event for event in events if moments)
    return moments[0] - started


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=5, help="questions from each set")
    parser.add_argument("--pauses", type=int, default=3, help="questions on which a pause is timed")
    options = parser.parse_args()
    sets = [load(options.data, name, "dev") for name in MULTI_HOP]
    file = resolve_model("small", Reporter())
    # Each keeps its own cache, as in a process that uses one strategy.
    models = {name: LlamaModel(file, Settings().context) for name in STRATEGIES}
    asked = [(roller, questions[at]) for at in range(options.limit) for roller, questions in sets]
    clock(llama_cpp, "llama_decode")
    for name in (*SIGNALS, "lookahead"):
        clock(measure, name)
    for roller, _ in sets:
        roller.searcher.search("warm up", 1)
    for name in STRATEGIES[:2]:  # ircot's prompts are theirs
        answer(replace(sets[0][0], model=models[name]), Question("", "Warm up?"), name)
    totals: dict[str, Counter[str]] = {name: Counter() for name in STRATEGIES}
    for roller, question in asked:
        for name in STRATEGIES:
            totals[name] += answer(replace(roller, model=models[name]), question, name)
    ours = totals["realm"]
    row("Strategy", "Seconds", "Tokens", "realm's time over it", "Outside llama.cpp")
    for name, own in totals.items():
        means = f"{own['seconds'] / len(asked):.1f}", f"{own['tokens'] / len(asked):.0f}"
        row(
            name,
            *means,
            f"{ours['seconds'] / own['seconds']:.2f}",
            f"{1 - own['llama_decode'] / own['seconds']:.1%}",
        )
    signals = sum(ours[name] for name in SIGNALS) / ours["seconds"]
    print(f"The three signals: {signals:.1%}. Look-ahead: {ours['lookahead'] / ours['seconds']:.1%}.")
    paused = [
        (replace(roller, model=models["realm"]), question) for roller, question in asked[: options.pauses]
    ]
    kept, plain = (sum(seconds_after_a_pause(*each, plainly) for each in paused) for plainly in (False, True))
    print(f"After a pause: {kept / len(paused):.1f} s, which is {plain / kept:.1f} times sooner.")


if __name__ == "__main__":
    main()
