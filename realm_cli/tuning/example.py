"""A question to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass

from realm_cli.retrieval.search import Searcher


@dataclass(frozen=True)
class Example:
    searcher: Searcher  # over the folder that it is asked of
    question: str
    answers: Sequence[str]
    sources: Sequence[str]  # the supporting files, within that folder
    weight: float = 1.0
