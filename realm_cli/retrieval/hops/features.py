"""What the two hop scorers see. The names are those in the weight files."""

import math
import re
from collections.abc import Set
from dataclasses import dataclass
from functools import lru_cache

from realm_cli.retrieval.hops.leads import Lead, titles_of
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.result import Hop, Result
from realm_cli.store.index import StoredPassage
from realm_cli.text.sentences import sentence_at
from realm_cli.text.words import share_held, stem, stems

Features = dict[str, float]

# A feature with this prefix is on the default reranker's scale; the weights for other rerankers omit it.
RERANKER_SCALE = "logit"
_LOWEST_LOGIT = -11.0
_OPENING = re.compile(r"[^(,.]{0,60}?(?=\s*[(,]| (?:is|was|are|were)\b)")
_WINDOW = 45  # characters before a mention that say what it is: "directed by", "the daughter of"


@dataclass(frozen=True)
class Step:
    """A way from a passage already found to another."""

    hop: Hop
    target: StoredPassage
    features: Features


def describe_source(lookup: Lookup, source: Result, rank: int, top: Result) -> Features:
    return {
        "source_rank": 1 / (1 + rank),
        "source_cover": lookup.share(lookup.words_in(source.stored.id)),
        "source_gain": lookup.share(lookup.words_in(source.stored.id) - lookup.words_in(top.stored.id)),
        "source_subject_asked": subject_asked(lookup, source.stored),
        "source_was_hop": float(source.hop is not None),
        "logit_source": _logit(source),
        "logit_source_gap": _logit(top) - _logit(source),
    }


def describe_lead(lookup: Lookup, lead: Lead) -> Features:
    hop, text = lead.hop, lead.hop.source.text
    start, end = sentence_at(text, hop.offset)
    named = stems(hop.text)
    subject = set().union(*_subjects(hop.source.stored))
    return {
        f"by_{hop.kind}": 1.0,
        "lead_spread": math.log(max(lead.holders, 2)),
        "lead_words": math.log1p(len(named)),
        "lead_asked": share_held(named, stems(lookup.query)),
        "lead_is_subject": share_held(named, subject),
        "lead_position": math.log1p(hop.offset / 50),
        "lead_sentence_cover": _cover(lookup, stems(text[start:end])),
        "lead_window_cover": _cover(
            lookup, stems(text[max(start, hop.offset - _WINDOW) : hop.offset]) - subject
        ),
        "lead_cue": float(
            bool(stems(text[max(start, hop.offset - 18) : hop.offset]) & stems(lookup.query) - subject)
        ),
    }


def describe_target(
    lookup: Lookup, hop: Hop, target: StoredPassage, place: int, known: Result | None
) -> Features:
    held, source_held = lookup.words_in(target.id), lookup.words_in(hop.source.stored.id)
    named, subjects = stems(hop.text), _subjects(target)
    gained = held - source_held
    return {
        "target_place": 1 / (1 + place),
        "target_gain": lookup.share(gained),
        "target_gain_of_missing": lookup.share(gained) / max(1 - lookup.share(source_held), 0.05),
        "target_rarest_gain": max((lookup.weights[word] for word in gained), default=0.0),
        "target_overlap": lookup.share(held & source_held),
        "pair_cover": lookup.share(held | source_held),
        "target_is_lead": max((len(named & s) / len(named | s) for s in subjects), default=0.0),
        "target_subject_in_source": _names(hop.source.stored, target),
        "target_opens_with_lead": share_held(named, stems(target.passage.titled_text[:70])),
        "target_names_source": _names(target, hop.source.stored),
        "target_resembles_source": _resemblance(hop.source.stored, target),
        "target_same_file": float(target.file_id == hop.source.stored.file_id),
        "target_direct_rank": 1 / known.scores["fused_rank"]
        if known and "fused_rank" in known.scores
        else 0.0,
        "logit_target": _logit(known),
    }


def describe_results(lookup: Lookup, results: list[Result]) -> list[Features]:
    """For results in the order of direct search, followed by those that only a hop reached."""
    top, covered, rows = results[0], set[str](), []
    best_bm25 = max(result.scores.get("bm25", 0.0) for result in results) or 1.0
    for rank, result in enumerate(results):
        held = lookup.words_in(result.stored.id)
        leaders = [best.stored for best in results[:2] if best is not result]
        direct = "rerank" in result.scores
        rows.append(
            {
                "direct": float(direct),
                "rank": direct / (1 + rank),
                "log_rank": math.log(1 + rank) if direct else math.log(32),
                "bm25": result.scores.get("bm25", 0.0) / best_bm25,
                "bm25_rank": 1 / math.sqrt(result.scores.get("bm25_rank", math.inf)),
                "vector_rank": 1 / math.sqrt(result.scores.get("vector_rank", math.inf)),
                "cover": lookup.share(held),
                "gain_over_top": lookup.share(held - lookup.words_in(top.stored.id)),
                "gain_over_better": lookup.share(held - covered),
                "subject_asked": subject_asked(lookup, result.stored),
                "subject_cover": _cover(lookup, set().union(*_subjects(result.stored))),
                "named_by_best": max((_names(best, result.stored) for best in leaders), default=0.0),
                "names_best": max((_names(result.stored, best) for best in leaders), default=0.0),
                "resembles_better": max(
                    (_resemblance(r.stored, result.stored) for r in results[: min(rank, 3)]), default=0.0
                ),
                "top_cover": lookup.share(lookup.words_in(top.stored.id)),
                "query_words": math.log1p(len(lookup.words)),
                "logit": _logit(result),
                "logit_gap": _logit(top) - _logit(result),
            }
        )
        covered |= held
    return rows


def _names(passage: StoredPassage, other: StoredPassage) -> float:
    """How fully one passage spells out the other's subject."""
    held = stems(passage.passage.titled_text)
    return max((share_held(subject, held) for subject in _subjects(other)), default=0.0)


def _resemblance(passage: StoredPassage, other: StoredPassage) -> float:
    ours, theirs = stems(passage.passage.titled_text), stems(other.passage.titled_text)
    return len(ours & theirs) / max(len(ours | theirs), 1)


def _logit(result: Result | None) -> float:
    return result.scores.get("rerank", result.scores.get("pair", _LOWEST_LOGIT)) if result else _LOWEST_LOGIT


def _cover(lookup: Lookup, held: Set[str]) -> float:
    return lookup.share([word for word in lookup.words if stem(word) in held])


def subject_asked(lookup: Lookup, passage: StoredPassage) -> float:
    asked = stems(lookup.query)
    return max((share_held(subject, asked) for subject in _subjects(passage)), default=0.0)


@lru_cache(maxsize=1024)
def _subjects(stored: StoredPassage) -> list[frozenset[str]]:
    """What a passage is about: its titles or, without any, its file's name and its opening words."""
    passage, opening = stored.passage, _OPENING.match(stored.passage.text)
    file_name = re.sub(r"[-_]", " ", stored.path.stem)
    names = titles_of(passage) or [file_name, opening[0] if opening else " ".join(passage.text.split()[:4])]
    return [subject for name in names if (subject := stems(name))]
