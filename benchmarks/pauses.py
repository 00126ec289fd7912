"""Whether pauses pay, on the hard and the easy questions that hard_sets.py froze.

The control never pauses, and its first look is as large as all the evidence that the pausing run read.
A question without `accept` is right from an F1 of 0.5. Tokens are stored as by answers.py, and a server is
given all the questions at once. Both runs of each question, step by step, are in benchmarks/work/pauses/.
"""

import json
from argparse import Namespace
from collections.abc import Callable, Iterator
from multiprocessing.pool import ThreadPool
from statistics import mean

import numpy as np
from answers import remembering, settings_of
from corpora import WORK, data_parser
from labelled import LEVELS, LISTS, Labelled
from pause_runs import control, with_pauses
from report import points, row
from sets import MODEL, question_set, read_rows

from realm_cli.api import Realm
from realm_cli.models.speeds import TWO_CORES

_RESAMPLES = 1000
_OR_ASKING = "the score, or 1 where the model asks"

Point = tuple[float, bool]  # a signal of a step, and whether labelled evidence was out of view then


def frozen(options: Namespace) -> list[tuple[str, Labelled]]:
    """Hard and easy take turns, so that a run that is stopped has some of each."""
    lists = json.loads(LISTS.read_bytes())[options.split]
    listed = sorted(
        (place, level, *key.split(" ", 1))
        for level in options.level or LEVELS
        for place, key in enumerate(lists[level][: options.limit])
    )
    sets = {name: question_set(options.data, name) for name in {name for _, _, name, _ in listed}}
    questions = {(name, str(each.id)): each for name, asked in sets.items() for each in asked.questions}
    return [(level, Labelled(sets[name], questions[name, key])) for _, level, name, key in listed]


def run_all(options: Namespace) -> Iterator[dict]:
    cases = frozen(options)
    source = {"server": options.server} if options.server else {"model": remembering(options.model)}
    settings = {"speed": options.speed, **source, **settings_of(options.run)}
    sets = {case.asked.name: case.asked for _, case in cases}
    realms = {name: asked.realm(**settings) for name, asked in sets.items()}
    first, *others = realms.values()
    for other in others:  # one for each set would take gigabytes
        other._checker = first._checker

    def run_one(realm: Realm, level: str, case: Labelled) -> dict:
        pausing = with_pauses(realm, case, options.always_answer, not options.no_asking)
        paired = None if options.no_control else control(realm, case, options.always_answer, pausing)
        asked = {"question": case.question.text, "answers": case.question.answers}
        return {"key": case.key, "level": level, **asked, "pausing": pausing, "control": paired}

    if not options.server:
        yield from (run_one(realms[case.asked.name], level, case) for level, case in cases)
        return
    jobs = [(realms[case.asked.name].another(), level, case) for level, case in cases]
    with ThreadPool(len(jobs)) as pool:
        yield from pool.imap_unordered(lambda job: run_one(*job), jobs)


def pauses_of(run: dict, *, by_score: bool) -> int:
    """A step in which the model asks is not scored."""
    return sum(step["paused"] and (step["uncertainty"] is not None) == by_score for step in run["steps"])


def print_answers(rows: list[dict]) -> None:
    levels = {level: own for level in LEVELS if (own := [each for each in rows if each["level"] == level])}

    def line(name: str, of: str, measure: Callable[[dict], float], show: Callable = points) -> None:
        row(name, *(show([measure(each[of]) for each in own]) for own in levels.values()))

    def whole(values: list[float]) -> int:
        return round(mean(values))

    row("", *(f"{len(own)} {level}" for level, own in levels.items()))
    line("All in view after the first look, %", "pausing", lambda run: not run["lacking_first"])
    line("Questions that pause, %", "pausing", lambda run: any(step["paused"] for step in run["steps"]))
    line("Pauses that the score caused", "pausing", lambda run: pauses_of(run, by_score=True), sum)
    line("Pauses that the model asked for", "pausing", lambda run: pauses_of(run, by_score=False), sum)
    for of in filter(rows[0].get, ("pausing", "control")):
        line(f"{of.title()}: all in view at the end, %", of, lambda run: not run["lacking"])
        line(f"{of.title()}: right, %", of, lambda run: run["right"])
        line(f"{of.title()}: wrong", of, lambda run: run["status"] == "answered" and not run["right"], sum)
        line(f"{of.title()}: failed", of, lambda run: run["status"] == "failed", sum)
        line(f"{of.title()}: mean tokens of evidence", of, lambda run: run["read"], whole)
    if rows[0]["control"]:
        gaps = [
            [each["pausing"]["right"] - each["control"]["right"] for each in own] for own in levels.values()
        ]
        row("Right, in points above the control", *(points(own, "+") for own in gaps))


def signals_of(step: dict) -> dict[str, float]:
    """Each turned so that it rises with doubt."""
    signals = {name: -value if name == "confidence" else value for name, value in step["signals"].items()}
    if step["uncertainty"] is not None:
        return {"the score": step["uncertainty"], _OR_ASKING: step["uncertainty"]} | signals
    return {_OR_ASKING: 1.0} if step["query"] else {}


def auroc(questions: list[list[Point]]) -> float | None:
    lacking = np.array([value for own in questions for value, lacks in own if lacks])[:, None]
    complete = np.array([value for own in questions for value, lacks in own if not lacks])[None, :]
    if not (lacking.size and complete.size):
        return None
    return float(((lacking > complete) + 0.5 * (lacking == complete)).mean())


def auroc_with_interval(questions: list[list[Point]]) -> str:
    """Whole questions are resampled, since the steps of one are not independent."""
    if (area := auroc(questions)) is None:
        return ""
    draws = np.random.default_rng(0).integers(len(questions), size=(_RESAMPLES, len(questions)))
    areas = [auroc([questions[at] for at in draw]) for draw in draws]
    low, high = np.percentile([each for each in areas if each is not None], [2.5, 97.5])
    return f"{area:.2f} [{low:.2f}, {high:.2f}]"


def print_signals(rows: list[dict]) -> None:
    runs = [[(signals_of(step), bool(step["lacking"])) for step in each["pausing"]["steps"]] for each in rows]
    row("AUROC of", "Questions scored", "Steps", "Out of view", "Every step", "A question's first")
    for name in dict.fromkeys(name for steps in runs for signals, _ in steps for name in signals):
        scored = [[(signals[name], lacks) for signals, lacks in steps if name in signals] for steps in runs]
        scored = list(filter(None, scored))
        lacks = [lacks for own in scored for _, lacks in own]
        areas = map(auroc_with_interval, (scored, [own[:1] for own in scored]))
        row(name, f"{len(scored)} of {len(rows)}", len(lacks), sum(lacks), *areas)


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--split", default="dev", choices=("dev", "train"))
    parser.add_argument("--level", action="append", choices=LEVELS, help="default: both")
    parser.add_argument("--limit", type=int, help="questions of each level")
    parser.add_argument("--run", default="realm", help="settings, as for answers.py: without=confidence")
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--server", help="in place of a local model")
    parser.add_argument("--speed", type=float, default=TWO_CORES, help="the lists were picked at the default")
    parser.add_argument("--always-answer", action="store_true", help='a guess in place of "not found"')
    parser.add_argument("--no-control", action="store_true")
    parser.add_argument("--no-asking", action="store_true", help="only the score causes pauses")
    parser.add_argument("--kept", action="store_true", help="run nothing, and report the rows kept so far")
    options = parser.parse_args()
    label = f"{'server' if options.server else options.model} {options.split} {options.run}"
    if options.no_asking:
        label += " no-asking"
    kept = WORK / "pauses" / f"{label.replace('/', '-')}.jsonl"
    if not options.kept:
        kept.parent.mkdir(parents=True, exist_ok=True)
        with kept.open("w", encoding="utf-8") as file:
            for each in run_all(options):
                print(json.dumps(each, default=str, ensure_ascii=False), file=file, flush=True)
    rows = sorted(read_rows(kept), key=lambda each: each["key"])  # so that the intervals repeat
    print_answers(rows)
    print()
    print_signals(rows)


if __name__ == "__main__":
    main()
