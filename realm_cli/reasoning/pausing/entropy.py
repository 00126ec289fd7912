"""Entity entropy: would a search for a step's entities find something definite that is not yet in view?"""

import math
from collections.abc import Set

from realm_cli.retrieval.lookup import Lookup
from realm_cli.retrieval.prefetch import Prefetcher
from realm_cli.text.wording import names_in
from realm_cli.text.words import content_words

_MOST_NAMES = 6
_MOST_WORDS = 2
_RARE = 0.5  # on the scale of `FullText.rarity`


def entities_in(text: str, lookup: Lookup) -> list[str]:
    """Names and identifiers, and the rarest other words: people type names in lower case too."""
    names = names_in(text)[:_MOST_NAMES]
    named = set(content_words(" ".join(names)))
    words = [word for word in dict.fromkeys(content_words(text)) if word not in named and not word.isdigit()]
    with lookup.index.snapshot():
        # A plain word that the folder lacks is only the model's own way of putting things.
        rarities = lookup.rarities([word for word in words if not lookup.lacks(word)])
    rare = sorted((word for word in rarities if rarities[word] >= _RARE), key=lambda word: -rarities[word])
    return names + rare[:_MOST_WORDS]


def entity_entropy(entities: list[str], prefetcher: Prefetcher, in_view: Set[int]) -> float:
    return max((_gain(prefetcher.whereabouts(entity), in_view) for entity in entities), default=0.0)


def _gain(scores: dict[int, float], in_view: Set[int]) -> float:
    """The share of the entropy that a search for one entity removes, times how much of it is out of view."""
    if not scores:
        return 0.0
    weights = {at: math.exp(score - max(scores.values())) for at, score in scores.items()}
    chances = {at: weight / sum(weights.values()) for at, weight in weights.items()}
    entropy = -sum(chance * math.log(chance) for chance in chances.values() if chance)
    return (1 - entropy / math.log(100)) * sum(c for at, c in chances.items() if at not in in_view)
