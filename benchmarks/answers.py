"""Answers with `small` on the first dev questions of each multi-hop set: the table, ablations and plot.

Each row is what `realm eval --always-answer` gives with the flags in its name, pooled over the sets.
"""

from itertools import zip_longest
from pathlib import Path

import numpy as np
from corpora import MULTI_HOP, data_parser
from plot import plot_f1_against_tokens
from report import costs, gain, points, row
from rolling import load

from realm_cli.config import SIGNALS
from realm_cli.learned.fitted import Fitted
from realm_cli.tuning.rollouts import Rollout

PLOT = Path(__file__).parents[1] / "docs" / "f1-against-tokens.svg"


class Bench:
    def __init__(self, data: Path) -> None:
        sets = [load(data, name, "dev") for name in MULTI_HOP]
        # The sets take turns, so that a shorter run has the first questions of a longer one.
        turns = zip_longest(*([(roller, question) for question in questions] for roller, questions in sets))
        self.questions = [pair for turn in turns for pair in turn if pair]

    def run(self, limit: int, **settings: object) -> list[Rollout]:
        return [
            roller.run(question, fits=[Fitted.shipped()], always_answer=True, **settings)
            for roller, question in self.questions[: limit * len(MULTI_HOP)]
        ]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=60, help="questions from each set")
    parser.add_argument(
        "--ircot-limit", type=int, default=60, help="the same for ircot, the slowest; 0 for none"
    )
    parser.add_argument(
        "--without", nargs="*", default=SIGNALS, help="the signals to leave out, one at a time"
    )
    options = parser.parse_args()
    bench = Bench(options.data)
    runs = {name: bench.run(options.limit, strategy=name) for name in ("realm", "single")}
    if options.ircot_limit:
        runs["ircot"] = bench.run(options.ircot_limit, strategy="ircot")
    compare(runs)
    ablated = ablate(bench, options.limit, runs["realm"], options.without)
    check_citations(runs["realm"])
    PLOT.write_text(plot_f1_against_tokens(runs | {"first look alone": ablated}), encoding="utf-8")


def compare(runs: dict[str, list[Rollout]]) -> None:
    parts = [slice(at, None, len(MULTI_HOP)) for at in range(len(MULTI_HOP))] + [slice(None)]
    row("F1", "Questions", *MULTI_HOP, "All", "Retrievals", "Tokens")
    for name, own in runs.items():
        row(name, len(own), *(points([r.f1 for r in own[part]]) for part in parts), *costs(own))
    for name in list(runs)[1:]:
        gains = [gain(runs["realm"][part], runs[name][part]) for part in parts]
        row(f"realm over {name}", len(runs[name]), *gains, *costs(runs["realm"][: len(runs[name])]))


def ablate(bench: Bench, limit: int, full: list[Rollout], signals: list[str]) -> list[Rollout]:
    """Returns the runs without any pause."""
    # Only a step that is free to pause has a look-ahead.
    rate = np.mean([step.paused for r in full for step in r.answer.steps if "lookahead" in step.signals])
    unpaused = bench.run(limit, max_pauses=0)
    variants = {
        "--max-pauses 0": unpaused,
        f"--random-pauses {rate:.2f}": bench.run(limit, random_pauses=round(float(rate), 2)),
    } | {f"--without {signal}": bench.run(limit, without=signal) for signal in signals}
    row("Flags", "F1", "Against the full loop", "Retrievals", "Tokens")
    for name, own in variants.items():
        row(f"`{name}`", points([r.f1 for r in own]), gain(own, full), *costs(own))
    return unpaused


def check_citations(rollouts: list[Rollout]) -> None:
    cited = [citation for rollout in rollouts for citation in rollout.answer.citations]
    verbatim = sum(citation.quote in citation.path.read_text(encoding="utf-8") for citation in cited)
    right = [rollout for rollout in rollouts if rollout.f1 >= 0.5]
    sourced = sum(any(c.path.name in r.question.sources for c in r.answer.citations) for r in right)
    print(f"{verbatim} of {len(cited)} quotes are in their file.")
    print(f"{sourced} of {len(right)} right answers cite a supporting file.")


if __name__ == "__main__":
    main()
