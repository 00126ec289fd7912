"""Every strategy with `small`, on the first dev questions of each multi-hop set: the table and the plot.

Those that learn are first tuned on train questions. Each result is stored in benchmarks/work/strategies/,
since a watched model's tokens cannot be replayed; delete that folder after changing a strategy.
"""

import pickle
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from typing import Any

from answers import Bench
from corpora import MULTI_HOP, WORK, data_parser
from plot import plot_f1_against_tokens
from report import costs, gain, points, row
from rolling import load

from realm_cli.config import Settings
from realm_cli.evaluation.questions import Question
from realm_cli.learned.fitted import Fitted
from realm_cli.learned.strategy_parts import save_learned
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.loading import Loading
from realm_cli.progress import Reporter
from realm_cli.strategies.catalogue import STRATEGIES
from realm_cli.tuning.rollouts import Roller, Rollout
from realm_cli.tuning.silver import PARTS

PLOT = Path(__file__).parents[1] / "docs" / "strategies.svg"
STORE = WORK / "strategies"


def stored(name: str, work: Callable[[], Any]) -> Any:
    if not (file := STORE / f"{name}.pickle").exists():
        result = work()
        STORE.mkdir(exist_ok=True)
        file.write_bytes(pickle.dumps(result))
    return pickle.loads(file.read_bytes())


@cache
def drafter() -> Loading:
    return Loading("tiny", partial(LlamaModel, resolve_model("tiny", Reporter()), Settings().context))


def labelled(part: str, roller: Roller, question: Question) -> list:
    return stored(f"{part}-{question.id}", partial(PARTS[part][0], roller, question))


def tune(data: Path, bench: Bench, count: int, parts: list[str]) -> None:
    sets = [load(data, name, "train") for name in MULTI_HOP]
    for part in parts:
        examples = [
            e for roller, questions in sets for q in questions[:count] for e in labelled(part, roller, q)
        ]
        labels = [label for _, label in examples]
        print(f"{part}: {', '.join(f'{labels.count(label)} {label}' for label in sorted(set(labels)))}")
        value = PARTS[part][1](sets[0][0], examples)
        for roller, _ in bench.questions[: len(MULTI_HOP)]:
            save_learned(roller.searcher.index.directory, part, "small", value)


def answered(name: str, roller: Roller, question: Question) -> Rollout:
    options = {"fits": [Fitted.shipped()], "always_answer": True, "strategy": name}
    helper = {"drafter": drafter()} if STRATEGIES[name].drafts else {}
    return stored(f"{name}-{question.id}", partial(roller.run, question, **options, **helper))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=15, help="questions from each set")
    parser.add_argument("--train", type=int, default=15, help="train questions from each set")
    options = parser.parse_args()
    bench = Bench(options.data)
    tune(options.data, bench, options.train, list(PARTS))
    asked = bench.questions[: options.limit * len(MULTI_HOP)]
    runs = {name: [answered(name, *each) for each in asked] for name in STRATEGIES}
    row("Strategy", "F1", "Against `realm`", "Retrievals", "Tokens")
    for name, own in runs.items():
        row(
            f"`{name}`",
            points([r.f1 for r in own]),
            "" if name == "realm" else gain(own, runs["realm"]),
            *costs(own),
        )
    PLOT.write_text(plot_f1_against_tokens(runs), encoding="utf-8")


if __name__ == "__main__":
    main()
