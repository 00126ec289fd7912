"""Write raised and lowered text so that it never joins a number: 10^6, $45[2]."""

import re

_PART_OF_THE_WORD = re.compile(r"st|nd|rd|th|er|re|e|ème|[ºª°®™©*†‡]+|TM|SM")
_EXPONENT = re.compile(r"[-−–+]?\d+(?:\.\d+)?|[nxk]")
_BASE = re.compile(r"(?:(?<![\w$£€¥.,])(?:10|\d)|[x×]10|(?<![^\W\d])(?:[a-z]|[ckm]m|ft|yd|mi))$")


def raised(before: str, text: str) -> str:
    """`before` is the text that it follows."""
    text = text.strip()
    if not text or _PART_OF_THE_WORD.fullmatch(text):
        return text
    if _EXPONENT.fullmatch(text) and _BASE.search(before[-8:]):
        return f"^{text}"
    return f"[{text.strip('()[]')}]"


def lowered(before: str, text: str) -> str:
    return f"_{text}" if before[-1:].isdigit() and text[:1].isdigit() else text
