"""Words that the folder lacks, and those of its own that they are likely to be slips for."""

import re

from realm_cli.retrieval.lookup import Lookup
from realm_cli.text.folding import fold
from realm_cli.text.words import STOP_WORDS, exact_terms, stem

_WORD = re.compile(r"(?<![\w'’@./-])[^\W\d_]{4,30}(?![\w@/-]|['’]t|\.\w)")
_CONTRACTION = re.compile(r"(?:nt|s|re|ve|ll)$")  # typed without its apostrophe: "dont" is no slip for "done"
_INFLECTION = re.compile(r"(?<!e)ing$|ed$|s$")
_SHORTEST_NAME = 7
_SHORTEST_WITH_TWO_SLIPS = 8
_SHORTEST_PART = 4  # letters; shorter words stand within others by chance
_PREFIXES = frozenset(
    """a e ab bi co de di em en ex il im in ir on re un up dis mis non off out pre pro sub tri
    inter intra hyper hypo macro micro""".split()  # noqa: SIM905
)


def corrections(lookup: Lookup) -> dict[str, str]:
    """By the word as it was typed. Identifiers, acronyms and quoted terms are left alone."""
    protected = {word for term in exact_terms(lookup.query) for word in re.findall(r"\w+", term)}
    typed = [word for word in _WORD.findall(lookup.query) if word not in protected and _may_be_a_slip(word)]
    suspects = [word for word in dict.fromkeys(typed) if _is_unknown(lookup, fold(word))]
    return {word: meant for word in suspects if (meant := _meant(lookup, word))}


def corrected(text: str, corrections: dict[str, str]) -> str:
    return _WORD.sub(lambda word: corrections.get(word[0], word[0]), text)


def _may_be_a_slip(word: str) -> bool:
    """A short name has too many look-alikes: Sudan is no slip for Susan."""
    return word.islower() or (word.istitle() and len(word) >= _SHORTEST_NAME)


def _is_unknown(lookup: Lookup, word: str) -> bool:
    is_small = not STOP_WORDS.isdisjoint({word, _CONTRACTION.sub("", word)})
    if is_small or not word.isascii() or any(map(lookup.index.catalogue.holding, _forms(word))):
        return False
    return not _is_common(lookup, word)


def _is_common(lookup: Lookup, word: str) -> bool:
    """The embedder's vocabulary is a dictionary: "boat" is no slip for "boot", whatever the folder has."""
    return any(lookup.embedder.count_tokens(form) <= 1 for form in {word, word.removesuffix("s")})


def _forms(word: str) -> list[str]:
    """In a folder that has "invented", "invent" is no slip for "intent"."""
    root = _INFLECTION.sub("", word)
    return [word, *(root + ending for ending in ("", "s", "ed", "ing"))]


def _meant(lookup: Lookup, typed: str) -> str | None:
    """The same letters, written apart, come before any others."""
    word = fold(typed)
    meant = _written_apart(lookup, word) or _likeliest(lookup, word)
    return meant.capitalize() if meant and typed[0].isupper() else meant


def _written_apart(lookup: Lookup, word: str) -> str | None:
    """As the folder has it: "co-working", "time sheet"."""
    vocabulary = lookup.index.catalogue.vocabulary
    for start, rest in _halves(word):
        if start not in STOP_WORDS and rest in vocabulary and not lookup.lacks(f"{start} {rest}"):
            return f"{start}-{rest}" if start in _PREFIXES else f"{start} {rest}"
    return None


def _likeliest(lookup: Lookup, word: str) -> str | None:
    from rapidfuzz import distance, process

    vocabulary = lookup.index.catalogue.vocabulary
    slips = 2 if len(word) >= _SHORTEST_WITH_TWO_SLIPS and not _is_made_of_words(lookup, word) else 1
    near = process.extract(
        word, vocabulary.keys(), scorer=distance.OSA.distance, score_cutoff=slips, limit=None
    )
    if any(stem(other) == stem(word) for other, *_ in near):  # only another form of it
        return None
    near = [found for found in near if _without_prefix(found[0]).isdisjoint(_without_prefix(word))]
    if not near:
        return None
    meant, *_ = min(
        near, key=lambda found: (found[1], found[0][0] != word[0], -vocabulary[found[0]], found[0])
    )
    return meant


def _halves(word: str) -> list[tuple[str, str]]:
    """Each way to part it into a prefix or a word, and a word."""
    cuts = range(1, len(word) - _SHORTEST_PART + 1)
    return [(word[:at], word[at:]) for at in cuts if at >= _SHORTEST_PART or word[:at] in _PREFIXES]


def _is_made_of_words(lookup: Lookup, word: str) -> bool:
    """Then it is likely to be meant: "coworking" is not two slips for "cooking"."""

    def is_known(part: str) -> bool:
        return part in _PREFIXES or not _is_unknown(lookup, part)

    return any(is_known(start) and is_known(rest) for start, rest in _halves(word))


def _without_prefix(word: str) -> set[str]:
    """Itself too. Words that share one of these differ in meaning: "unsigned", "signed" and "cosigned"."""
    return {word, *(rest for start, rest in _halves(word) if start in _PREFIXES)}
