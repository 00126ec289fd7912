"""What a pause brings: the model's own queries, and the best that they find of what is not yet in view."""

import re
from collections.abc import Generator

from realm_cli.models.language import LanguageModel
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.pausing.entropy import entity_entropy
from realm_cli.reasoning.steps.claim import Stepper
from realm_cli.reasoning.writing import probe
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.result import Result
from realm_cli.text.wording import names_in, terms
from realm_cli.text.words import stems

BETWEEN_QUERIES = "; "

_REQUEST = (
    "Which fact is still missing? Ask for it in one short question that names the person or thing it is "
    "about, in the words that the documents would use."
)
_LEAD = "Question:"
_QUERY_TOKENS = 48
_MOST_QUERIES = 2
_PROMISING = 0.5  # entity entropy
_SEARCHED = 5  # passages, besides those in view
_LEAST_LOGIT = -9.0  # a passage less relevant than this to the query would only distract
_RUNNER_UP_GAP = 3.0


def write_queries(model: LanguageModel, stepper: Stepper, tried: list[str]) -> list[str]:
    """A model that lacks two things asks two questions."""
    failed = f" These did not find it: {BETWEEN_QUERIES.join(tried)}" if tried else ""
    lead = [*stepper.aside(_REQUEST + failed), _LEAD]
    written = probe(model, lead, _QUERY_TOKENS, lambda text: "\n" in text.lstrip()).strip().partition("\n")[0]
    asked = re.findall(r"[^?？]+[?？]", written) or [written]
    return [query.strip(' "*') for query in asked if stems(query)][:_MOST_QUERIES]


def names_left_out(step: str, asked: str, evidence: Evidence) -> list[str]:
    """One query for what the step found in the evidence and the model then forgot to ask about, or none."""
    in_view = terms(" ".join(excerpt.text for excerpt in evidence.excerpts))
    names = [name for name in names_in(step) if terms(name) <= in_view and not terms(name) & terms(asked)]
    promising = [name for name in dict.fromkeys(names) if entity_entropy([name], evidence) >= _PROMISING]
    return [", ".join(promising[:_MOST_QUERIES])] if promising else []


def fill(
    evidence: Evidence, queries: list[str], budget: int, room: int, *, hops: int = 0, reasoning: str = ""
) -> Generator[Event, None, list[Excerpt]]:
    results: list[Result] = []
    excerpts: list[Excerpt] = []
    for query in queries:
        found = evidence.search(query, _SEARCHED + len(evidence.passage_ids), hops=hops, reasoning=reasoning)
        taken = {excerpt.result.stored.vector_id for excerpt in excerpts}
        wanted = [
            result
            for result in _worth_reading(evidence, query, found)
            if result.stored.vector_id not in taken
        ]
        fitted = evidence.fit(query, wanted[:1], wanted[1:], budget // len(queries))
        excerpts += filter(None, map(evidence.unseen, fitted))
        results += found
    return (yield from evidence.deliver(BETWEEN_QUERIES.join(queries), results, excerpts, room))


def _worth_reading(evidence: Evidence, query: str, found: list[Result]) -> list[Result]:
    """Best first. If the best passage is in view already, what is missing may stand just after it."""
    new = [result for result in found if evidence.unseen(Excerpt.whole(result))][:_SEARCHED]
    logits = evidence.searcher.direct_logits(query, new)
    least = max([_LEAST_LOGIT, *(logit - _RUNNER_UP_GAP for logit in logits.values())])
    wanted = [result for result in new if result.hop or logits[result] >= least]
    if found and found[0] not in new:
        around = evidence.searcher.surroundings(found[0])
        wanted[1:1] = [result for result in around if evidence.unseen(Excerpt.whole(result))][:1]
    return wanted
