"""What kind of answer a question wants, told from its English wording."""

import re

_MEASURES = "many|much|long|old|far|tall|high|big|large|wide|deep|often|soon|fast|heavy"
_OPENING = r"(?:^|[.?!,:] +)(?:please |can you |could you )?"
_LIST = r"list(?! price)|(?:name|give(?: me)?|show(?: me)?|what are|who are|which are) (?:all|every)"
_SUMMARY = (
    r"summari[sz]e|sum up|outline|(?:give (?:me )?|write )?(?:an? (?:\w+ )?)?(?:summary|overview) of"
    r"|what are the (?:main|key) \w+ (?:of|in)"
)
_OPTIONS = r"(?:which|what) (?:\w+ )?\w+[^\Wsu]s (?:can|could|should) (?:i|we|you)"
_EXPLANATION = re.compile(
    rf"{_OPENING}(?:how\b(?! (?:{_MEASURES})\b)|(?:why|explain|describe|compare|tell me about"
    rf"|{_LIST}|{_SUMMARY}|{_OPTIONS}|what caused|what does \S+ (?:do|mean)"
    r"|what happen(?:s|ed)|what(?:'s| is| are) the (?:differences?|steps|reasons|options|ways))\b)",
    re.IGNORECASE,
)
_EVERYTHING = re.compile(
    rf"{_OPENING}(?:{_LIST})\b|\b(?:total(?:s|l?ed|l?ing)?|altogether|sum of|add up|in all(?=\W*$))\b",
    re.IGNORECASE,
)
_COMMAND = re.compile(
    rf"{_OPENING}(?:explain|describe|compare|tell me about|{_LIST}|{_SUMMARY})\b", re.IGNORECASE
)
_SUMMARY_OF = re.compile(rf"{_OPENING}(?:{_SUMMARY})\b(.*)", re.IGNORECASE)


def wants_explanation(question: str) -> bool:
    return _EXPLANATION.search(question) is not None


def wants_everything(question: str) -> bool:
    """A list or a total, which one missed passage makes wrong."""
    return _EVERYTHING.search(question) is not None


def without_command(question: str) -> str:
    """The subject alone: no passage holds the "list" of "List the depots"."""
    return _COMMAND.sub(" ", question)


def summary_subject(question: str) -> str | None:
    """What follows "summarise", if that is what is asked."""
    asked = _SUMMARY_OF.search(question)
    return asked[1].strip() if asked else None
