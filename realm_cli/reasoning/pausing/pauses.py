"""A pause: the search that it makes, and the few sentences that it brings."""

from collections.abc import Generator
from dataclasses import dataclass

from realm_cli.reasoning.events import Event
from realm_cli.reasoning.first_look import LIKELY
from realm_cli.reasoning.pausing.policy import Pause
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim, Stepper
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.words import share_held, stems

_RESTATES = 0.7
_PASSAGES = 2
_BUDGET = 100  # tokens of evidence
_RUNNER_UP_GAP = 2.0
_LEAST_LOGIT = -4.0  # a passage less relevant than this to the query would only distract


@dataclass(frozen=True)
class Search:
    query: str
    reasoning: str = ""
    wide: bool = False  # twice the passages and tokens, and a lower bar for each


def search_for(run: Run, stepper: Stepper, claim: Claim, pause: Pause) -> Search:
    query = run.question if pause.query == "question" else stepper.query_for(claim)
    with_step = pause.query == "reasoning" or run.settings.reasoning_search
    return Search(query, claim.text if with_step else "", pause.wide)


def fetch(run: Run, search: Search) -> Generator[Event, None, list[Excerpt]]:
    """Sentences already in view may come again: next to the step, they are read where they matter."""
    # A search that only restates the question has to go further than the first look did.
    restates = share_held(stems(run.question), stems(search.query)) >= _RESTATES
    hops = run.settings.hops + 1 if restates and run.settings.hops else 0
    scale = 2 if search.wide else 1
    results = run.search(search.query, scale * _PASSAGES + hops, hops=hops, reasoning=search.reasoning)
    wanted, budget = [result for result in results if result.score >= LIKELY / scale], (scale + 1) * _BUDGET
    if not hops or all(result.stored.id in run.passages_in_view for result in wanted):
        logits = run.searcher.direct_logits(search.query, results)
        least = max([scale * _LEAST_LOGIT, *(logit - scale**2 * _RUNNER_UP_GAP for logit in logits.values())])
        wanted, budget = [result for result in results if logits[result] >= least], scale * _BUDGET
    return (yield from run.deliver(search.query, results, run.compress(search.query, wanted, budget)))
