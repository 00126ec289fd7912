"""The markers between which a model writes its thought."""

import re
from dataclasses import dataclass

# Such as <think>, <seed:think> and [THINK]. Gemma's pair follows no rule.
_GEMMA_OPENER, _GEMMA_CLOSER = "<|channel>thought", "<channel|>"
OPENER = re.compile(rf"<(?:\w+:)?think(?::\w+)?>|\[THINK\]|{re.escape(_GEMMA_OPENER)}")
CLOSER = re.compile(rf"</(?:\w+:)?think(?::\w+)?>|\[/THINK\]|{re.escape(_GEMMA_CLOSER)}")


@dataclass(frozen=True)
class ThinkTags:
    opener: str
    closer: str


def tags_in(text: str) -> ThinkTags | None:
    """The pair of which the text holds either half."""
    if not (found := OPENER.search(text) or CLOSER.search(text)):
        return None
    if found[0] in (_GEMMA_OPENER, _GEMMA_CLOSER):
        return ThinkTags(_GEMMA_OPENER, _GEMMA_CLOSER)
    opener = found[0].replace("/", "")
    return ThinkTags(opener, f"{opener[0]}/{opener[1:]}")
