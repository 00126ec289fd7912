"""The paragraphs and tables of a document's pages, in reading order."""

from collections.abc import Iterator, Sequence

from realm_cli.documents.layout.columns import regions
from realm_cli.documents.layout.lines import Line, mended
from realm_cli.documents.layout.page import Page
from realm_cli.documents.layout.paragraphs import Joiner, Paragraph, paragraphs
from realm_cli.documents.layout.table import PrintedTable, read_table
from realm_cli.documents.layout.table_finding import has_figure, table_ranges
from realm_cli.text.table_words import unit_note

Part = Paragraph | PrintedTable

_MOST_LINES_INSIDE_A_TABLE = 1  # a long label, or "(continued)"
_MOST_LABELS_INSIDE_A_TABLE = 8
_PARAGRAPHS_SEARCHED_FOR_A_UNIT = 3


class PartFinder:
    """Takes the pages in their order, since a table may go on from the page before."""

    def __init__(self, joiner: Joiner) -> None:
        self._joiner = joiner
        self._table: PrintedTable | None = None
        self._since_table: list[Paragraph] = []

    def parts(self, lines: Sequence[Line], page: Page) -> list[Part]:
        parts: list[Part] = []
        for region in regions(lines, page):
            found = list(self._parts_of(mended(region, page.walls), page))
            last, first = parts[-1] if parts else None, found[0]
            if isinstance(last, Paragraph) and isinstance(first, Paragraph) and last.runs_on_into(first):
                last.text = self._joiner.join(last.text, first.text)
                last.lines, last.ends_full = last.lines + first.lines, first.ends_full
                del found[0]
            parts += found
        return parts

    def _parts_of(self, region: Sequence[Line], page: Page) -> Iterator[Part]:
        done = 0
        for start, end in table_ranges(region, page):
            is_new = start == done > 0 and not has_figure(region[start])  # or the two would be one range
            earlier = self._table if not is_new and self._may_go_on(region[done:start]) else None
            if table := read_table(region[start:end], page, self._joiner, earlier):
                yield from self._paragraphs(region[done:start], region)
                table.unit = (
                    table.unit
                    or self._unit_above()
                    or (earlier.unit if earlier and table.is_continued else "")
                )
                self._table, self._since_table, done = table, [], end
                yield table
        yield from self._paragraphs(region[done:], region)

    def _may_go_on(self, lines: Sequence[Line]) -> bool:
        """Whether the last table may go on after these lines: a stray one, or labels that have no figures."""
        recent = self._since_table[-_MOST_LABELS_INSIDE_A_TABLE - 1 :]
        between = [*(line for paragraph in recent for line in paragraph.lines), *lines]
        if self._table is None or len(between) <= _MOST_LINES_INSIDE_A_TABLE:
            return True
        columns = self._table.columns
        is_statement = len(columns) > 2 and self._table.rows and len(self._table.rows[-1].figures) > 1
        return (
            bool(is_statement)
            and len(between) <= _MOST_LABELS_INSIDE_A_TABLE
            and all(line.right < columns[1].left and not line.text.endswith(".") for line in between)
        )

    def _paragraphs(self, lines: Sequence[Line], region: Sequence[Line]) -> list[Paragraph]:
        found = list(paragraphs(lines, region, self._joiner))
        self._since_table += found
        return found

    def _unit_above(self) -> str:
        """From the sentence that leads in to the table, or the titles over it."""
        for paragraph in reversed(self._since_table[-_PARAGRAPHS_SEARCHED_FOR_A_UNIT:]):
            if unit := unit_note(paragraph.text[-200:]):
                return unit
            if len(paragraph.lines) > 1:
                break
        return ""
