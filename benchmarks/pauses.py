"""Reasoning-aware search against the query alone, on the real pauses of answers.py's runs."""

from answers import Bench
from corpora import MULTI_HOP, data_parser
from report import points

from realm_cli.evaluation.metrics import recall


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=60, help="questions from each set")
    options = parser.parse_args()
    bench, scores = Bench(options.data), []
    questions = bench.questions[: options.limit * len(MULTI_HOP)]
    for (roller, question), rollout in zip(questions, bench.run(options.limit), strict=True):
        for step in filter(lambda step: step.paused, rollout.answer.steps):
            found = [
                roller.searcher.search(step.query, 2, hops=0, reasoning=text) for text in ("", step.text)
            ]
            scores.append([recall([r.relative for r in results], question.sources) for results in found])
    alone, aware = zip(*scores, strict=True)
    print(f"Recall in two passages at {len(scores)} pauses: the query alone {points(alone)},")
    print(f"with the step {points(aware)}, difference {points([b - a for a, b in scores], '+')}")


if __name__ == "__main__":
    main()
