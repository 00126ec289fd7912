"""Checks and cites an answer of several sentences, one sentence at a time."""

import re
from collections.abc import Sequence

from realm_cli.reasoning.checking.support import best_sentence
from realm_cli.reasoning.steps.claim import repeats
from realm_cli.retrieval.compression import Excerpt, Span
from realm_cli.text.mentions import find_mentions
from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import terms
from realm_cli.text.words import share_held

# Shares of a sentence: that the evidence must hold, and that its one source must.
_SENTENCE_KEPT = 0.5
_SENTENCE_CITED = 0.25
_CODE = re.compile(r"```.*?(?:```|\Z)", re.DOTALL)


def cite_explanation(question: str, evidence: Sequence[Excerpt], guess: str) -> tuple[str, list[Excerpt]]:
    """Each sentence gets its source's number. One that brings a name or number of its own is left out."""
    known = terms(" ".join([question, *(excerpt.text for excerpt in evidence)]))
    sources: list[Excerpt] = []
    kept: list[str] = []
    text, end_of_last = "", 0
    for start, end in _statements(guess):
        sentence, gap, end_of_last = guess[start:end], guess[end_of_last:start], end
        content = re.sub(r"^\d+[.)]|^```\w*", "", sentence)
        words = terms(content)
        invents = any(not m.doubtful and not terms(m.text) <= known for m in find_mentions(content))
        if invents or repeats(sentence, kept) or (words and share_held(words, known) < _SENTENCE_KEPT):
            if sentence.startswith("```") and text.endswith(":"):  # the sentence that led up to it goes too
                text = text.removesuffix(kept.pop()).rstrip()
            continue
        kept.append(sentence)
        text += gap + sentence
        for source in [] if sentence.endswith((":", "```")) else _sources_of(content, question, evidence):
            sources += [source] * (source not in sources)
            text += f" [{sources.index(source) + 1}]"
    return text.strip(), sources


def _statements(text: str) -> list[Span]:
    """Sentences, and blocks of code, which stand or fall whole."""
    spans: list[Span] = []
    done = 0
    for start, end in [*(block.span() for block in _CODE.finditer(text)), (len(text), len(text))]:
        spans += [(done + a, done + b) for a, b in sentence_spans(text[done:start])]
        spans += [(start, end)] * (end > start)
        done = end
    return spans


def _sources_of(sentence: str, question: str, evidence: Sequence[Excerpt]) -> list[Excerpt]:
    """The sentence most like it, and one for each name or number beyond that: a list has many."""
    closest = best_sentence(evidence, sentence, "")
    found = [closest] if share_held(terms(sentence), terms(closest.text)) >= _SENTENCE_CITED else []
    for mention in find_mentions(sentence):
        wanted = terms(mention.text) - terms(" ".join([question, *(source.text for source in found)]))
        if wanted and not mention.doubtful:
            holder = best_sentence(evidence, mention.text, " ".join(sentence.split(mention.text)))
            found += [holder] * (wanted <= terms(holder.text))
    return found
