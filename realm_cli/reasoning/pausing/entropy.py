"""Entity entropy: would a search for a step's entities find something definite that is not yet in view?"""

import math
from collections import defaultdict
from collections.abc import Set
from statistics import mean

from realm_cli.reasoning.checking.exact import lacking_figure, lacking_name
from realm_cli.reasoning.checking.statements import statements_in
from realm_cli.reasoning.evidence import Evidence
from realm_cli.reasoning.prompts import RULES, today
from realm_cli.reasoning.speaker import Claim
from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.prefetch import MOST_PASSAGES, Whereabouts
from realm_cli.text.wording import names_in
from realm_cli.text.words import content_words

_MOST_NAMES = 6
_MOST_WORDS = 2
_RARE = 0.5  # on the scale of `FullText.rarity`
_TEMPERATURE = 0.3  # of BM25 scores, which differ little between the passages that name one thing
_NEGLIGIBLE = 0.001  # of the best passage's weight


def entropy_of(step: Claim, evidence: Evidence) -> float:
    """Up to a half: the mean, over the step's entities, of what a search for one would gain.

    It is 1 if the step gives a name or a figure that is not in view, since the model has then made that up.
    """
    if _is_made_up(step, evidence):
        return 1.0
    entities = _entities_in(step.about or step.lead_up or step.text, evidence.lookup)
    found = filter(None, map(evidence.prefetcher.whereabouts, entities))
    return mean([_gain_of_search(scores, evidence) for scores in found] or [0.0]) / 2


def _is_made_up(step: Claim, evidence: Evidence) -> bool:
    # A capital marks a name only where it does not begin the sentence.
    claims = [f"so {step.answer}"] if step.about else [each.claim for each in statements_in(step.text)]
    in_view = f"{RULES}\n{today()}\n{evidence.known}"
    return any(
        lacking_name(claim, in_view) or lacking_figure(claim, in_view, evidence.results) for claim in claims
    )


def _entities_in(text: str, lookup: Lookup) -> list[str]:
    """Names and identifiers, and the rarest other words: people type names in lower case too."""
    names = names_in(text)[:_MOST_NAMES]
    named = set(content_words(" ".join(names)))
    words = [word for word in dict.fromkeys(content_words(text)) if word not in named and not word.isdigit()]
    with lookup.index.snapshot():
        # A plain word that the folder lacks is only the model's own way of putting things.
        rarities = lookup.rarities([word for word in words if not lookup.lacks(word)])
    rare = sorted((word for word in rarities if rarities[word] >= _RARE), key=lambda word: -rarities[word])
    return names + rare[:_MOST_WORDS]


def _gain_of_search(scores: Whereabouts, evidence: Evidence) -> float:
    """Half for passages and half for whole documents: a new file is more news than more of the same one."""
    best = max(scores.values())
    weights = {at: math.exp((score - best) / _TEMPERATURE) for at, score in scores.items()}
    likely = evidence.searcher.index.passages(at for at in weights if weights[at] >= _NEGLIGIBLE)
    by_file: dict[int, float] = defaultdict(float)
    for stored in likely:
        by_file[stored.file_id] += weights[stored.id]
    files_in_view = {excerpt.result.stored.file_id for excerpt in evidence.excerpts}
    return (_gain(weights, evidence.passage_ids) + _gain(by_file, files_in_view)) / 2


def _gain(weights: dict[int, float], in_view: Set[int]) -> float:
    """How definite the place of a thing is, times the chance that this place is out of view."""
    total = sum(weights.values())
    chances = {at: weight / total for at, weight in weights.items() if weight}
    entropy = -sum(chance * math.log(chance) for chance in chances.values() if chance)
    unseen = sum(chance for at, chance in chances.items() if at not in in_view)
    return max(1 - entropy / math.log(MOST_PASSAGES), 0.0) * unseen
