"""Answer quality with the `small` model, on the first dev questions of each multi-hop set.

This is `realm eval --always-answer`, pooled over the sets and keeping its traces for pauses.py.
It resumes from the answers.jsonl files in benchmarks/work/; delete them after changing realm.
"""

from functools import partial

from corpora import MULTI_HOP, WORK, data_parser, prepare

from realm_cli import Realm
from realm_cli.cli.eval_view import show_summary
from realm_cli.cli.reporter import TerminalReporter
from realm_cli.evaluation.questions import read_questions
from realm_cli.evaluation.rows import Outcome, RowsFile
from realm_cli.evaluation.run import run_strategies
from realm_cli.evaluation.summary import summarize


def ask(realm: Realm, strategy: str, question: str) -> Outcome:
    return Outcome.of(realm.ask(question, strategy=strategy, always_answer=True))


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--limit", type=int, default=30, help="questions from each set")
    parser.add_argument("--strategy", action="append", help="repeat for several; default: realm and single")
    options = parser.parse_args()
    names = options.strategy or ["realm", "single"]
    all_questions, all_outcomes = [], {strategy: [] for strategy in names}
    for name in MULTI_HOP:
        corpus = prepare(options.data, name, "dev")
        questions = read_questions(corpus.questions)[: options.limit]
        rows = RowsFile(corpus.questions.with_name("answers.jsonl"))
        realm = Realm(corpus.index, model="small")
        strategies = {strategy: partial(ask, realm, strategy) for strategy in names}
        with TerminalReporter() as reporter:
            outcomes = run_strategies(questions, strategies, rows, {"model": "small"}, reporter)
        print(f"\n{name}")
        show_summary(summarize(questions, outcomes) | {"model": "small", "rows": rows.path})
        all_questions += questions
        for strategy in names:
            all_outcomes[strategy] += outcomes[strategy]
    print("\nall three")
    show_summary(summarize(all_questions, all_outcomes) | {"model": "small", "rows": WORK})


if __name__ == "__main__":
    main()
