"""What each way of pointing at documents comes to."""

import re
from dataclasses import dataclass

from realm_cli.store.index import StoredPassage

Span = tuple[int, int]


@dataclass(frozen=True)
class Choice:
    files: frozenset[int]
    passages: frozenset[int]  # all of those files', or those of their sections with the right date
    is_sure: bool
    rivals: frozenset[int] = frozenset()  # files of the same kind: another contract, another month's minutes
    spans: tuple[Span, ...] = ()  # the words of the question that did the pointing
    when: str = ""  # the dates that were chosen, in words
    # The files that each name in the question stands for.
    named_apart: frozenset[frozenset[int]] = frozenset()

    def shuts_out(self, stored: StoredPassage) -> bool:
        """Whether a passage may not come in from outside: it is a rival's, or is of a chosen file."""
        return stored.file_id in self.files or stored.file_id in self.rivals


def without(question: str, spans: tuple[Span, ...]) -> str:
    letters = list(question)
    for start, end in spans:
        letters[start:end] = " " * (end - start)
    rest = re.sub(r"  +\.(?=.)", " ", "".join(letters))  # the stop of a closing "Ltd."
    return re.sub(r" (?=[?.,])", "", " ".join(rest.split()))
