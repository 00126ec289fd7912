"""An answer, cut into the statements that stand or fall whole."""

import re
from dataclasses import dataclass

from realm_cli.reasoning.protocol import numbers_cited, without_marks
from realm_cli.text.sentences import sentence_spans

_CODE = re.compile(r"(```.*?```)", re.DOTALL)
_BULLET = re.compile(r"(?:[-*•]|\d{1,2}[.)])\s+")
_LINE_START = re.compile(r"(?<=\n)(?![a-z])")  # a line in lower case goes on from the one before
_AS_A_WORD = re.compile(r"^\[\d+\](?= [a-z])|(?:(?<= in)|(?<= to)|(?<= from)|(?<= by)) \[\d+\](?=,? \w)")
_FRAGMENT = 6  # words: anything shorter is no claim without the words around it
_SHORTEST_SENTENCE = 4  # words: from here on, a full stop makes it a claim all the same


@dataclass(eq=False)
class Statement:
    gap: str  # the white space before it
    text: str  # without the model's source numbers
    numbers: list[int]
    numbers_at: int | None = None  # in the text, where they stand for a word, as in "[2] shows that"

    @property
    def claim(self) -> str:
        if self.is_code:
            return self.text.partition("\n")[2].strip("`\n")
        return self.text[bullet.end() :] if (bullet := _BULLET.match(self.text)) else self.text

    @property
    def is_code(self) -> bool:
        return self.text.startswith("```")

    @property
    def is_item(self) -> bool:
        return _BULLET.match(self.text) is not None

    @property
    def is_lead(self) -> bool:
        return self.text.endswith(":")

    @property
    def is_fragment(self) -> bool:
        if len(self.claim.split()) >= _SHORTEST_SENTENCE and self.claim.endswith("."):
            return False
        return len(self.claim.split()) < _FRAGMENT and len(self.claim) < 10 * _FRAGMENT


def statements_in(answer: str) -> list[Statement]:
    statements: list[Statement] = []
    done = 0
    for start, end in _spans(answer):
        gap, written, done = answer[done:start], answer[start:end], end
        text = without_marks(written).strip()
        if not re.search(r"\w", text):  # numbers that stand by themselves belong to what precedes them
            for earlier in statements[-1:]:
                earlier.numbers += numbers_cited(written)
        elif not any(text == earlier.text for earlier in statements):
            as_a_word = _AS_A_WORD.search(written)
            at = len(without_marks(written[: as_a_word.start()]).strip()) if as_a_word else None
            statements.append(Statement(gap, text, numbers_cited(written), at))
    return statements


def _spans(answer: str) -> list[tuple[int, int]]:
    """A block of code is one statement, and the direct answer ends with its line."""
    spans, at = [], 0
    first_line = "" if answer.startswith("```") else answer.partition("\n")[0]
    for stretch in [first_line, *_CODE.split(answer[len(first_line) :])]:
        if stretch.startswith("```"):
            spans.append((at, at + len(stretch)))
            at += len(stretch)
            continue
        for line in _LINE_START.split(stretch):
            spans += [(at + start, at + end) for start, end in sentence_spans(line)]
            at += len(line)
    return spans
