"""PDF: the text layer page by page, under the document's bookmarks, and OCR for pages that have none."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from realm_cli.documents.errors import PASSWORD_REASON, UnreadableError
from realm_cli.documents.formats import ocr
from realm_cli.documents.formats.pdf_text import (
    compounds_in,
    paragraphs,
    printed_lines,
    without_running_lines,
)
from realm_cli.documents.outline import Block, Outline, Section

_MOST_TEXT_ON_A_SCAN = 40  # characters: a page number or a scanner's stamp
_LEAST_PAGE_COVERED = 0.3
_NUMBERING = re.compile(r"^(?:\d+|[A-Z]\b)[\d.]*\s")


def read(path: Path) -> Iterator[Section]:
    with closing(_open(path)) as document:
        texts = [_text_layer(document, index) for index in range(len(document))]
        scans = {index for index, text in enumerate(texts) if _is_scan(document, index, text)}
        if scans and not ocr.is_installed():
            if len(scans) * 2 > len(texts):  # fewer are a cover, or plates in a book
                raise UnreadableError(ocr.missing_reason(), retry=True)
            scans.clear()
        compounds = compounds_in(texts)
        bookmarks = _bookmarks(document)
        outline = Outline()
        for index, lines in enumerate(
            without_running_lines([printed_lines(text, compounds) for text in texts])
        ):
            if index in scans:
                with closing(document[index]) as page:
                    lines = printed_lines(ocr.read_page(page), compounds) or lines
            done = len(outline.sections)
            outline.turn_to(page=index + 1)
            _add_page(outline, lines, bookmarks[index])
            yield from outline.sections[done:]


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        return pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(PASSWORD_REASON) from error
        raise UnreadableError("damaged, or not PDF") from error


def _text_layer(document: pdfium.PdfDocument, index: int) -> str:
    with closing(document[index]) as page, closing(page.get_textpage()) as layer:
        return layer.get_text_range()


def _is_scan(document: pdfium.PdfDocument, index: int, text: str) -> bool:
    if len(text.strip()) > _MOST_TEXT_ON_A_SCAN:
        return False
    with closing(document[index]) as page:
        boxes = [picture.get_bounds() for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])]
        covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
        return covered > (_LEAST_PAGE_COVERED * page.get_width() * page.get_height() if text.strip() else 0)


def _bookmarks(document: pdfium.PdfDocument) -> dict[int, list[tuple[int, str]]]:
    """Levels and titles, by the index of their page."""
    found = defaultdict(list)
    for bookmark in document.get_toc():
        if (destination := bookmark.get_dest()) and (index := destination.get_index()) is not None:
            found[index].append((bookmark.level, bookmark.get_title()))
    return found


def _add_page(outline: Outline, lines: list[str], bookmarks: list[tuple[int, str]]) -> None:
    start = 0
    for level, title in bookmarks:
        wanted = _comparable(title)
        printed = next((at for at in range(start, len(lines)) if _comparable(lines[at]) == wanted), None)
        if printed is not None:
            outline.extend(map(Block, paragraphs(lines[start:printed])))
            title, start = lines[printed], printed + 1
        outline.open(level, title)
    outline.extend(map(Block, paragraphs(lines[start:])))


def _comparable(title: str) -> str:
    return re.sub(r"\W", "", _NUMBERING.sub("", title)).casefold()
