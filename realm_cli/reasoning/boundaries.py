"""Where a step of a thought or a statement ends, and where a reply has begun to repeat itself."""

import re

from realm_cli.text.sentences import sentence_spans

LONG_STEP = 96  # tokens after which the end of a sentence also ends the step
_STATEMENT = 3  # sentences
# A stop after a digit may be a decimal point or a list's numbering.
_SENTENCE_END = re.compile(r"(?:[^\d\s][.?!]|[。？！।؟])\s*$")
_LOOP = re.compile(r"(?=\W*[^\W\d]{3})(?:(.{4,80}?)\1{3}|(.{60,400}?)\2)$", re.DOTALL)


def ends_step(text: str, tokens: int) -> bool:
    """Whether the step written so far is whole. It reads nothing ahead, so no token is thrown away."""
    if text.endswith("\n\n"):
        return bool(text.strip()) and not text.rstrip().endswith((":", "："))
    return tokens >= LONG_STEP and _sentences_ended(text) > 0


def ends_statement(text: str, tokens: int) -> bool:
    """After three sentences or a paragraph, unless that leads up to a list or to code."""
    if ":\n" in text or "```" in text:
        return is_looping(text, tokens)
    return ends_step(text, 0) or _sentences_ended(text) >= _STATEMENT


def is_looping(text: str, tokens: int) -> bool:
    return _LOOP.search(text[-800:]) is not None


def _sentences_ended(text: str) -> int:
    """0 unless the text stops at the end of one."""
    if not _SENTENCE_END.search(text):
        return 0
    # "Next" stands for the sentence to come, and shows whether the stop only closes an abbreviation.
    *ended, last = sentence_spans(f"{text} Next")
    return len(ended) if last[0] >= len(text) else 0
