"""The link hop: follow what the top passages mention, and rank what that reaches against the direct hits."""

import math
from collections import Counter

from realm_cli.learned.scorer import HopScorers, Scorer, sigmoid
from realm_cli.retrieval.direct import preference, spread_over_files
from realm_cli.retrieval.hops.features import (
    Features,
    Step,
    describe_lead,
    describe_results,
    describe_source,
    describe_target,
    subject_asked,
)
from realm_cli.retrieval.hops.leads import find_leads
from realm_cli.retrieval.hops.treehop import TreeHop
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.result import Result
from realm_cli.text.sentences import sentence_at

_SOURCES = 3
_PAIRS_READ = 8
_COVERED = 0.95  # share of the query that one passage must hold for there to be nothing left to find
_PAIR_CHARACTERS = 700
_TRUSTED_PROMISE = -1.0  # below this logit, a good direct hit that a step also reaches stays a direct one
# The top direct hit scores at least this, and later ones less, so that an unlikely hop displaces none.
_DIRECT_FLOOR = 0.1


class LinkHop:
    """The state of one search, from its direct hits through each further hop."""

    def __init__(self, lookup: Lookup, direct: list[Result], treehop: TreeHop | None = None) -> None:
        self._treehop = treehop
        self._lookup = lookup
        self._results = {result.stored.vector_id: result for result in direct}
        self._direct = direct
        self._top = direct[0]
        self._followed: list[Result] = []
        self._arrivals: dict[Result, Features] = {}  # the best step into each result
        self._departures: dict[Result, float] = {}  # the promise of the best step out of it

    def is_covered(self) -> bool:
        return self._lookup.share(self._lookup.words_in(self._top.stored.id)) >= _COVERED

    def steps_from(self, ranking: list[Result]) -> list[Step]:
        """Every step out of the best results that have not been followed yet."""
        fresh = [result for result in ranking if result not in self._followed]
        # A passage about something that the query names is a starting point even if it answers nothing.
        named = [r for r in fresh[_SOURCES:] if subject_asked(self._lookup, r.stored) == 1]
        sources = fresh[:_SOURCES] + named[:1]
        self._followed += sources
        leads = {source: find_leads(self._lookup, source, self._treehop) for source in sources}
        wanted = {target for found in leads.values() for lead in found for target in lead.targets}
        stored = {passage.id: passage for passage in self._lookup.index.passages(sorted(wanted))}
        steps = []
        for source in sources:
            origin = describe_source(self._lookup, source, ranking.index(source), self._top)
            for lead in leads[source]:
                shared = origin | describe_lead(self._lookup, lead)
                for place, target in enumerate(stored[at] for at in lead.targets):
                    if target.vector_id != source.stored.vector_id:
                        known = self._results.get(target.vector_id)
                        arrival = describe_target(self._lookup, lead.hop, target, place, known)
                        steps.append(Step(lead.hop, target, shared | arrival))
        return steps

    def take(self, steps: list[Step], scorer: Scorer, most: int = _PAIRS_READ) -> None:
        """Have the reranker read the most promising steps, each as a pair of passages."""
        best: dict[int, tuple[float, Step]] = {}
        promises = scorer.logits([step.features for step in steps])
        for promise, step in sorted(zip(promises, steps, strict=True), key=lambda pair: -pair[0]):
            if self._results.get(step.target.vector_id) not in self._arrivals:
                best.setdefault(step.target.vector_id, (promise, step))
        chosen = list(best.values())[:most]
        logits = self._lookup.relevance(self._lookup.query, [_pair_text(step) for _, step in chosen])
        ways = Counter(step.target.vector_id for step in steps)
        for place, ((promise, step), logit) in enumerate(zip(chosen, logits, strict=True)):
            source = step.hop.source
            result = self._results.setdefault(step.target.vector_id, Result(step.target))
            result.scores |= {"promise": sigmoid(promise), "pair": logit}
            # Of two passages that mention each other, the one found first stays a direct hit.
            is_earlier = result in self._followed[: self._followed.index(source)] or _passes(source, result)
            owes_its_place = result not in self._followed and result.scores.get("rerank", -1) < 0
            if not is_earlier and (owes_its_place or promise > _TRUSTED_PROMISE):
                result.hop = step.hop
            self._departures[source] = max(self._departures.get(source, 0.0), sigmoid(promise))
            self._arrivals[result] = step.features | {
                "reached": 1.0,
                "promise": promise,
                "promise_rank": 1 / (1 + place),
                "ways_in": math.log(ways[step.target.vector_id]),
                "pair_rank": 1 / sum(other >= logit for other in logits),
                "logit_pair": logit,
                "logit_pair_gain": logit - step.features["logit_source"],
                "logit_pair_gap": max(logits) - logit,
            }

    def described(self) -> dict[Result, Features]:
        results = list(self._results.values())
        return {
            result: row | self._arrivals.get(result, {}) | {"leads_on": self._departures.get(result, 0.0)}
            for result, row in zip(results, describe_results(self._lookup, results), strict=True)
        }

    def ranking(self, scorer: Scorer) -> list[Result]:
        rows = self.described()
        logits = dict(zip(rows, scorer.logits(list(rows.values())), strict=True))
        for result, logit in spread_over_files(logits).items():
            result.score = sigmoid(logit + preference(self._lookup, result))
        for rank, result in enumerate(self._direct, 1):
            result.score = max(result.score, _DIRECT_FLOOR / math.sqrt(rank))
        return sorted(logits, key=lambda result: -result.score)


def follow_links(
    lookup: Lookup, direct: list[Result], hops: int, scorers: HopScorers, treehop: TreeHop | None
) -> list[Result]:
    search, ranking = LinkHop(lookup, direct, treehop), direct
    for _ in range(hops):
        if not search.is_covered():
            search.take(search.steps_from(ranking), scorers.step)
        ranking = search.ranking(scorers.result)
    return ranking


def _passes(result: Result, through: Result) -> bool:
    return any(hop.source is through for hop in result.route())


def _pair_text(step: Step) -> str:
    """The sentences that lead to the target, and then the target."""
    bridges = []
    for hop in [*step.hop.source.route(), step.hop][-2:]:
        start, end = sentence_at(hop.source.text, hop.offset)
        bridges.append(
            f"{hop.source.stored.passage.heading} {hop.source.text[start:end]}"[-_PAIR_CHARACTERS // 2 :]
        )
    return " ".join([*bridges, step.target.passage.titled_text[:_PAIR_CHARACTERS]])
