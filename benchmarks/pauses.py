"""Reasoning-aware search against the query alone, on the real pauses in the traces that answers.py left."""

from corpora import MULTI_HOP, data_parser, open_searcher, prepare

from realm_cli.evaluation.metrics import recall
from realm_cli.store.traces import Traces


def main() -> None:
    data = data_parser(__doc__).parse_args().data
    scores = []
    for name in MULTI_HOP:
        corpus = prepare(data, name, "dev")
        searcher = open_searcher(corpus)
        sources = {" ".join(row["question"].split()): row["sources"] for row in corpus.rows()}
        latest = {
            t.events[0]["question"]: t
            for t in Traces(corpus.index).all()
            if t.events[0]["strategy"] == "realm"
        }
        for question, trace in latest.items():
            for step in filter(lambda step: step["paused"], trace.events[-1]["steps"]):
                found = [
                    searcher.search(step["query"], 2, hops=0, reasoning=text) for text in ("", step["text"])
                ]
                scores.append([recall([r.relative for r in results], sources[question]) for results in found])
    if not scores:
        raise SystemExit("There are no pauses yet: run answers.py first.")
    alone, aware = (100 * sum(column) / len(scores) for column in zip(*scores, strict=True))
    print(f"{len(scores)} pauses; recall in two passages: query alone {alone:.1f}, with the step {aware:.1f}")


if __name__ == "__main__":
    main()
