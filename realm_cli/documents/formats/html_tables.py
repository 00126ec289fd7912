"""HTML tables as rows of cells."""

from collections.abc import Iterator

from realm_cli.documents.formats.html_text import Element, one_line
from realm_cli.documents.outline import Block
from realm_cli.documents.rows import Row
from realm_cli.documents.tables import render_table

_WIDEST_SPAN = 100


def holds_data(table: Element) -> bool:
    """Older pages and emails use tables to lay out prose."""
    if table.get("role") in ("presentation", "none") or not (rows := _row_elements(table)):
        return False
    if any(cell.tag == "th" for cell in rows[0]):
        return True
    is_grid = any(len(_cell_elements(row)) > 1 for row in rows)
    return is_grid and next(table.iterdescendants("table", "h1", "h2", "h3"), None) is None


def table_blocks(table: Element, numbered: bool) -> Iterator[Block]:
    elements = _row_elements(table)
    rows, header_rows = list(_rows(elements, numbered)), _count_header_rows(elements)
    for element in elements:
        for cell in _cell_elements(element):
            cell.clear(keep_tail=True)
    yield one_line(table, numbered)  # what is left: the caption, and text that strayed from the cells
    yield from render_table(rows, header_rows)


def _row_elements(table: Element) -> list[Element]:
    return [row for row in table.iter("tr") if next(row.iterancestors("table")) is table]


def _cell_elements(row: Element) -> list[Element]:
    return [cell for cell in row.iter("td", "th") if next(cell.iterancestors("tr")) is row]


def _count_header_rows(rows: list[Element]) -> int | None:
    for count, row in enumerate(rows):
        tags = {cell.tag for cell in _cell_elements(row) if len(cell) or (cell.text or "").strip()}
        if row.getparent().tag != "thead" and "td" in tags:
            return count or (0 if "th" in tags else None)  # names down the side are no header
    return 1  # every cell is marked as a header


def _rows(elements: list[Element], numbered: bool) -> Iterator[Row]:
    hanging: dict[int, tuple[Block, int]] = {}  # by column: a cell from above, and the last row it spans
    for number, element in enumerate(elements, 1):
        cells = {column: cell for column, (cell, last) in hanging.items() if last >= number}
        column = 0
        for cell_element in _cell_elements(element):
            cell = one_line(cell_element)
            cell.bold = _is_bold(cell_element)
            for _ in range(min(_span(cell_element, "colspan"), _WIDEST_SPAN)):
                while column in cells:
                    column += 1
                cells[column] = cell
                hanging[column] = (cell, number + _span(cell_element, "rowspan") - 1)
        ordered = [cells.get(column) or Block("") for column in range(max(cells, default=-1) + 1)]
        if (anchor := element.get("id")) and (first := next((cell for cell in ordered if cell.text), None)):
            first.anchors.append(anchor)
        yield Row(number, ordered, element.sourceline if numbered else None)


def _is_bold(element: Element) -> bool:
    if element.tag in ("b", "strong", "th") or "bold" in element.get("style", ""):
        return True
    loose = "".join(filter(None, (element.text, *(child.tail for child in element))))
    worded = [child for child in element if "".join(child.itertext()).strip()]
    return not loose.strip() and bool(worded) and all(map(_is_bold, worded))


def _span(cell: Element, attribute: str) -> int:
    value = cell.get(attribute, "").strip()
    return max(int(value), 1) if value.isdecimal() else 1
