"""How fast and how well PDFs are read: python benchmarks/reading.py FILINGS_FOLDER

Prints the processor time for turning the folder's files into passages, with the default embedder's tokenizer,
and how many of the figures in table_figures.csv carry their names. There, "+" parts the pieces of a name.
To compare two versions, run it with each one's checkout on PYTHONPATH.
"""

import csv
import sys
import time
from pathlib import Path

from realm_cli.config import DEFAULT_EMBEDDER
from realm_cli.documents.read import read_passages
from realm_cli.models.encoders.bulk_embedder import BulkEmbedder
from realm_cli.progress import Reporter


def holds(text: str, name: str) -> bool:
    return all("".join(piece.split()) in "".join(text.split()) for piece in name.split("+"))


def in_one_passage(text: str, figure: dict[str, str]) -> bool:
    return all(holds(text, figure[key]) for key in ("row", "column", "figure"))


def in_its_cell(text: str, figure: dict[str, str]) -> bool:
    """Its row holds the row's name and the unit, and its own cell the column's name."""
    rows = [row for row in text.split("\n") if holds(row, f"{figure['row']}+{figure['unit']}")]
    cells = [cell.rpartition(": ") for row in rows for cell in row.split("|")]
    return any(
        holds(name, figure["column"]) and value.strip(" $") == figure["figure"] for name, _, value in cells
    )


def main(folder: Path) -> None:
    embedder = BulkEmbedder(DEFAULT_EMBEDDER, Reporter())
    start = time.process_time()
    files = {
        path.stem: read_passages(path, embedder.count_tokens, embedder.max_tokens)
        for path in folder.iterdir()
    }
    print(
        f"{len(files)} files, {sum(map(len, files.values())):,} passages, {time.process_time() - start:.1f} s"
    )
    with Path(__file__).with_name("table_figures.csv").open(encoding="utf-8") as source:
        figures = list(csv.DictReader(source, delimiter=";"))
    for check in (in_one_passage, in_its_cell):
        missed = [
            figure
            for figure in figures
            if not any(
                passage.place_at().page == int(figure["page"]) and check(passage.text, figure)
                for passage in files[figure["file"]]
            )
        ]
        print(f"{check.__name__}: {len(figures) - len(missed)} of {len(figures)}")
        print(
            *(f"  {figure['file']}, page {figure['page']}: {figure['figure']}\n" for figure in missed), sep=""
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
