"""What a search would add to the evidence in view. Searching costs little beside reading."""

from realm_cli.learned.scorer import sigmoid
from realm_cli.reasoning.pausing.entities import entities_in
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim
from realm_cli.retrieval.compression import Excerpt
from realm_cli.retrieval.direct import fused_pool
from realm_cli.retrieval.result import Result
from realm_cli.text.wording import terms

_FOUND_READ = 2  # unseen passages that the reranker reads: the best of a plain search,
_SUBJECTS_READ = 1  # and those about the step's entities
_IRRELEVANT = -2.0  # a logit: to beat evidence that is worse than this is no gain
_LOGIT_SPREAD = 3.0


def lookahead(run: Run, claim: Claim) -> float:
    """Above a half, something unseen answers the step better than any excerpt in view."""
    seen, index = run.passages_in_view, run.searcher.index
    subjects = [
        at for e in entities_in(run, claim.about) for at in run.prefetcher.whereabouts(e).subjects[:1]
    ]
    run.searches += 1
    with index.snapshot():
        found = fused_pool(run.searcher.lookup(claim.about, run.scope), len(seen) + _FOUND_READ)
        described = [Result(stored) for stored in index.passages(subjects)]
    copies = {excerpt.result.stored.vector_id for excerpt in run.evidence}
    unseen = [
        result.titled_text
        for results, most in ((found, _FOUND_READ), (described, _SUBJECTS_READ))
        for result in [result for result in results if result.stored.vector_id not in copies][:most]
    ]
    unseen += _best_cut_sentence(run, claim)
    if not unseen:
        return 0.0
    best_unseen = max(run.searcher.relevance(claim.about, list(dict.fromkeys(unseen))))
    best_seen = max(
        run.searcher.relevance(claim.about, [excerpt.text for excerpt in run.evidence]), default=_IRRELEVANT
    )
    return sigmoid((best_unseen - max(best_seen, _IRRELEVANT)) / _LOGIT_SPREAD)


def _best_cut_sentence(run: Run, claim: Claim) -> list[str]:
    """Compression was for the question, and may have cut what this step needs."""
    shown = {(excerpt.result.stored.id, span) for excerpt in run.evidence for span in excerpt.spans}
    cut = [
        Excerpt(excerpt.result, (span,)).text
        for excerpt in run.evidence
        for span in Excerpt.whole(excerpt.result).spans
        if (excerpt.result.stored.id, span) not in shown
    ]
    return sorted(cut, key=lambda text: -len(terms(text) & terms(claim.about)))[:1]
