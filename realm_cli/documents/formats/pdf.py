"""PDF: each page as it is laid out, under the document's bookmarks."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

import pypdfium2 as pdfium
from pypdfium2 import raw

from realm_cli.documents.errors import PASSWORD_REASON, UnreadableError
from realm_cli.documents.formats import ocr
from realm_cli.documents.formats.pdf_page import read_page, scan_page
from realm_cli.documents.layout.flow import Bookmark, sections_of
from realm_cli.documents.outline import Section

_PAGES_NAMED = 10


def read(path: Path) -> Iterator[Section]:
    pages, unread = [], []
    with closing(_open(path)) as document:
        for index in range(len(document)):
            with closing(document[index]) as source:
                page, is_scan = read_page(source)
                if is_scan and ocr.is_installed():
                    page = scan_page(source, page)
                elif is_scan:
                    unread.append(str(index + 1))
            pages.append(page)
            yield Section()  # shows that the reader is making progress
        bookmarks = _bookmarks(document)
    if unread:
        if not any(page.words for page in pages):
            raise UnreadableError(ocr.missing_reason(), retry=True)
        numbers = ", ".join(unread[:_PAGES_NAMED]) + " and more" * (len(unread) > _PAGES_NAMED)
        yield Section(unread=f"page{'s' * (len(unread) > 1)} {numbers}: {ocr.missing_reason()}")
    yield from sections_of(pages, bookmarks)


def _open(path: Path) -> pdfium.PdfDocument:
    try:
        document = pdfium.PdfDocument(path)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise UnreadableError(PASSWORD_REASON) from error
        raise UnreadableError("damaged, or not PDF") from error
    document.init_forms()
    return document


def _bookmarks(document: pdfium.PdfDocument) -> dict[int, list[Bookmark]]:
    found = defaultdict(list)
    for bookmark in document.get_toc():
        if (destination := bookmark.get_dest()) and (index := destination.get_index()) is not None:
            found[index].append((bookmark.level, bookmark.get_title()))
    return found
