"""Questions to a loaded model: the share of their time inside llama.cpp, and the speed of writing.

They take turns with llama-bench, which has no prompt to attend to. Run nothing else.
"""

import json
import subprocess
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from statistics import harmonic_mean
from unittest.mock import patch

import llama_cpp
from corpora import data_parser
from report import row
from sets import MODEL, question_set

from realm_cli.config import Settings
from realm_cli.models.cores import usable_cores
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.profile import ModelFile, Sampling
from realm_cli.models.speeds import TWO_CORES
from realm_cli.progress import Reporter

_process = llama_cpp.llama_process


class ClockedModel(LlamaModel):
    def __init__(self, file: ModelFile) -> None:
        self.spent: Counter[str] = Counter()
        super().__init__(file, Settings().local_context)

    def generate(self, max_tokens: int, sampling: Sampling) -> Iterator[str]:
        """The wait for the first token is reading, so it does not count."""
        last = None
        for piece in super().generate(max_tokens, sampling):
            now = time.perf_counter()
            if last:
                self.spent.update(written=1, writing=now - last)
            last = now
            yield piece

    def process(self, *arguments: object) -> int:
        started = time.perf_counter()
        status = _process(*arguments)
        self.spent["inside"] += time.perf_counter() - started
        return status


def speed_of_llama_bench(program: str, gguf: Path) -> float:
    command = [program, "-m", gguf, "-t", str(usable_cores()), "-p", "0", "-n", "32", "-r", "1", "-o", "json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)[0]["avg_ts"]


def main() -> None:
    parser = data_parser(__doc__)
    parser.add_argument("--set", default="everyday-dev")
    parser.add_argument("--limit", type=int, default=10)
    parser.add_argument("--model", default=MODEL)
    parser.add_argument("--llama-bench", default="llama-bench", metavar="PROGRAM")
    options = parser.parse_args()
    asked, file = question_set(options.data, options.set), resolve_model(options.model, Reporter())
    model, references = ClockedModel(file), []
    realm = asked.realm(model=model, speed=TWO_CORES)
    realm.ask("What is this folder about?", keep_trace=False)
    spent = model.spent = Counter()
    with patch.object(llama_cpp, "llama_process", model.process):
        for question in asked.of_the_folder[: options.limit]:
            references.append(speed_of_llama_bench(options.llama_bench, file.path))
            spent["all"] += realm.ask(question.text, keep_trace=False).seconds
    speed, inside = spent["written"] / spent["writing"], spent["inside"] / spent["all"]
    reference = harmonic_mean(references)
    row("Seconds", "Inside llama.cpp", "Written a second", f"To llama-bench's {reference:.1f}")
    row(f"{spent['all']:.0f}", f"{inside:.1%}", f"{speed:.1f}", f"{speed / reference:.2f}")


if __name__ == "__main__":
    main()
