"""The one check: does the evidence entail this sentence, with its numbers, units and quotations?"""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from realm_cli.reasoning.checking.exact import lacking
from realm_cli.reasoning.prompts import label
from realm_cli.retrieval.compression import Excerpt
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import terms

# From a premise and a claim to the chance that the claim follows.
Judge = Callable[[str, str], float]

ENTAILED = 0.8

_PASSAGES_TRIED = 2
_PREMISE_SENTENCES = 3
_MOST_JOINED = 4  # sentences, from any passages


@dataclass(frozen=True)
class Support:
    chance: float
    sources: Sequence[Excerpt] = ()  # of one sentence each
    fault: str = ""  # why the claim fails, if it does


def find_support(claim: str, evidence: Sequence[Excerpt], question: str, judge: Judge) -> Support:
    if not evidence:
        return Support(0.0, fault="there is no evidence")
    if claim.lower().strip(" .!") in ("yes", "no"):  # a checker finds that these follow from anything
        return Support(0.0, fault="it states nothing")
    if missing := lacking(claim, all_text(evidence), question):
        return Support(0.0, fault=f"the evidence lacks {missing}")
    # What the user says of their own case may be relied on, but not what they ask.
    said = [question[start:end] for start, end in sentence_spans(question)[:-1] if question[end - 1] == "."]
    best = 0.0
    for sentences in _premises(claim, evidence):
        if lacking(claim, all_text([Excerpt.whole(each.result) for each in sentences]), question):
            continue  # its figure is in view, but in a passage about something else
        stated = _as_premise(sentences)
        premise = " ".join([*_owners(claim, sentences, stated), stated, *said])
        if (chance := judge(premise, claim)) >= ENTAILED:
            return Support(chance, covering(claim, sentences))
        best = max(best, chance)
    return Support(best, fault="it does not follow from the evidence")


def all_text(excerpts: Sequence[Excerpt]) -> str:
    return "\n".join(f"{label(excerpt)}\n{excerpt.text}" for excerpt in excerpts)


def covering(claim: str, sentences: Sequence[Excerpt]) -> list[Excerpt]:
    """The fewest sentences that hold the claim's words: the one most like it, and those that add to that."""
    wanted, chosen = set(terms(claim)), list[Excerpt]()
    while len(chosen) < _MOST_JOINED:
        best = max(sentences, key=lambda sentence: _likeness(wanted, sentence))
        added = wanted & terms(best.text)
        if chosen and len(added) < 2 and not any(term[0].isdigit() for term in added):
            break
        chosen.append(best)
        wanted -= added
    return chosen


def _premises(claim: str, evidence: Sequence[Excerpt]) -> Iterator[list[Excerpt]]:
    """The likeliest first. The judge reads a few sentences better, and sooner, than whole passages."""
    wanted = set(terms(claim))
    # A passage that shares only a figure with the claim has it by chance, as any long table does.
    words = {term for term in wanted if not term[0].isdigit()}
    evidence = [excerpt for excerpt in evidence if words & terms(excerpt.text)] or evidence
    passages = sorted(evidence, key=lambda excerpt: -len(wanted & terms(excerpt.text)))[:_PASSAGES_TRIED]
    nearest = [
        sorted(passage.split(), key=lambda sentence: _likeness(wanted, sentence), reverse=True)
        for passage in passages
    ]
    joined = covering(claim, [sentence for excerpt in evidence for sentence in excerpt.split()])
    tried = [nearest[0][:_PREMISE_SENTENCES], joined, nearest[0]]
    tried += [sentences[:_PREMISE_SENTENCES] for sentences in nearest[1:]]
    yield from {frozenset(sentences): sentences for sentences in tried}.values()


def _likeness(wanted: set[str], sentence: Excerpt) -> tuple[int, int]:
    return len(wanted & terms(sentence.text)), len(wanted & terms(sentence.sentences[0]))


def _owners(claim: str, sentences: Sequence[Excerpt], stated: str) -> list[str]:
    """The claim's names that only the path gives: in acme/leave.md, "everyone" is everyone at Acme."""
    in_paths = terms(re.sub(r"[\W_]+", " ", " ".join(each.result.relative for each in sentences)))
    only_there = in_paths - terms(stated)
    capitalised = dict.fromkeys(re.findall(r"\b[A-Z][^\W\d_]+", claim))
    return [f"{word}." for word in capitalised if terms(word) & only_there]


def _as_premise(sentences: Sequence[Excerpt]) -> str:
    """Each passage's sentences in their own order, after its title."""
    results = dict.fromkeys(sentence.result for sentence in sentences)
    spans = {result: sorted(s.spans[0] for s in sentences if s.result is result) for result in results}
    return " ".join(Excerpt(result, tuple(own)).text for result, own in spans.items())
