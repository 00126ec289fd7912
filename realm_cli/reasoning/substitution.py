"""Puts a step's answer into the question, in place of the description that the step resolved.

"Who directed Heat? -> Michael Mann" turns "Where was the director of Heat born?" into
"Where was Michael Mann born?". Left to itself, a model often stops at the first answer or asks something else.
"""

import re

from realm_cli.retrieval.mentions import find_mentions
from realm_cli.retrieval.words import stems

_WORD = re.compile(r"\w+")
_SEVERAL_THINGS = re.compile(r"\b(?:or|both|same|each|between)\b", re.IGNORECASE)
_QUESTION_WORD = re.compile(r"\b(?:who|whom|whose|what|which|where|when|how)\b", re.IGNORECASE)
_ARTICLE = re.compile(r"\b(?:the|a|an) $", re.IGNORECASE)
_LONGEST_ANSWER = 8  # words


def substitute(question: str, sub_question: str, answer: str) -> str | None:
    """None unless one stretch of the question says what the sub-question says, and something is left to ask."""
    is_new = stems(answer) - stems(question)
    if _SEVERAL_THINGS.search(question) or not is_new or len(answer.split()) > _LONGEST_ANSWER:
        return None
    asked, in_question = stems(sub_question), stems(question)
    names = set().union(*(stems(m.text) for m in find_mentions(sub_question) if not m.doubtful))
    # It must have words of the question besides a name, and at most one that the question lacks.
    if not names <= in_question or not (asked & in_question) - names or len(asked - in_question) > 1:
        return None
    start, end = _shortest_stretch(question, asked & in_question)
    before, stretch, after = question[:start], question[start:end], question[end:]
    is_what_is_asked = re.search(
        rf"{_QUESTION_WORD.pattern}(?: (?:is|was|are|were))? (?:the )?$", before, re.I
    )
    if (
        len(stems(stretch) - asked) > 1
        or not stems(before + after)
        or (is_what_is_asked and not _asks_of_it(before, after))
    ):
        return None
    after = after[1:] if stretch.count("(") > stretch.count(")") and after.startswith(")") else after
    return f"{_ARTICLE.sub('', before)}{answer}{after}"


def _asks_of_it(before: str, after: str) -> bool:
    """ "Where was [the director of Heat] born?" does; "Who is [the director of Heat] and Ali?" does not."""
    return bool(re.search(r"\b(?:is|was|are|were)\b", before)) and not re.match(
        r"\W*(?:and|of|that|who)\b", after
    )


def _shortest_stretch(question: str, wanted: frozenset[str]) -> tuple[int, int]:
    words = [word for word in _WORD.finditer(question) if stems(word[0]) & wanted]
    stretches = [
        (first.start(), last.end())
        for at, first in enumerate(words)
        for last in words[at:]
        if wanted <= stems(question[first.start() : last.end()])
    ]
    return min(stretches, key=lambda stretch: stretch[1] - stretch[0], default=(0, len(question)))
