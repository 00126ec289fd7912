"""Fits TreeHop and the link hop on the train sets, and writes the weights that ship with the package."""

import json
from pathlib import Path

import numpy as np
from corpora import MULTI_HOP, UNTITLED, data_parser, open_searcher, prepare

from realm_cli.config import DEFAULT_RERANKER
from realm_cli.learned import scorer
from realm_cli.retrieval.hops import treehop
from realm_cli.tuning.example import Example
from realm_cli.tuning.link_hop import fit_link_hop
from realm_cli.tuning.treehop import train_treehop

# The manual has few questions, yet is the only set that looks like a user's folder, so each counts more.
WEIGHTS = dict.fromkeys((*MULTI_HOP, *UNTITLED, "squad2"), 1.0) | {"postgres": 5.0}


def train_examples(data: Path, name: str, hop_method: str = "links") -> list[Example]:
    corpus = prepare(data, name, "train")
    searcher = open_searcher(corpus, hop_method=hop_method)
    rows = [row for row in corpus.rows() if row["answers"] and row["sources"]]
    return [Example(searcher, row["question"], row["answers"], row["sources"], WEIGHTS[name]) for row in rows]


def main(data: Path) -> None:
    pairs = [example for name in MULTI_HOP for example in train_examples(data, name)]
    np.savez_compressed(treehop.WEIGHTS_FILE, **train_treehop(pairs))
    examples = []
    for name in WEIGHTS:  # one set of scorers serves with and without TreeHop's leads
        plain, with_treehop = (train_examples(data, name, method) for method in ("links", "both"))
        count = 250 if name in MULTI_HOP else 150
        examples += [(plain if at % 3 else with_treehop)[at] for at in range(min(count, len(plain)))]
    fitted = dict(zip((DEFAULT_RERANKER, "any"), fit_link_hop(examples), strict=True))
    scorer.WEIGHTS_FILE.write_text(json.dumps({name: scorers.to_json() for name, scorers in fitted.items()}))


if __name__ == "__main__":
    main(data_parser(__doc__).parse_args().data)
