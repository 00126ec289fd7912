"""Fits the link hop's two scorers to questions whose supporting files are known."""

from collections.abc import Sequence

from realm_cli.learned.scorer import HopScorers, Scorer
from realm_cli.retrieval.direct import find_direct
from realm_cli.retrieval.hops.features import RERANKER_SCALE, Step
from realm_cli.retrieval.hops.link_hop import LinkHop
from realm_cli.retrieval.result import Result
from realm_cli.store.index import StoredPassage
from realm_cli.text.words import holds_exactly
from realm_cli.tuning.example import Example
from realm_cli.tuning.ranking_loss import Group, fit_scorer


def fit_link_hop(examples: Sequence[Example]) -> tuple[HopScorers, HopScorers]:
    """Scorers for the examples' reranker, and scorers for any other, which go without its scale."""
    steps = [_step_group(example) for example in examples]
    step = _fit(steps, any_reranker=False)  # first, since it chooses the pairs that the rest learns from
    results = [_result_group(example, step) for example in examples]
    general = HopScorers(_fit(steps, any_reranker=True), _fit(results, any_reranker=True))
    return HopScorers(step, _fit(results, any_reranker=False)), general


def _fit(groups: list[Group], any_reranker: bool) -> Scorer:
    names = {name for group in groups for row in group.rows for name in row}
    return fit_scorer(groups, sorted(n for n in names if not (any_reranker and n.startswith(RERANKER_SCALE))))


def _first_hop(example: Example) -> tuple[LinkHop, list[Step]]:
    lookup = example.searcher.lookup(example.question)
    direct = find_direct(lookup, 0)
    search = LinkHop(lookup, direct, example.searcher.treehop)
    return search, [] if search.is_covered() else search.steps_from(direct)


def _step_group(example: Example) -> Group:
    """A step is right if it leads from one supporting file to another."""
    rows, labels = [], []
    for step in _first_hop(example)[1]:
        source, arrives = step.hop.source.stored, step.target.relative in example.sources
        right = arrives and source.relative in example.sources and source.file_id != step.target.file_id
        if right or not arrives:
            rows.append(step.features)
            labels.append(right)
    return Group(rows, labels, example.weight)


def _result_group(example: Example, scorer: Scorer) -> Group:
    """Of a supporting file's passages one is right; of the others nothing is known, so they are left out."""
    search, steps = _first_hop(example)
    search.take(steps, scorer)
    described = search.described()
    right: dict[str, Result] = {}
    for result in sorted(described, key=lambda result: not _holds_answer(result.stored, example)):
        if result.relative in example.sources:
            right.setdefault(result.relative, result)
    kept = [result for result in described if right.get(result.relative, result) is result]
    return Group([described[r] for r in kept], [r.relative in example.sources for r in kept], example.weight)


def _holds_answer(stored: StoredPassage, example: Example) -> bool:
    return any(holds_exactly(stored.passage.titled_text, answer) for answer in example.answers)
