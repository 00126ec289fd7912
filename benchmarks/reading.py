"""How long reading takes: python benchmarks/reading.py FOLDER

Prints the processor time for turning a folder's files into passages, with the default embedder's tokenizer.
To compare two versions, run it with each one's checkout on PYTHONPATH.
"""

import sys
import time
from pathlib import Path

from realm_cli.config import DEFAULT_EMBEDDER
from realm_cli.documents.read import read_passages
from realm_cli.models.encoders.bulk_embedder import BulkEmbedder
from realm_cli.progress import Reporter


def main(folder: Path) -> None:
    embedder = BulkEmbedder(DEFAULT_EMBEDDER, Reporter())
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    start = time.process_time()
    passages = sum(len(read_passages(path, embedder.count_tokens, embedder.max_tokens)) for path in files)
    print(f"{len(files)} files, {passages:,} passages, {time.process_time() - start:.1f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
