"""Reads a reply by the protocol that the rules set out. Nothing here looks for patterns in prose."""

import re
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from realm_cli.text.sentences import sentence_spans
from realm_cli.text.wording import yes_or_no

REQUESTS = ("SEARCH", "READ", "WHOLE", "FILES", "SQL")
REQUEST_TOKENS = 160  # room for a query

_SENTENCE = 6  # words
_KEYWORDS = "|".join([*REQUESTS, "QUOTE", "CONFLICT"])
# Models dress a line up as a list item, in bold or as code. A query may run on over indented or SQL lines.
_LINE = re.compile(
    rf"^[ \t*`>-]*({_KEYWORDS})[*`]*:[*\s]*(?:```\w*\s*)?(.*(?:\n(?:[ \t]+\S|[A-Z]{{2,}}[ (]|\)).*)*)", re.M
)
_PARTIAL = re.compile(r"^\W*PARTIAL\b.*$|\bPARTIAL\W*\Z", re.MULTILINE)
_NOT_FOUND = re.compile(r"^\W*NOT FOUND\b|\A\W*(?i:not found)[*.\s]*(?:\n|\Z)", re.MULTILINE)
_CODE = re.compile(r"```.*?(?:```|\Z)|`[^`\n]+`", re.DOTALL)
# Not an index, as in rows[0]. Several may share their brackets.
_MARK = re.compile(
    r" ?(?<![\w])\[(\d{1,3}(?:\s*[,;–-]\s*\d{1,3})*)\]|(?<=[^\W_]{3})\[([1-9]\d?)\](?=[.,;]|$)"
)


class Request(NamedTuple):
    kind: str  # one of REQUESTS
    text: str

    def __str__(self) -> str:
        return f"{self.kind}: {self.text}"


class Pointer(NamedTuple):
    """Words that the model says stand in a piece of evidence."""

    numbers: list[int]
    words: str


@dataclass(frozen=True)
class Reply:
    text: str = ""  # the answer, with the model's own source numbers
    requests: list[Request] = field(default_factory=list)
    quotes: list[Pointer] = field(default_factory=list)
    conflicts: list[Pointer] = field(default_factory=list)
    is_not_found: bool = False
    is_partial: bool = False
    is_cut_short: bool = False

    @property
    def answer(self) -> str:
        return split_answer(without_marks(self.text))[0]

    def in_place_of(self, earlier: "Reply") -> "Reply":
        """A model that has nothing to mend may give only its quotations."""
        if not self.text and not self.is_not_found:
            return replace(earlier, quotes=self.quotes)
        return replace(self, conflicts=self.conflicts or earlier.conflicts)


def read_reply(written: str, *, is_cut_short: bool = False) -> Reply:
    requests, pointers = [], {"QUOTE": list[Pointer](), "CONFLICT": list[Pointer]()}

    def take(line: re.Match[str]) -> str:
        keyword, said = line[1], line[2]
        rest = ""
        if keyword != "SQL":
            said, _, rest = said.partition("\n")
        said = " ".join(said.split()).strip("`*; ")
        if keyword in pointers:
            pointers[keyword].append(_pointer(said))
        elif said:
            requests.append(
                Request(keyword, said if keyword == "SQL" else re.sub(r'^["“]([^"“”]*)["”]$', r"\1", said))
            )
        return _LINE.sub(take, rest)

    text, partial_count = _PARTIAL.subn("", _LINE.sub(take, written))
    is_not_found = bool(_NOT_FOUND.search(text))
    return Reply(
        "" if is_not_found else _plain(text),
        list(dict.fromkeys(requests)),
        pointers["QUOTE"],
        pointers["CONFLICT"],
        is_not_found,
        is_partial=partial_count > 0,
        is_cut_short=is_cut_short,
    )


def numbers_cited(text: str) -> list[int]:
    marks = _MARK.finditer(_CODE.sub("", text))
    return [int(number) for mark in marks for number in re.findall(r"\d+", mark[0])]


def without_marks(text: str) -> str:
    return re.sub(f"({_CODE.pattern})|{_MARK.pattern}", lambda found: found[1] or "", text, flags=re.DOTALL)


def split_answer(text: str) -> tuple[str, str]:
    """A few words, or a yes or no, and the detail. An explanation or a list is all answer."""
    end = next((end for _, end in sentence_spans(text.partition("\n")[0])), 0)
    first = without_marks(text[:end])
    is_sentence = first.endswith((".", "。")) and len(first.split()) >= _SENTENCE
    is_list = first.endswith(":") or text.startswith(("- ", "* ", "1. ", "```"))
    if is_list or (is_sentence and yes_or_no(first) is None):
        return text, ""
    is_phrase = not is_sentence and first.count(".") == 1
    return first.removesuffix(".") if is_phrase else first, text[end:].strip()


def _pointer(said: str) -> Pointer:
    numbers, words = re.fullmatch(r"((?:\s*\[\d+\])*)(.*)", said).groups()  # type: ignore[union-attr]
    quoted = re.search(r'["“«„](.*)["”»“]', words)
    return Pointer(numbers_cited(numbers), quoted[1] if quoted else words.strip())


def _plain(text: str) -> str:
    """Without emphasis, which a terminal would show as stars."""
    bare = re.sub(rf"({_CODE.pattern})|\*\*", lambda found: found[1] or "", text, flags=re.DOTALL).strip()
    return bare + "\n```" * (bare.count("```") % 2)
