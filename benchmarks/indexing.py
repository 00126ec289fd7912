"""How `realm index` scales: an idle run over many files, and ten times a manual's size.

    python benchmarks/indexing.py MANUAL_FOLDER

MANUAL_FOLDER holds HTML pages. Every run is the real command with the real embedder. The exit status is 1
if a target is missed.
"""

import argparse
import json
import random
import re
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from contextlib import closing, suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from realm_cli.models.encoders.runtime import load_embedder
from realm_cli.progress import Reporter
from realm_cli.store.index import Index

REALM = ["-c", "from realm_cli.cli.main import run; run()"]
MARKUP_OR_WORD = re.compile(r"<[^>]*>|&#?\w+;|([A-Za-z]{4,})")
HEADING_END = re.compile(r"</(?:h[1-6]|title)>", re.IGNORECASE)
QUERIES = 500
MEGABYTE = 1e6


@dataclass(frozen=True)
class Run:
    seconds: float
    peak_bytes: int  # resident, with the reader's process
    passages: int
    vectors: int
    graph_bytes: int  # the graph's file holds the vectors too


def index_command(root: Path, *python_options: str) -> list[str]:
    arguments = ["index", str(root / "docs"), "--index", str(root / ".realm"), "--json"]
    return [sys.executable, *python_options, *REALM, *arguments]


def run_index(root: Path) -> Run:
    with tempfile.TemporaryFile() as output:
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(index_command(root), stdout=output)
        while True:
            with suppress(psutil.Error):
                peak = max(peak, sum(each.memory_info().rss for each in (process, *process.children())))
            with suppress(psutil.TimeoutExpired):
                process.wait(0.1)
                break
        seconds = time.perf_counter() - started
        output.seek(0)
        summary = json.load(output)
    if "error" in summary:
        sys.exit(f"realm index failed: {summary['error']}")
    with closing(Index.open(root / ".realm")) as index:
        (vectors,) = index.connection.execute("SELECT count(*) FROM vectors").fetchone()
    graph_bytes = sum(file.stat().st_size for file in (root / ".realm").glob("*.hnsw"))
    return Run(seconds, peak, summary["passages"], vectors, graph_bytes)


def words_of(page: str) -> list[str]:
    return [word for word in MARKUP_OR_WORD.findall(page) if word]


def write_notes(pages: dict[Path, str], count: int, folder: Path) -> None:
    """Notes of one short passage each: the first run is then quick, which makes the ratio hard to meet."""
    words = [word for page in pages.values() for word in words_of(page)]
    starts = random.Random(0).choices(range(len(words)), k=count)
    for number, start in enumerate(starts):
        file = folder / str(number // 100) / f"{number}.md"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"# Note {number}\n\n{' '.join(words[start : start + 100])}.\n", encoding="utf-8")


def write_edition(pages: dict[Path, str], edition: int, folder: Path) -> None:
    """The manual with a third of its vocabulary swapped about: new text of the same length and kind."""
    generator = random.Random(edition)
    by_length = defaultdict(list)
    for word in sorted({word for page in pages.values() for word in words_of(page)}):
        if generator.random() < 1 / 3:
            by_length[len(word)].append(word)
    swaps = {}
    for words in by_length.values():
        swaps.update(zip(words, generator.sample(words, len(words)), strict=True))
    for relative, page in pages.items():
        swapped = MARKUP_OR_WORD.sub(lambda match: swaps.get(match[1], match[0]), page)
        file = folder / f"edition-{edition}" / relative
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(HEADING_END.sub(rf" v{edition}\g<0>", swapped), encoding="utf-8")


def graph_agreement(root: Path) -> float:
    """The share of exact search's top 10 in the graph's, with the first words of passages as queries."""
    with closing(Index.open(root / ".realm")) as index:
        embedder = load_embedder(index.embedder_name, Reporter())
        all_files = [file_id for file_id, _ in index.files()]
        ids = [
            passage_id for (passage_id,) in index.connection.execute("SELECT id FROM passages ORDER BY id")
        ]
        shared = total = 0
        for stored in index.passages(random.Random(0).sample(ids, min(QUERIES, len(ids)))):
            query = embedder.embed_query(" ".join(stored.passage.text.split()[:12]))
            exact = set(index.nearest(query, 10, all_files))
            shared += len(exact.intersection(index.nearest(query, 10)))
            total += len(exact)
    return shared / total


def judged(finding: str, is_met: bool) -> bool:
    print(f"{'met   ' if is_met else 'MISSED'}  {finding}", flush=True)
    return is_met


def measure_idle_run(pages: dict[Path, str], count: int, root: Path) -> list[bool]:
    write_notes(pages, count, root / "docs")
    first, idle = run_index(root), run_index(root)
    imports = subprocess.run(
        index_command(root, "-X", "importtime"), capture_output=True, text=True, check=True
    )
    heavy = re.findall(r"\| +(numpy|onnxruntime|tokenizers|torch)$", imports.stderr, re.MULTILINE)
    share = idle.seconds / first.seconds
    times = f"first run {first.seconds:.1f} s, idle run {idle.seconds:.2f} s"
    return [
        judged(f"{count:,} files: {times}, which is {share:.1%} (target: under 2%)", share < 0.02),
        judged(f"the idle run imports {', '.join(heavy) or 'no model library'}", not heavy),
    ]


def measure_growth(pages: dict[Path, str], copies: int, root: Path) -> list[bool]:
    runs = []
    for editions in (1, copies):
        project = root / f"{editions}x"
        for edition in range(editions):
            write_edition(pages, edition, project / "docs")
        runs.append(run := run_index(project))
        print(
            f"        {editions}x: {run.passages:,} passages, {run.vectors:,} embedded, {run.seconds:.1f} s, "
            f"{1000 * run.seconds / run.passages:.2f} ms a passage, peak {run.peak_bytes / MEGABYTE:.0f} MB, "
            f"of which vectors and graph at most {run.graph_bytes / MEGABYTE:.0f} MB",
            flush=True,
        )
    small, large = runs
    embedding = large.vectors / small.vectors
    slowing = (large.seconds / large.passages) / (small.seconds / small.passages)
    memory = (large.peak_bytes - large.graph_bytes) / (small.peak_bytes - small.graph_bytes)
    before = graph_agreement(project)
    files = sorted((project / "docs").rglob("*.html"))
    for file in random.Random(0).sample(files, len(files) // 3):
        file.unlink()
    left = run_index(project)
    after = graph_agreement(project)
    deleted = f"after deleting a third of the files ({left.passages:,} passages left, {left.seconds:.1f} s)"
    return [
        judged(f"{embedding:.2f} times as many passages were embedded", embedding >= 0.95 * copies),
        judged(f"time a passage: {slowing:.2f} times (target: within 1.3)", slowing <= 1.3),
        judged(f"memory beyond vectors and graph: {memory:.2f} times (target: within 1.2)", memory <= 1.2),
        judged(f"top 10 shared with exact search: {before:.2%} (target: 98%)", before >= 0.98),
        judged(f"the same {deleted}: {after:.2%}", after >= 0.98),
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("manual", type=Path)
    parser.add_argument("--files", type=int, default=10_000, help="files in the idle run")
    parser.add_argument("--copies", type=int, default=10, help="size of the larger folder, in manuals")
    parser.add_argument("--only", choices=["idle", "growth"])
    options = parser.parse_args()
    files = sorted(options.manual.rglob("*.html"))
    if not files or options.files < 1 or options.copies < 2:
        parser.error("it needs a folder with HTML pages, at least one file and at least two copies")
    pages = {file.relative_to(options.manual): file.read_text("utf-8", "replace") for file in files}
    results = []
    with tempfile.TemporaryDirectory() as scratch:
        write_notes(pages, 1, Path(scratch, "warm-up", "docs"))
        run_index(Path(scratch, "warm-up"))  # so that no timed run fetches or exports a model
        if options.only != "growth":
            results += measure_idle_run(pages, options.files, Path(scratch, "idle"))
        if options.only != "idle":
            results += measure_growth(pages, options.copies, Path(scratch))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
