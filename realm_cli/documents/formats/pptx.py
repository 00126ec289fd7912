"""PowerPoint: each slide under its title, with its tables, charts and speaker's notes."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from pptx import Presentation
from pptx.oxml import parse_xml
from pptx.shapes.group import GroupShape

from realm_cli.documents.formats.archive import check_archive
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.documents.rows import Row
from realm_cli.documents.tables import render_table

_DIAGRAM_DATA = "/diagramData"


def read(path: Path) -> list[Section]:
    check_archive(path)
    outline = Outline()
    for number, slide in enumerate(Presentation(str(path)).slides, 1):
        title = slide.shapes.title
        outline.resume(())
        outline.turn_to(locator=f"slide {number}")
        outline.open(1, title.text_frame.text if title is not None else "")
        outline.extend(_shape_blocks(shape for shape in slide.shapes if shape != title))
        outline.extend(_diagram_blocks(slide))
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame):
            outline.extend(Block(block.text, locator="notes") for block in _paragraphs(notes))
    return outline.sections


def _shape_blocks(shapes: Iterable[Any]) -> Iterator[Block]:
    for shape in shapes:
        if isinstance(shape, GroupShape):
            yield from _shape_blocks(shape.shapes)
        elif shape.has_text_frame:
            yield from _paragraphs(shape.text_frame)
        elif getattr(shape, "has_table", False):
            yield from render_table(list(_table_rows(shape.table)))
        elif getattr(shape, "has_chart", False):
            yield from _chart_blocks(shape.chart)


def _paragraphs(frame: Any) -> Iterator[Block]:
    return (Block(" ".join(paragraph.text.split())) for paragraph in frame.paragraphs)


def _table_rows(table: Any) -> Iterator[Row]:
    merged: dict[tuple[int, int], Block] = {}
    for top, cells in enumerate(row.cells for row in table.rows):
        row = Row.of_values(top + 1, [cell.text for cell in cells])
        for left, cell in enumerate(cells):
            if cell.is_merge_origin:
                rows, columns = range(top, top + cell.span_height), range(left, left + cell.span_width)
                merged |= {(y, x): row.cells[left] for y in rows for x in columns}
            row.cells[left] = merged.get((top, left), row.cells[left])
        yield row


def _chart_blocks(chart: Any) -> Iterator[Block]:
    """From the chart's XML, because python-pptx raises on the kinds of chart that it cannot draw."""
    yield Block(" ".join(text.text or "" for text in chart.element.iterfind("{*}chart/{*}title//{*}t")))
    series = list(chart.element.iter("{*}ser"))
    columns = [_points(series[0], "cat"), *(_points(one, "val") for one in series)] if series else []
    header = Row.of_values(1, ["", *(one.findtext("{*}tx//{*}v", "") for one in series)])
    indexes = sorted({index for column in columns for index in column})
    rows = [Row.of_values(index + 2, [column.get(index, "") for column in columns]) for index in indexes]
    for block in render_table([header, *rows], header_rows=1):
        block.locator = "chart"
        yield block


def _points(series: Any, axis: str) -> dict[int, str]:
    return {
        int(point.get("idx")): point.findtext("{*}v", "")
        for point in series.iterfind(f"{{*}}{axis}//{{*}}pt")
    }


def _diagram_blocks(slide: Any) -> Iterator[Block]:
    """SmartArt keeps its words in a part of its own."""
    for relation in slide.part.rels.values():
        if relation.reltype.endswith(_DIAGRAM_DATA):
            for paragraph in parse_xml(relation.target_part.blob).iter("{*}p"):
                yield Block("".join(text.text or "" for text in paragraph.iter("{*}t")))
