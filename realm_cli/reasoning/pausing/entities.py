"""What the folder knows of the things that a step speaks of."""

from statistics import mean

from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import Claim
from realm_cli.text.wording import names_in, terms
from realm_cli.text.words import content_words

_MOST_NAMES = 6
_MOST_WORDS = 2
_RARE = 0.5  # on the scale of `FullText.rarity`


def entities_in(run: Run, text: str) -> list[str]:
    """Names and identifiers, and the rarest other words: people type names in lower case too."""
    names = names_in(text)[:_MOST_NAMES]
    named = set(content_words(" ".join(names)))
    words = [word for word in dict.fromkeys(content_words(text)) if word not in named and not word.isdigit()]
    with run.searcher.index.snapshot():
        # A plain word that the folder lacks is only the model's own way of putting things.
        rarities = run.asked.rarities([word for word in words if not run.asked.lacks(word)])
    rare = sorted((word for word in rarities if rarities[word] >= _RARE), key=lambda word: -rarities[word])
    return names + rare[:_MOST_WORDS]


def entity_signals(run: Run, claim: Claim) -> dict[str, float]:
    """Three cases apart: spread over many passages, in none, or only named by the evidence in view."""
    places = {entity: run.prefetcher.whereabouts(entity) for entity in entities_in(run, claim.text)}
    if not places:
        return {}
    entropies = [place.entropy for place in places.values() if place.entropy is not None]
    named = terms(" ".join(excerpt.text for excerpt in run.evidence))
    subjects = names_in(claim.about) or places
    undescribed = [
        bool(place.subjects) and not run.passages_in_view & set(place.subjects) and terms(entity) <= named
        for entity, place in places.items()
        if entity in subjects
    ]
    signals = {"absent": 1 - len(entropies) / len(places), "undescribed": float(any(undescribed))}
    return ({"entity_entropy": mean(entropies)} if entropies else {}) | signals
