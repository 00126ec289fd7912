"""A learned nudge to the query's vector. Passages keep theirs, so nothing is indexed again."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class QueryAdapter:
    """q + q·down·up, at unit length. It suits only the embedder that it was fitted to."""

    down: np.ndarray  # dimensions × rank
    up: np.ndarray  # rank × dimensions

    def __call__(self, vector: np.ndarray) -> np.ndarray:
        moved = vector + vector @ self.down @ self.up
        return (moved / max(np.linalg.norm(moved), 1e-12)).astype(np.float32)

    @classmethod
    def from_json(cls, data: Any) -> "QueryAdapter":
        """Raises ValueError for anything that `to_json` could not have given."""
        try:
            down, up = (np.array(data[name], dtype=np.float64) for name in ("down", "up"))
        except (KeyError, TypeError, ValueError, OverflowError) as error:
            raise ValueError('a query adapter needs tables of numbers named "down" and "up"') from error
        if down.ndim != 2 or down.shape != up.shape[::-1]:
            raise ValueError(f"the query adapter's tables do not match: {down.shape} and {up.shape}")
        if not (np.isfinite(down).all() and np.isfinite(up).all()):
            raise ValueError("the query adapter holds something that is not a finite number")
        return cls(down, up)

    def to_json(self) -> dict[str, Any]:
        return {"down": self.down.round(4).tolist(), "up": self.up.round(4).tolist()}
