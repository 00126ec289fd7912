"""TreeHop (Li et al., 2025): the next hop's query is computed from vectors alone."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from realm_cli.config import DEFAULT_EMBEDDER
from realm_cli.errors import RealmError
from realm_cli.learned.scorer import WEIGHTS
from realm_cli.retrieval.fusion import fuse_rankings
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.result import Hop, Result

WEIGHTS_FILE = WEIGHTS / "treehop.npz"
GATES = ("forget", "update")
MAPS = ("query", "key", "value")

_BEAM = 3


def next_query(
    weights: Mapping[str, Any], query: Any, passage: Any, exp: Callable[[Any], Any] = np.exp
) -> Any:
    """q - Forget(q, c) + Update(q, c), for NumPy arrays or, given torch's `exp`, for tensors in training.

    Each linear map is a diagonal plus a low-rank product, as the train sets are too small for full ones.
    """
    size = query.shape[-1]

    def linear(name: str, vector: Any) -> Any:
        return vector * weights[f"{name}_diagonal"] + vector @ weights[f"{name}_down"] @ weights[f"{name}_up"]

    def gate(name: str) -> Any:
        attention = exp(linear(f"{name}_query", query) * linear(f"{name}_key", passage) * size)
        return size * attention / attention.sum(-1)[..., None] * linear(f"{name}_value", passage)

    return query - gate("forget") + gate("update")


@dataclass(frozen=True)
class TreeHop:
    weights: Mapping[str, np.ndarray]

    @classmethod
    def shipped(cls, embedder: str) -> "TreeHop":
        if embedder != DEFAULT_EMBEDDER:
            raise RealmError(
                f"TreeHop was trained on {DEFAULT_EMBEDDER}, and this index uses {embedder}.",
                "Use `--hop-method links`.",
            )
        with np.load(WEIGHTS_FILE) as arrays:
            return cls({name: array.astype(np.float64) for name, array in arrays.items()})

    def advance(self, lookup: Lookup, query: np.ndarray, source: Result) -> np.ndarray:
        moved = next_query(self.weights, query, lookup.index.vectors([source.stored.vector_id])[0])
        return (moved / np.linalg.norm(moved)).astype(np.float32)

    def search(self, lookup: Lookup, wanted: int, hops: int) -> list[Result]:
        """With no hops, this is plain vector search."""
        plain = nearest_results(lookup, lookup.vector, max(wanted, _BEAM))
        layers = [[(result, lookup.vector) for result in plain[:_BEAM]]]
        seen = {result.stored.vector_id: result for result in plain[:_BEAM]}
        for _ in range(hops):
            branches = []
            for source, query in layers[-1]:
                moved = self.advance(lookup, query, source)
                for result in nearest_results(lookup, moved, _BEAM + 1):
                    result.hop, result.score = Hop(source, "treehop"), result.score * source.score
                    branches.append((result, moved))
            layers.append([])
            for result, moved in sorted(branches, key=lambda branch: -branch[0].score):
                # The two prunings: a branch ends on a passage already seen, and a layer keeps its best.
                if len(layers[-1]) < _BEAM and seen.setdefault(result.stored.vector_id, result) is result:
                    layers[-1].append((result, moved))
        order = fuse_rankings(*([result.stored.vector_id for result, _ in layer] for layer in layers))
        return [seen[vector_id] for vector_id in order] + [r for r in plain if r.stored.vector_id not in seen]


def nearest_results(lookup: Lookup, vector: np.ndarray, limit: int) -> list[Result]:
    found = lookup.index.passages(lookup.nearest(vector, limit))
    similarities = (
        (lookup.index.vectors([stored.vector_id for stored in found]) @ vector).tolist() if found else []
    )
    return [
        Result(stored, max(similarity, 0.0), {"similarity": similarity})
        for stored, similarity in zip(found, similarities, strict=True)
    ]
