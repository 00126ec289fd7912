"""Trains TreeHop's gates with InfoNCE, on a frozen encoder."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch

from realm_cli.retrieval.hops.treehop import GATES, MAPS, nearest_results, next_query
from realm_cli.tuning.example import Example

_RANK = 16
_NEGATIVES = 24
_EPOCHS = 3
_BATCH = 128
_TEMPERATURE = 0.05
_INITIAL_DIAGONALS = {"query": 0.2, "key": 0.2, "value": 0.4}


def train_treehop(examples: Sequence[Example]) -> dict[str, np.ndarray]:
    """Each row is a question, a supporting passage, the next one, and then that one's rivals."""
    rows = torch.tensor(np.array([row for example in examples for row in _training_rows(example)]))
    torch.manual_seed(0)
    weights = _initial_weights(rows.shape[-1])
    optimizer = torch.optim.AdamW(weights.values(), lr=3e-3, weight_decay=0.05)
    for _ in range(_EPOCHS):
        for batch in rows[torch.randperm(len(rows))].split(_BATCH):
            moved = torch.nn.functional.normalize(next_query(weights, batch[:, 0], batch[:, 1], torch.exp))
            # Every row's rivals serve the whole batch: with near ones alone, it pays to point at nothing.
            logits = moved @ batch[:, 2:].flatten(end_dim=1).T / _TEMPERATURE
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(logits, torch.arange(len(batch)) * (_NEGATIVES + 1)).backward()
            optimizer.step()
    return {name: weight.detach().numpy().astype(np.float16) for name, weight in weights.items()}


def _training_rows(example: Example) -> Iterator[np.ndarray]:
    """The supporting passage nearest to the question is the first hop, and each other a second."""
    index, lookup = example.searcher.index, example.searcher.lookup(example.question)
    file_ids = [file_id for file_id, relative in index.files() if relative in example.sources]
    supporting = index.vectors([index.passages_of(file_id)[0].vector_id for file_id in file_ids])
    first, *others = supporting[np.argsort(-supporting @ lookup.vector)]
    # Rivals lie near the question or near the first hop, so that copying either does not pay.
    near = [nearest_results(lookup, vector, _NEGATIVES) for vector in (lookup.vector, first)]
    rivals = [
        r.stored.vector_id
        for pair in zip(*near, strict=True)
        for r in pair
        if r.relative not in example.sources
    ]
    for target in others if len(rivals) >= _NEGATIVES else ():
        yield np.vstack([lookup.vector, first, target, index.vectors(rivals[:_NEGATIVES])])


def _initial_weights(size: int) -> dict[str, torch.Tensor]:
    weights = {}
    for gate in GATES:
        for name in MAPS:
            weights[f"{gate}_{name}_diagonal"] = torch.full((size,), _INITIAL_DIAGONALS[name])
            weights[f"{gate}_{name}_down"] = torch.randn(size, _RANK) / size**0.5
            weights[f"{gate}_{name}_up"] = torch.zeros(_RANK, size)
    return {name: weight.requires_grad_() for name, weight in weights.items()}
