"""From the lines of a printed table to rows that carry their column names and their unit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from realm_cli.documents.headers import has_header, is_bold, is_period
from realm_cli.documents.layout.lines import Line, Phrase, is_tabular
from realm_cli.documents.layout.page import Page
from realm_cli.documents.layout.paragraphs import Joiner
from realm_cli.documents.layout.table_columns import Column, find_columns, overlapped, stacked_names
from realm_cli.documents.layout.table_finding import has_figure
from realm_cli.documents.layout.table_rows import PrintedRow, gather_rows
from realm_cli.documents.outline import Block
from realm_cli.documents.passage import TableHead
from realm_cli.documents.rows import Row, data_row, render_row
from realm_cli.text.table_words import is_column_word, unit_note

_TALLEST_HEADER = 12  # lines


@dataclass
class PrintedTable:
    columns: list[Column]
    rows: list[PrintedRow]
    names: list[str]  # empty if it has no header
    span: str = ""  # what stands over all its figures, such as "Years ended 31 December"
    unit: str = ""
    is_continued: bool = False  # from the table before it

    def blocks(self, joiner: Joiner) -> Iterator[Block]:
        span = self.span.rstrip(",:")
        note = ", ".join(filter(None, (span, self.unit)))
        head = None if self.is_continued else TableHead(note, tuple(self.names))
        used = {index for row in self.rows for index in row.filled}
        if head and any(name and index not in used for index, name in enumerate(self.names)):
            yield replace(render_row(Row.of_values(0, self.names)), locator="")
        groups: list[tuple[float, str]] = []  # the labels that rows are indented under, and where each begins
        rows = [Row(0, printed.blocks(joiner)) for printed in self.rows]
        labels = Counter(row.cells[0].text for row in rows)
        for printed, row in zip(self.rows, rows, strict=True):
            if label := printed.cells[0]:
                groups = [group for group in groups if group[0] < label[0].left - 2]
                if printed.filled == {0}:
                    groups.append((label[0].left, row.cells[0].text.rstrip(":")))
                    yield replace(render_row(row), locator="")
                    continue
                # "Basic" says little without its group; a long label would only grow.
                if groups and (len(row.cells[0].text.split()) <= 2 or labels[row.cells[0].text] > 1):
                    row.cells[0].text = f"{groups[-1][1]}: {row.cells[0].text}"
            block = data_row(row, self.names, head)
            is_shares = "%" in row.cells[0].text or all(
                "%" in cell.text for cell in row.cells[1:] if cell.text
            )
            if remark := span if is_shares else note:
                block.text += f" {remark} |"
            block.locator, head = "", None
            yield block


def read_table(
    lines: Sequence[Line], page: Page, joiner: Joiner, earlier: PrintedTable | None
) -> PrintedTable | None:
    """`earlier` is the table that this one may go on from. None means that the lines are no table."""
    head = _head_over_figures(lines) or _head_of_two_levels(lines)
    body = lines[len(head) :]
    columns = find_columns(head, body)
    if earlier and not head and _fit_into(columns, earlier.columns):
        rows = gather_rows(body, earlier.columns, page)
        first = Row(0, rows[0].blocks(joiner))
        if [cell.text for cell in first.cells] == earlier.names:
            return replace(earlier, rows=rows[1:], is_continued=True)
        if _goes_on(earlier, rows, first):
            return replace(earlier, rows=rows, is_continued=True)
    split = sum(len(line.phrases) > 1 for line in lines)
    across = sum(any(len(overlapped(phrase, columns)) > 1 for phrase in line.phrases) for line in body)
    if len(columns) < 2 or split < 2 or across * 2 >= split:  # gaps in prose seldom line up
        return None
    table = PrintedTable(columns, gather_rows(body, columns, page), [])
    if head:
        _name_columns(table, head, page, joiner)
    elif len(table.rows) > 1 and has_header([Row(0, row.blocks(joiner)) for row in table.rows]):
        table.names = [cell.text for cell in table.rows.pop(0).blocks(joiner)]
    table.is_continued = bool(
        earlier and table.names and (earlier.names, earlier.span) == (table.names, table.span)
    )
    return table


def _goes_on(earlier: PrintedTable, rows: Sequence[PrintedRow], first: Row) -> bool:
    """Whether the rows are like the earlier ones, and the first is no header."""
    had_figures = any(row.figures for row in earlier.rows)
    if any(row.figures for row in rows):
        return bool(rows[0].figures) and (had_figures or not earlier.rows)
    are_names = sum(is_column_word(cell.text) for cell in first.cells) * 2 > len(first.cells)
    return not (had_figures or is_bold(first) or are_names)


def _head_of_two_levels(lines: Sequence[Line]) -> Sequence[Line]:
    """Over rows of words: a few groups, then names that repeat under them or end the bold type."""
    for count in range(2, min(len(lines), 4)):
        last = lines[count - 1]
        names = [phrase.text for phrase in last.phrases]
        ends_bold = lines[0].bold and last.bold and not lines[count].phrases[-1].bold
        do_repeat = any(
            names[-size:] == names[-2 * size : -size] for size in (2, 3, 4) if len(names) >= 2 * size
        )
        if len(lines[0].phrases) < len(names) and (ends_bold or do_repeat):
            return lines[:count]
    return []


def _head_over_figures(lines: Sequence[Line]) -> Sequence[Line]:
    """The lines above the first figures, if they can only be a header."""
    first = next((index for index, line in enumerate(lines) if has_figure(line)), 0)
    body = [line for line in lines[first:] if is_tabular(line)]
    if not first or not body:
        return []
    margin = min(line.left for line in body)
    label_end = (margin + min(line.phrases[1].left for line in body)) / 2
    while first and len(lines[first - 1].phrases) == 1 and lines[first - 1].left < label_end:
        first -= 1  # a label over the rows that follow
    if first and unit_note(lines[first].text) and not has_figure(lines[first]):
        first += 1
    labelled = [line for line in lines[:first] if line.left < label_end and len(line.phrases) > 1]
    plain = [
        line
        for line in labelled
        if not line.phrases[-1].bold and not any(unit_note(phrase.text) for phrase in line.phrases)
    ]
    if plain and plain[0] is not labelled[0]:  # a row of words below a bold header
        return lines[: lines.index(plain[0])] if labelled[0].bold else []
    if first > _TALLEST_HEADER or len(plain) > 1:
        return []
    if plain and (plain[0] is not labelled[-1] or not _is_over_years(plain[0].phrases)):
        return []
    return lines[:first]


def _is_over_years(phrases: Sequence[Phrase]) -> bool:
    return (len(phrases) > 2 and not phrases[0].text.endswith(":")) or (
        is_period(phrases[-1].text) and len(phrases[-1].text) == 4
    )


def _name_columns(table: PrintedTable, head: Sequence[Line], page: Page, joiner: Joiner) -> None:
    named = []
    for line in head:
        units = [phrase for phrase in line.phrases if unit_note(phrase.text) == phrase.text.strip("()")]
        if len(units) == 1:  # several are each their own column's
            table.unit = unit_note(units[0].text)
        if rest := [phrase for phrase in line.phrases if [phrase] != units]:
            named.append(Line(rest))
    corner, *stacks = stacked_names(named, table.columns, page)
    shared = []
    while len(stacks) > 1 and all(len(stack) > 1 and stack[0] == stacks[0][0] for stack in stacks):
        shared.append(stacks[0][0])
        stacks = [stack[1:] for stack in stacks]
    if corner and corner[-1].endswith(","):
        shared, corner = [*shared, *corner], []  # "At 31 December," before "2023" and "2024"
    table.span = " ".join(shared)
    table.names = [joiner.join_all(stack) for stack in (corner, *stacks)]


def _fit_into(columns: Sequence[Column], earlier: Sequence[Column]) -> bool:
    homes = [
        [at for at, home in enumerate(earlier) if left < home.right and right > home.left]
        for left, right in columns
    ]
    return (
        len(columns) > 1
        and all(len(home) == 1 for home in homes)
        and len({home[0] for home in homes}) == len(homes)
    )
