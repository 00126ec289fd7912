"""Whole processes, start to finish, taking turns with their peers. Nothing else should be running."""

import compileall
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from corpora import WORK, Corpus, data_parser, prepare
from gguf import GGUFReader
from report import row

import realm_cli
from realm_cli.config import Settings
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.progress import Reporter

Command = Sequence[object]

REALM = [Path(sys.executable).with_name("realm")]
PEERS = Path(__file__).with_name("peers")
USUAL = [sys.executable, PEERS / "usual_stack.py"]
PARTS = ("help", "search", "ask", "index")


def timed(command: Command) -> tuple[float, int]:
    """Seconds, and the peak of resident bytes."""
    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen([str(word) for word in command], stdout=output, stderr=output)
        while process.poll() is None:
            with suppress(psutil.Error):
                peak = max(peak, process.memory_info().rss)
            time.sleep(min(0.05, (time.perf_counter() - started) / 100))
        seconds = time.perf_counter() - started
        output.seek(0)
        if b"Traceback" in (printed := output.read()) or process.returncode > 1:  # 1 is "not found"
            sys.exit(printed.decode())
    return seconds, peak


def race(title: str, rounds: list[dict[str, Command]]) -> int:
    """Returns realm's highest peak of memory."""
    results = [{name: timed(command) for name, command in commands.items()} for commands in rounds]
    seconds = {name: np.mean([result[name][0] for result in results]) for name in rounds[0]}
    for name in list(seconds)[1:]:
        ratio = seconds["realm"] / seconds[name]
        row(title, len(rounds), f"{seconds['realm']:.2f} s", f"{name} {seconds[name]:.2f} s", f"{ratio:.2f}")
    return max(result["realm"][1] for result in results)


def store_of(peer: Command, corpus: Corpus) -> Path:
    store = WORK / "peers" / f"{Path(str(peer[1])).stem}-{corpus.name}"
    if not store.is_dir():
        subprocess.run([*map(str, peer), "index", corpus.index.with_name("docs"), store], check=True)
    return store


def cold_asks(corpus: Corpus, peers: dict[str, Command], count: int) -> None:
    gguf = resolve_model("small", Reporter()).path
    rounds = [
        {"realm": [*REALM, "ask", each["question"], "--model", "small", "--index", corpus.index]}
        | {
            name: [*peer, "ask", store_of(peer, corpus), each["question"], gguf]
            for name, peer in peers.items()
        }
        for each in corpus.rows()[:count]
    ]
    timed(rounds[0]["realm"])  # warms the system's cache, and saves the fixed prompt
    peak = race("Cold `ask`", rounds)
    fields = GGUFReader(gguf).fields
    layers, heads, size = (
        fields[f"llama.{name}"].contents()
        for name in ("block_count", "attention.head_count_kv", "attention.key_length")
    )
    cache = 2 * 2 * layers * heads * size * Settings().context  # keys and values, of two bytes each
    beyond = peak - cache - gguf.stat().st_size
    print(f"Peak memory: {peak / 1e6:.0f} MB, or {beyond / 1e6:.0f} more than the model's file and cache.")


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--questions", type=int, default=5)
    parser.add_argument("--llama-index", metavar="PYTHON", help="the Python of an environment that has it")
    options = parser.parse_args()
    manual = prepare(options.data, "postgres", "dev")
    compileall.compile_dir(realm_cli.__path__[0], quiet=1)  # as pip has done for the peers
    row("Process", "Rounds", "realm", "Peer", "Ratio")
    if "help" in options.only:
        bare = [sys.executable, "-c", "import typer, typer.rich_utils"]
        race("`--help`", [{"realm": [*REALM, "--help"], "importing typer": bare}] * 20)
    if "index" in options.only:
        docs, store = manual.index.with_name("docs"), WORK / "peers" / f"usual_stack-{manual.name}"
        with tempfile.TemporaryDirectory() as scratch:
            ours = [*REALM, "index", docs, "--index", scratch]
            race("Indexing the manual", [{"realm": ours, "usual stack": [*USUAL, "index", docs, store]}])
    if "search" in options.only:
        store, ours = store_of(USUAL, manual), [*REALM, "search", "--index", manual.index]
        queries = [each["question"] for each in manual.rows()[: options.questions]]
        race(
            "Cold `search`",
            [{"realm": [*ours, q], "usual stack": [*USUAL, "search", store, q]} for q in queries],
        )
    if "ask" in options.only:
        peers: dict[str, Command] = {"usual stack": USUAL}
        if options.llama_index:
            peers["LlamaIndex"] = [options.llama_index, PEERS / "with_llama_index.py"]
        cold_asks(prepare(options.data, "hotpotqa", "dev"), peers, options.questions)


if __name__ == "__main__":
    main()
