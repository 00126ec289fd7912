"""realm's time as a ratio of its peers', which take turns with it. Nothing else should be running.

index   a new folder: until its words can be searched, and until it is finished
search  one search, as a whole process
ask     one question, as a whole process, with each side's right answers; the peers let the model think
quick   the same with --effort quick, and peers that do not let it think
"""

import compileall
import json
import re
import subprocess
import sys
import tempfile
import time
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path
from statistics import mean

import psutil
from corpora import WORK, data_parser
from report import row
from sets import MODEL, QuestionSet, question_set

import realm_cli
from realm_cli.evaluation.grading import GRADES
from realm_cli.evaluation.questions import Question
from realm_cli.evaluation.rows import Outcome
from realm_cli.evaluation.summary import score
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.progress import Reporter

Command = Sequence[object]

REALM = [Path(sys.executable).with_name("realm")]
PEERS = Path(__file__).with_name("peers")
USUAL = [sys.executable, PEERS / "usual_stack.py"]
WARM_UP = "What is this folder about?"
THOUGHT = re.compile(r"<think>(.*?)(?:</think>|\Z)", re.S)
# A peer's model often refuses in words of its own, which must not count as a wrong answer.
REFUSAL = re.compile(
    r"[^.]*\b(not|no) (\w+ )?(found|answer|mention|information|provide|contain|specif|state|available)", re.I
)


@dataclass(frozen=True)
class Timed:
    seconds: float
    peak: int  # resident bytes
    output: str


def timed(command: Command) -> Timed:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in command], stdout=output, stderr=errors)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(min(0.05, (time.perf_counter() - started) / 100))
        seconds = time.perf_counter() - started
        output.seek(0)
        errors.seek(0)
        printed, complaints = output.read().decode(), errors.read().decode()
    if "Traceback" in complaints or process.returncode > 1:  # 1 is "not found"
        sys.exit(printed + complaints)
    return Timed(seconds, peak, printed)


def race(rounds: list[dict[str, Command]]) -> dict[str, list[Timed]]:
    """Each turn is added to work/races.jsonl, so that what was printed can be read."""
    times: dict[str, list[Timed]] = {name: [] for name in rounds[0]}
    WORK.mkdir(exist_ok=True)
    with (WORK / "races.jsonl").open("a", encoding="utf-8") as log:
        for commands in rounds:
            for name, command in commands.items():
                times[name].append(turn := timed(command))
                print(json.dumps({"command": command, **asdict(turn)}, default=str), file=log, flush=True)
    return times


def compare(title: str, ours: list[Timed], peer: str, theirs: list[Timed]) -> None:
    own, other = (mean(each.seconds for each in side) for side in (ours, theirs))
    row(title, f"{len(ours)} rounds", f"realm {own:.1f} s", f"{peer} {other:.1f} s", f"{own / other:.2f}")


def store_of(peer: Command, asked: QuestionSet) -> Path:
    store = WORK / "peers" / f"{Path(str(peer[1])).stem}-{asked.name}"
    if not store.is_dir():
        subprocess.run([*map(str, peer), "index", asked.docs, store], check=True)
    return store


def quality(questions: list[Question], outcomes: list[Outcome]) -> str:
    scores = [score(*pair) for pair in zip(questions, outcomes, strict=True)]
    return ", ".join(f"{sum(each[grade] for each in scores):.0f} {grade}" for grade in GRADES)


def index(asked: QuestionSet, questions: list[Question], options: Namespace) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        ours = [*REALM, "index", asked.docs, "--index"]
        commands = {
            "its words": [*ours, f"{scratch}/words", "--text-only"],
            "usual stack": [*USUAL, "index", asked.docs, f"{scratch}/usual"],
            "all of it": [*ours, f"{scratch}/all"],
        }
        times = race([commands])
    for part in ("its words", "all of it"):
        compare(f"Indexing {asked.name}, {part}", times[part], "usual stack", times["usual stack"])


def search(asked: QuestionSet, questions: list[Question], options: Namespace) -> None:
    asked.realm()
    ours, theirs = [*REALM, "search", "--index", asked.index], [*USUAL, "search", store_of(USUAL, asked)]
    rounds = [{"realm": [*ours, each.text], "usual stack": [*theirs, each.text]} for each in questions]
    race(rounds[:1])  # warms the system's file cache
    times = race(rounds)
    compare(f"Cold `search`, {asked.name}", times["realm"], "usual stack", times["usual stack"])


def ask(asked: QuestionSet, questions: list[Question], options: Namespace) -> None:
    asked.realm()
    gguf, peers = resolve_model(options.model, Reporter()).path, {"usual stack": USUAL}
    if options.llama_index:
        peers["LlamaIndex"] = [options.llama_index, PEERS / "with_llama_index.py"]
    effort, mode = ("quick", "no_think") if options.part == "quick" else ("normal", "think")
    ours = [*REALM, "ask", "--json", "--effort", effort, "--model", options.model, "--index", asked.index]
    rounds = [
        {"realm": [*ours, each.text]}
        | {name: [*peer, "ask", store_of(peer, asked), each.text, gguf, mode] for name, peer in peers.items()}
        for each in questions
    ]
    timed([*ours, WARM_UP])  # warms the system's file cache, and saves the fixed prompts
    times = race(rounds)
    for name in peers:
        compare(f"Cold `ask --effort {effort}`, {asked.name}", times["realm"], name, times[name])
    row("realm", quality(questions, [Outcome.from_json(json.loads(t.output)) for t in times["realm"]]))
    for name in peers:
        outputs = [each.output for each in times[name]]
        words = mean(len(" ".join(THOUGHT.findall(output)).split()) for output in outputs)
        row(name, quality(questions, list(map(outcome_of, outputs))), f"{words:.0f} words of thought")
    for name, side in times.items():
        row(name, f"peak memory {max(each.peak for each in side) / 1e9:.2f} GB")


def outcome_of(output: str) -> Outcome:
    reply = THOUGHT.sub("", output).strip()
    return Outcome("answered" if reply and not REFUSAL.match(reply) else "not_found", reply, [], 1, 0, 0)


PARTS = {
    "index": (index, ["postgres-dev", "filings-dev"]),
    "search": (search, ["postgres-dev"]),
    "ask": (ask, ["everyday-dev"]),
    "quick": (ask, ["everyday-dev"]),
}


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("part", choices=PARTS)
    parser.add_argument("--set", action="append", help="repeat for several; each part has its default")
    parser.add_argument("--limit", type=int, default=10, help="questions from each set")
    parser.add_argument("--model", default=MODEL, help="a name or a GGUF file, as `realm ask` takes it")
    parser.add_argument("--llama-index", metavar="PYTHON", help="the Python of an environment that has it")
    options = parser.parse_args()
    compileall.compile_dir(realm_cli.__path__[0], quiet=1)  # as pip has done for the peers
    measure, usual_sets = PARTS[options.part]
    for name in options.set or usual_sets:
        asked = question_set(options.data, name)
        measure(asked, asked.of_the_folder[: options.limit], options)


if __name__ == "__main__":
    main()
