"""Recall of supporting files in five passages on the dev sets, and what the hop costs in time."""

import time
from statistics import mean

from corpora import MULTI_HOP, UNTITLED, data_parser, open_searcher, prepare

from realm_cli.evaluation.metrics import recall

# name: (hop method, hops, whether the question is typed in lower case)
METHODS = {
    "hybrid": ("links", 0, False),
    "links": ("links", 1, False),
    "lower-case": ("links", 1, True),
    "two-hops": ("links", 2, False),
    "both": ("both", 1, False),
    "vector": ("treehop", 0, False),
    "treehop": ("treehop", 1, False),
}
SETS = (*MULTI_HOP, *UNTITLED, "postgres", "squad2")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--method", action="append", choices=METHODS, help="repeat for several; default: all")
    parser.add_argument("--set", action="append", choices=SETS, help="repeat for several; default: all")
    parser.add_argument("--limit", type=int, help="questions from each set")
    options = parser.parse_args()
    methods = options.method or list(METHODS)
    print(f"{'recall (ms)':24}" + "".join(f"{method:>14}" for method in methods))
    one_hop = []
    for name in options.set or SETS:
        corpus = prepare(options.data, name, "dev")
        searchers = {method: open_searcher(corpus, hop_method=METHODS[method][0]) for method in methods}
        for searcher in searchers.values():
            searcher.search("warm up", 5)
        rows = [row for row in corpus.rows() if row["answers"]][: options.limit]
        # Each question goes through every method in turn, so that the machine's noise falls on all alike.
        measured = [{method: measure(searchers[method], method, row) for method in methods} for row in rows]
        report(name, measured)
        one_hop += [
            m
            for m, row in zip(measured, rows, strict=True)
            if name == "squad2" or row.get("type") == "single"
        ]
    if one_hop:
        report("one-hop, pooled", one_hop)


def measure(searcher, method: str, row: dict) -> tuple[float, float]:
    _, hops, lower = METHODS[method]
    started = time.perf_counter()
    results = searcher.search(row["question"].lower() if lower else row["question"], 5, hops=hops)
    return recall([result.relative for result in results], row["sources"]), time.perf_counter() - started


def report(name: str, measured: list[dict[str, tuple[float, float]]]) -> None:
    means = [map(mean, zip(*(each[method] for each in measured), strict=True)) for method in measured[0]]
    cells = [f"{100 * found:.1f} ({1000 * seconds:.0f})" for found, seconds in means]
    print(f"{f'{name} ({len(measured)})':24}" + "".join(f"{cell:>14}" for cell in cells), flush=True)


if __name__ == "__main__":
    main()
