"""Find the running headers and footers of a document."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import median

from realm_cli.documents.layout.lines import Line
from realm_cli.documents.layout.page import Page
from realm_cli.text.table_words import unit_note

_Key = tuple[str, int | None]  # a line's text; if a number in it follows the pages, its distance from theirs

_LINES_AT_AN_EDGE = 3
_MARGIN = 0.13  # of the page's height
_FEWEST_REPEATS = 3
_MOST_PAGES_UNNUMBERED = 30  # "Invoice 101" and "Invoice 102" follow the pages too, but from further off
_NUMBER = re.compile(r"(?<![\d.,$£€])\d{1,4}(?![\d,%]|\.\d)")
_PAGE_NUMBER = re.compile(r"[-–— ]*(?:\d{1,3}|[ivx]{1,5})[-–— ]*")


class Margins:
    def __init__(self, pages: Sequence[Sequence[Line]]) -> None:
        self._pages: dict[_Key, set[int]] = defaultdict(set)
        self._enough = min(_FEWEST_REPEATS, max(len(pages), 2))
        for index, lines in enumerate(pages):
            for line in (*lines[:_LINES_AT_AN_EDGE], *lines[-_LINES_AT_AN_EDGE:]):
                for key in _keys(line.text, index):
                    self._pages[key].add(index)

    def split(self, index: int, lines: Sequence[Line], page: Page) -> tuple[Sequence[Line], list[str]]:
        """A page's own lines, and the running ones that the two pages before it did not show."""
        fresh: list[str] = []
        usual_size = median(line.size for line in lines) if lines else 0
        for _ in ("from the bottom", "from the top"):
            lines = lines[::-1]
            for _ in range(min(_LINES_AT_AN_EDGE, len(lines) - 1)):
                line = lines[0]
                in_margin = not _MARGIN < (line.baseline - page.top) / (page.bottom - page.top) < 1 - _MARGIN
                is_apart = abs(line.baseline - lines[1].baseline) > line.size * 1.8
                if is_apart and in_margin and _PAGE_NUMBER.fullmatch(line.text):
                    lines = lines[1:]
                    continue
                is_plain = line.text.isdigit() or (line.size <= usual_size * 1.1 and not line.bold)
                pages = self._showing(line, index, in_margin, may_count=is_plain and (is_apart or in_margin))
                is_table_head = len(line.phrases) == len(lines[1].phrases) > 1 and not is_apart
                if not pages or is_table_head or len(line.phrases) > 3 or unit_note(line.text):
                    break
                if not pages & {index - 1, index - 2} and not _PAGE_NUMBER.fullmatch(line.text):
                    fresh.append(line.text)
                lines = lines[1:]
        return lines, fresh

    def _showing(self, line: Line, index: int, in_margin: bool, may_count: bool) -> set[int]:
        """The pages that show this line, if it is a running one."""
        for key in _keys(line.text, index):
            if (in_margin if key[1] is None else may_count) and len(self._pages[key]) >= self._enough:
                return self._pages[key]
        return set()


def _keys(text: str, index: int) -> Iterator[_Key]:
    yield text, None
    for number in _NUMBER.finditer(text):
        if (distance := int(number[0]) - index) <= _MOST_PAGES_UNNUMBERED or number[0] == text:
            yield f"{text[: number.start()]} {text[number.end() :]}".strip(), distance
