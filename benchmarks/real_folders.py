"""How often five passages hold the labelled page or file, on folders such as users bring.

DATA/real/NAME has docs/ and questions.jsonl. Questions with no source, or on whole tables, are left out.
"""

import json
import re
import time
from collections import defaultdict
from pathlib import Path
from statistics import mean

from corpora import WORK, data_parser
from report import row

from realm_cli.api import Realm
from realm_cli.retrieval.result import Result

SETS = ("contracts-dev", "filings-dev", "everyday-dev", "languages-dev")


def questions_of(folder: Path, split: str) -> list[dict]:
    lines = (folder / "questions.jsonl").read_text(encoding="utf-8").splitlines()
    questions = [each for each in map(json.loads, lines) if each["sources"] and each.get("kind") != "table"]
    if any("pages" in each for each in questions):  # a clause that is absent has no page
        questions = [each for each in questions if each.get("pages")]
    return [each for each in questions if each.get("split", split) == split]


def is_right(result: Result, question: dict) -> bool:
    pages = {place.page for _, place in result.stored.passage.places}
    return result.relative in question["sources"] and bool(pages & set(question.get("pages", pages)))


def letters(text: str) -> str:
    return "".join(re.findall(r"\w+", text.lower()))


def measure(realm: Realm, question: dict) -> dict[str, float]:
    started = time.process_time()
    results = realm.search(question["question"], 5, paths=question.get("path", ()))
    figures = {"ms of processor time": 1000 * (time.process_time() - started)}
    group = "right, asked in English" if ">" in question.get("kind", "") else "right"
    figures[group] = 100 * any(is_right(result, question) for result in results)
    if "split" in question:
        found = letters(" ".join(result.titled_text for result in results))
        figures["all evidence"] = 100 * all(letters(quote) in found for quote in question["evidence"])
    return figures


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--set", action="append", help=f"repeat for several; default: {', '.join(SETS)}")
    parser.add_argument("--split", default="dev", help="of a set that has both")
    parser.add_argument("--limit", type=int, help="questions from each set")
    options = parser.parse_args()
    row("Set", "Measure", "Mean", "Questions")
    for name in options.set or SETS:
        folder, realm = options.data / "real" / name, Realm(WORK / name)
        realm.index(folder / "docs")
        figures = defaultdict(list)
        for question in questions_of(folder, options.split)[: options.limit]:
            for label, value in measure(realm, question).items():
                figures[label].append(value)
        for label, values in figures.items():
            row(name, label, f"{mean(values):.1f}", str(len(values)))


if __name__ == "__main__":
    main()
