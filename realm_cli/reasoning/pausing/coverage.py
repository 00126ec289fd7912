"""How much of the question the evidence reaches. A model tends to ask only what it can already answer."""

from statistics import mean

from realm_cli.reasoning.run import Run
from realm_cli.text.wording import names_in
from realm_cli.text.words import content_words, holds_exactly, identifiers, stem, stems

_AMPLE_FOLDER = 2000  # passages


def coverage(run: Run, texts: list[str]) -> float:
    """The share of the question, rare words counting most, that these texts hold."""
    held = frozenset().union(*map(stems, texts))
    with run.searcher.index.snapshot():
        return run.asked.share([word for word in run.asked.words if stem(word) in held])


def unseen_signals(run: Run) -> dict[str, float]:
    """What the question speaks of and no passage in view does: its rarest such word, and any such name."""
    text = " ".join(f"{excerpt.result.relative} {excerpt.result.titled_text}" for excerpt in run.evidence)
    with run.searcher.index.snapshot():
        rarities = run.asked.rarities([word for word in run.asked.words if stem(word) not in stems(text)])
        unknown = set(filter(run.asked.lacks, rarities))
    # A small folder lacks most words, so there the lack of one says little.
    telling = min(1.0, run.asked.fulltext.passage_count / _AMPLE_FOLDER) ** 0.5
    lacks_term = not all(holds_exactly(text, term[0]) for term in identifiers(run.question))
    lacks_name = any(unknown & set(content_words(name)) for name in names_in(run.question))
    return {
        "rarest_unseen": telling * max(rarities.values(), default=0.0),
        "unknown_word": telling * bool(unknown),
        "name_unseen": float(lacks_term or lacks_name),
    }


def coverage_signals(run: Run) -> dict[str, float]:
    """The first look's scores are its own chances that each passage is needed."""
    unread = [result.score for result in run.first_look if result.stored.id not in run.passages_in_view]
    return {
        "coverage": coverage(run, [excerpt.text for excerpt in run.evidence]),
        "first_look": mean([result.score for result in run.first_look[:2]] or [0.0]),
        "unread": min(sum(unread), 1.0),
    }
