"""OpenDocument workbooks, which store each cell's text as it is shown."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats.html import html_blocks
from realm_cli.documents.formats.html_text import Element
from realm_cli.documents.formats.opendocument import OpenDocument, settings
from realm_cli.documents.formats.workbook import BLANK, Merge, cell_block, hidden_sheet, sheet_sections
from realm_cli.documents.outline import Block, Section
from realm_cli.documents.rows import Row

_MOST_CELLS = 10_000_000  # a few bytes can say that a cell is repeated a million times


def read(path: Path) -> Iterator[Section]:
    document = OpenDocument(path)
    for table in document.body.findall("{*}spreadsheet/{*}table"):
        own = settings(table)
        if document.looks(own.get("style-name")).get("display") == "false":
            yield hidden_sheet(own.get("name", ""))
        else:
            sheet = _Sheet(document, table)
            yield from sheet_sections(own.get("name", ""), sheet.rows, sheet.merges, sheet.notes)


class _Sheet:
    def __init__(self, document: OpenDocument, table: Element) -> None:
        self._document = document
        self.rows: list[Row] = []
        self.merges: list[Merge] = []
        self.notes: dict[tuple[int, int], str] = {}
        number, size = 1, 0
        for row in list(table.iter("{*}table-row")):
            repeats = int(settings(row).get("number-rows-repeated", 1))
            if cells := self._cells(row, number):
                _check_size(size := size + repeats * len(cells))
                self.rows += [Row(number + again, _copies(cells)) for again in range(repeats)]
            number += repeats

    def _cells(self, row: Element, number: int) -> list[Block]:
        cells: list[Block] = []
        column = 0
        for element in row:
            own = settings(element)
            repeats = int(own.get("number-columns-repeated", 1))
            if note := " ".join("".join(line.itertext()) for line in element.iterfind("{*}annotation/{*}p")):
                self.notes[number, column] = note
            etree.strip_elements(element, "{*}annotation", "{*}frame")
            if len(element) and (cell := self._cell(element, own)).text:
                _check_size(column + repeats)
                cells += [BLANK] * (column - len(cells)) + [cell] * repeats
                down, across = (int(own.get(f"number-{kind}-spanned", 1)) - 1 for kind in ("rows", "columns"))
                if down or across:
                    self.merges.append(Merge(number, column, number + down, column + across))
            column += repeats
        return cells

    def _cell(self, element: Element, own: dict[str, str]) -> Block:
        looks = self._document.looks(own.get("style-name"))
        if looks.get("text-line-through-style", "none") != "none" or "covered" in element.tag:
            return BLANK
        if "date-value" in own:
            text = own["date-value"][:19].replace("T", " ").removesuffix(" 00:00:00")
        elif len(element) == 1 and len(element[0]) == 0:  # plain text, as most cells are
            text = element[0].text or ""
        else:
            element.attrib.clear()
            text = " ".join(block.text for block in html_blocks(self._document.as_html(element)))
        return cell_block(text, bold=looks.get("font-weight") == "bold")


def _copies(cells: list[Block]) -> list[Block]:
    """One object in several places would stand for a merged cell."""
    return [Block(cell.text, bold=cell.bold) if cell.text else cell for cell in cells]


def _check_size(cells: int) -> None:
    if cells > _MOST_CELLS:
        raise UnreadableError(f"too large: a sheet has more than {_MOST_CELLS:,} cells")
