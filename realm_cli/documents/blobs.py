"""Find base64, which costs many tokens and answers no question."""

import re
from collections.abc import Iterator

_RUN = re.compile(
    r"data:[\w/+.;=-]{0,80};base64,[A-Za-z0-9+/=]*+"
    r"|(?<![A-Za-z0-9+/])[A-Za-z0-9+/]{60,}(?:\s+[A-Za-z0-9+/]{60,})*(?:\s*[A-Za-z0-9+/]{0,59}=+)?"
)
_SHORTEST = 200  # a key or a hash that someone may look for is shorter


def base64_spans(text: str) -> Iterator[tuple[int, int]]:
    for match in _RUN.finditer(text):
        run = match[0]
        is_mixed = run != run.lower() and run != run.upper()  # hex digests and DNA have one case
        if run.startswith("data:") or (len(run) >= _SHORTEST and is_mixed):
            yield match.span()


def spans_without_base64(text: str) -> Iterator[tuple[int, int]]:
    start = 0
    for blob_start, blob_end in base64_spans(text):
        yield start, blob_start
        start = blob_end
    yield start, len(text)


def without_base64(text: str) -> str:
    return "".join(text[start:end] for start, end in spans_without_base64(text))
