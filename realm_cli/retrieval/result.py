"""A passage that a search found, and how it got there."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from realm_cli.store.index import StoredPassage


@dataclass(frozen=True)
class Hop:
    source: "Result"
    kind: str  # "link", "name", "identifier", "number", "title", "term", "treehop" or "next"
    text: str = ""  # what the source mentions
    offset: int = 0  # where its text mentions it


@dataclass(eq=False)
class Result:
    stored: StoredPassage
    score: float = 0.0  # from 0 to 1
    scores: dict[str, float] = field(default_factory=dict)  # what each stage made of it
    hop: Hop | None = None
    copies: list[Path] = field(default_factory=list)  # other files with the same passage

    @property
    def path(self) -> Path:
        return self.stored.path

    @property
    def relative(self) -> str:
        return self.stored.relative

    @property
    def text(self) -> str:
        return self.stored.passage.text

    @property
    def titled_text(self) -> str:
        return self.stored.passage.titled_text

    def to_json(self) -> dict[str, Any]:
        found = {"path": self.path, **asdict(self.stored.passage.place_at()), "score": round(self.score, 4)}
        return found | {"text": self.text, "copies": self.copies}

    def route(self) -> list[Hop]:
        """The hops from a direct hit to this passage."""
        return [*self.hop.source.route(), self.hop] if self.hop else []
