"""Whether a claim follows from some evidence, and the sentences in which that stands."""

from collections.abc import Callable, Sequence

from realm_cli.models.encoders.runtime import Checker
from realm_cli.reasoning.exhibit import Exhibit
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.wording import is_negative, terms
from realm_cli.text.words import holds_exactly, share_held

# From a premise and a claim to the chance that the claim follows.
Judge = Callable[[str, str], float]

ENTAILED = 0.8

_UNDECIDED, _UNOPPOSED = 0.4, 0.05
_IN_PREMISE, _IN_EITHER = 0.4, 0.7  # shares of a claim's words
_MOST_JOINED = 3  # sentences
_NEAREST = 3


def chance_by(checker: Checker, premise: str, claim: str) -> float:
    """A loose paraphrase leaves the checker undecided. It is believed if nothing speaks against it."""
    follows, is_contradicted = checker.judge([(premise, claim)])[0]
    return 1 - is_contradicted if follows >= _UNDECIDED and is_contradicted < _UNOPPOSED else follows


def chance_by_words(checker: Checker, premise: str, claim: str, question: str) -> float:
    """For a model that cannot point to its source: realm looks for the words, and the checker may object."""
    words, held = terms(claim), terms(premise)
    if share_held(words, held) < _IN_PREMISE or share_held(words, held | terms(question)) < _IN_EITHER:
        return chance_by(checker, premise, claim)
    return 1 - checker.judge([(premise, claim)])[0][1]


def follows(claim: str, cited: Sequence[Exhibit], stated: str, judge: Judge) -> bool:
    """The judge reads a few sentences better, and sooner, than whole passages, so those are tried first."""
    sentences = [sentence for exhibit in cited for sentence in exhibit.sentences]
    if any(_is_copied(claim, sentence.sentences[0]) for sentence in sentences):
        return True
    nearest = sorted(sentences, key=lambda sentence: _likeness(terms(claim), sentence), reverse=True)
    choices = [{*covering(claim, sentences), *nearest[:_NEAREST]}, set(sentences)]
    premises = dict.fromkeys(f"{_premise(cited, chosen)} {stated}".strip() for chosen in choices)
    return any(judge(premise, claim) >= ENTAILED for premise in premises)


def covering(claim: str, sentences: Sequence[Excerpt]) -> list[Excerpt]:
    """The fewest sentences that hold the claim's words: the one most like it, and those that add to that."""
    wanted, chosen = terms(claim), list[Excerpt]()
    while sentences and len(chosen) < _MOST_JOINED:
        best = max(sentences, key=lambda sentence: _likeness(wanted, sentence))
        added = wanted & terms(best.text)
        if chosen and len(added) < 2 and not any(term[0].isdigit() for term in added):
            break
        chosen.append(best)
        wanted -= added
    return chosen


def _is_copied(claim: str, sentence: str) -> bool:
    return holds_exactly(sentence, claim.rstrip(".")) and is_negative(sentence) == is_negative(claim)


def _likeness(wanted: frozenset[str], sentence: Excerpt) -> int:
    """Its own words count for more than its title's, which all its neighbours share."""
    return len(wanted & terms(sentence.text)) + 2 * len(wanted & terms(sentence.sentences[0]))


def _premise(cited: Sequence[Exhibit], chosen: set[Excerpt]) -> str:
    """Each passage's sentences in their own order, after its file, heading and date."""
    parts = []
    for exhibit in cited:
        if own := [sentence.sentences[0] for sentence in exhibit.sentences if sentence in chosen]:
            parts += [f"{exhibit.label}:", *own]
    return " ".join(" ".join(parts).split())
