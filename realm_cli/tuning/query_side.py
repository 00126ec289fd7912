"""DR-Synth: learns the query's side of vector search from the searches that rollouts made."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from realm_cli.evaluation.questions import Question
from realm_cli.learned.query_adapter import QueryAdapter
from realm_cli.retrieval.fusion import fuse_rankings
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.relevance import can_read
from realm_cli.retrieval.search import Searcher
from realm_cli.store.fulltext import any_of
from realm_cli.store.index import StoredPassage
from realm_cli.text.wording import needs_no_source
from realm_cli.text.words import holds_exactly
from realm_cli.tuning.descent import descend

_CANDIDATES = 40
_RERANKED = 4
_NEGATIVES = 15
_RELEVANT = 0.0  # logits: at this the reranker alone vouches for a passage
_UNRELATED = -8.0  # and below this the turn was after something else
_DEPTH = 50  # of the ranking that a positive is looked for in

_RANK = 8
_STEPS = 200
_BATCH = 48
_LEARNING_RATE = 0.01
_TEMPERATURE = 0.05
_PULL_TO_IDENTITY = 10.0  # against the loss summed over triples, so that few of them move little


@dataclass(frozen=True)
class Turn:
    """One search that a rollout made."""

    query: str
    reasoning: str  # may be empty
    question: Question


@dataclass(frozen=True, eq=False)
class Triple:
    turn: Turn
    vector: np.ndarray  # of the query with its reasoning, before any adapter
    positive: StoredPassage
    negatives: tuple[StoredPassage, ...]
    passage_vectors: np.ndarray  # the positive's, then the negatives'
    supporting: tuple[int, ...]  # files whose other passages may be of use, and so are no negatives


def make_triples(searcher: Searcher, turns: Iterable[Turn]) -> list[Triple]:
    """One for each distinct turn that has a sure positive and something to tell it from."""
    triples = []
    for turn in dict.fromkeys(turns):
        if turn.question.answers and can_read(searcher.embedder, turn.query):
            with searcher.index.snapshot():
                triples.append(_triple(searcher, turn))
    return [triple for triple in triples if triple]


def fit_adapter(triples: Sequence[Triple], seed: int = 0) -> QueryAdapter:
    """By InfoNCE."""
    if not triples:
        raise ValueError("there are no triples to fit an adapter to")
    rng, size = np.random.default_rng(seed), len(triples[0].vector)
    # `down` and the transpose of `up`. With `up` at zero, the map starts as the identity.
    weights = np.zeros((2, size, _RANK), dtype=np.float32)
    weights[0] = rng.normal(scale=size**-0.5, size=(size, _RANK))

    def gradient(weights: np.ndarray, progress: float) -> np.ndarray:
        batch = [triples[at] for at in rng.permutation(len(triples))[:_BATCH]]
        return _gradient(weights, batch) + _PULL_TO_IDENTITY / len(triples) * weights

    weights = descend(weights, gradient, _STEPS, _LEARNING_RATE)
    return QueryAdapter(weights[0].astype(np.float64), weights[1].T.astype(np.float64))


def reciprocal_rank(searcher: Searcher, triples: Sequence[Triple], adapter: QueryAdapter | None) -> float:
    """The mean of 1 / the positive's rank in a vector search of the whole index, with this adapter alone."""
    total = 0.0
    for triple in triples:
        nearest = searcher.index.nearest(adapter(triple.vector) if adapter else triple.vector, _DEPTH)
        ranking = [stored.vector_id for stored in searcher.index.passages(nearest)]
        if triple.positive.vector_id in ranking:
            total += 1 / (ranking.index(triple.positive.vector_id) + 1)
    return total / max(len(triples), 1)


def _triple(searcher: Searcher, turn: Turn) -> Triple | None:
    index, question = searcher.index, turn.question
    lookup = searcher.lookup(turn.query, reasoning=turn.reasoning)
    vector = searcher.embedder.embed_query(lookup.intent)
    found = _candidates(lookup, vector, None)
    # The sources are searched on their own: a positive that the search missed teaches the most.
    sources = [file_id for file_id, relative in index.files() if relative in question.sources]
    positive = _positive(lookup, turn, _candidates(lookup, vector, sources) if question.sources else found)
    if positive is None:
        return None
    supporting = (positive.file_id, *sources)
    negatives = [
        stored
        for stored in found
        if stored.file_id not in supporting
        and stored.vector_id != positive.vector_id
        and not _holds_answer(stored, question)
    ][:_NEGATIVES]
    vectors = index.vectors(stored.vector_id for stored in (positive, *negatives))
    return Triple(turn, vector, positive, tuple(negatives), vectors, supporting) if negatives else None


def _candidates(lookup: Lookup, vector: np.ndarray, file_ids: Collection[int] | None) -> list[StoredPassage]:
    index = lookup.index
    fulltext = index.fulltext()
    if file_ids is not None:
        fulltext = fulltext.within(index.catalogue.passages_in(file_ids))
    by_words = [passage_id for passage_id, _ in fulltext.ranked(any_of(lookup.words), _CANDIDATES)]
    return index.passages(fuse_rankings(index.nearest(vector, _CANDIDATES, file_ids), by_words))


def _positive(lookup: Lookup, turn: Turn, candidates: list[StoredPassage]) -> StoredPassage | None:
    """It takes two of three to be sure: a supporting file, the answer, and the reranker's word."""
    question = turn.question
    answering = [stored for stored in candidates if _holds_answer(stored, question)][:_RERANKED]
    # An early hop needs a passage of a file that does not hold the answer.
    final = {stored.file_id for stored in answering}
    leading = [stored for stored in candidates if question.sources and stored.file_id not in final]
    pool = answering + leading[:_RERANKED]
    if not pool or not question.answers:
        return None
    logits = lookup.relevance(
        f"{turn.query} {question.answers[0]}", [stored.passage.titled_text for stored in pool]
    )
    for logit, stored in sorted(zip(logits, pool, strict=True), key=lambda pair: -pair[0]):
        if logit >= _RELEVANT or (question.sources and stored in answering):
            # The answer alone would lift its passage, whatever the turn was looking for.
            strayed = (
                turn.query != question.text
                and lookup.relevance(lookup.intent, [stored.passage.titled_text])[0] < _UNRELATED
            )
            return None if strayed else stored
    return None


def _holds_answer(stored: StoredPassage, question: Question) -> bool:
    return any(
        holds_exactly(stored.passage.titled_text, answer) and not needs_no_source(answer, question.text)
        for answer in question.answers or ()
    )


def _gradient(weights: np.ndarray, batch: Sequence[Triple]) -> np.ndarray:
    """Of the batch's mean loss."""
    down, up = weights
    queries = np.array([triple.vector for triple in batch])
    passages = np.vstack([triple.passage_vectors for triple in batch])
    positives = np.cumsum([0, *(len(triple.passage_vectors) for triple in batch[:-1])])
    rows = np.arange(len(batch))
    # Every triple's passages serve the whole batch: with near ones alone, it pays to point at nothing.
    files = np.array([stored.file_id for triple in batch for stored in (triple.positive, *triple.negatives)])
    excused = np.array([np.isin(files, triple.supporting) for triple in batch])
    excused[rows, positives] = False

    hidden = queries @ down
    moved = queries + hidden @ up.T
    lengths = np.linalg.norm(moved, axis=1, keepdims=True)
    units = moved / lengths
    logits = np.where(excused, -np.inf, units @ passages.T / _TEMPERATURE)
    errors = np.exp(logits - logits.max(axis=1, keepdims=True))
    errors /= errors.sum(axis=1, keepdims=True)
    errors[rows, positives] -= 1
    by_unit = errors @ passages / (_TEMPERATURE * len(batch))
    by_moved = (by_unit - units * (by_unit * units).sum(axis=1, keepdims=True)) / lengths
    return np.array([queries.T @ (by_moved @ up), by_moved.T @ hidden])
