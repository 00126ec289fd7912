"""Slice a text file into blocks by line number."""

import re
from collections.abc import Iterator
from itertools import pairwise

from realm_cli.documents.outline import Block


class SourceLines:
    """Lines count from 0 here, and ranges exclude their end."""

    def __init__(self, text: str) -> None:
        # Not splitlines(): editors do not count a form feed or U+2028 as a new line.
        self.lines = re.findall(r"[^\n]*\n|[^\n]+", text)

    def __len__(self) -> int:
        return len(self.lines)

    def block(self, start: int, end: int) -> Block:
        return Block("".join(self.lines[start:end]), [(0, start + 1)])

    def paragraphs(self, start: int, end: int) -> Iterator[Block]:
        """Each with the blank lines after it, so that together they are the whole range."""
        lines = self.lines
        starts = (at for at in range(start + 1, end) if lines[at - 1].isspace() and not lines[at].isspace())
        for first, last in pairwise([start, *starts, end]):
            yield self.block(first, last)
