"""One PDF page as it is shown: its text layer or its scan, its rules and what people have added."""

import re
from contextlib import closing
from functools import partial

import pypdfium2 as pdfium
from pypdfium2 import raw

from realm_cli.documents.formats import ocr
from realm_cli.documents.formats.pdf_annotations import read_annotations
from realm_cli.documents.formats.pdf_drawings import Box, drawn_boxes, rules_and_walls, without_struck
from realm_cli.documents.formats.pdf_words import turned, words_by_angle
from realm_cli.documents.layout.lines import phrases_of
from realm_cli.documents.layout.page import Page, Word

# Shares of the page.
_LEAST_COVERED_BY_A_SCAN = 0.5
_MOST_TEXT_ON_A_SCAN = 0.03  # a signature stamp, a page number or a fax's header

_FEWEST_OUTLINED_LETTERS = 100  # paths, on a page whose text was turned into drawings
_UNMAPPED = re.compile("[\ue000-\uf8ff\ufffd]")  # from a font that does not say which letters it draws
_TYPED_SIZE = 10


def _upright(box: Box, angle: int) -> Box:
    (x1, y1), (x2, y2) = turned(*box[:2], angle), turned(*box[2:], angle)
    return min(x1, x2), min(y1, y2), max(x1, x2), max(y1, y2)


def read_page(source: pdfium.PdfPage) -> tuple[Page, bool]:
    """What its text layer holds, and whether it shows text that only OCR can read."""
    with closing(source.get_textpage()) as layer:
        by_angle = words_by_angle(layer)
    quarters = [angle for angle in by_angle if angle % 90 == 0]
    angle = max(quarters, key=lambda angle: len(by_angle[angle]), default=source.get_rotation())
    upright = partial(_upright, angle=angle)
    left, top, right, bottom = upright(source.get_bbox())
    words = [
        word
        for word in by_angle.pop(angle, [])
        if word.right > left and word.left < right and top < word.baseline < bottom + word.size
    ]
    drawn, added = drawn_boxes(source), read_annotations(source)
    paths = [upright(box) for box in drawn[raw.FPDF_PAGEOBJ_PATH]]
    page = Page(
        top, bottom, without_struck(words, [*paths, *map(upright, added.strokes)]), *rules_and_walls(paths)
    )
    page.words += [_typed_word(text, upright(box), words) for text, box in added.typed if text]
    for others in by_angle.values():
        page.asides.append(" ".join(phrase.text for phrase in phrases_of(others)))
    page.asides += added.notes
    area = (right - left) * (bottom - top)
    pictured = sum((x2 - x1) * (y2 - y1) for x1, y1, x2, y2 in drawn[raw.FPDF_PAGEOBJ_IMAGE])
    if not words:
        return page, pictured > 0 or len(paths) > _FEWEST_OUTLINED_LETTERS
    if sum(bool(_UNMAPPED.search(word.text)) for word in words[:40]) * 2 > max(len(words[:40]), 10):
        return Page(top, bottom), True
    is_pictured = pictured > area * _LEAST_COVERED_BY_A_SCAN
    return page, is_pictured and sum(
        (word.right - word.left) * word.size for word in words
    ) < area * _MOST_TEXT_ON_A_SCAN


def scan_page(source: pdfium.PdfPage, layer: Page) -> Page:
    """By OCR. A line of the text layer stays if OCR has not found the same."""
    page = ocr.read_picture(source.render(scale=ocr.LONGEST_SIDE / max(source.get_size())).to_pil())
    found = "".join("".join(word.text for word in page.words).split())
    missed = [phrase.text for phrase in phrases_of(layer.words) if "".join(phrase.text.split()) not in found]
    if sum(map(len, missed)) == 0 or page.words:
        page.asides = missed + layer.asides
        return page
    return layer


def _typed_word(text: str, box: Box, printed: list[Word]) -> Word:
    """On the line of the label beside it, if there is one."""
    left, top, right, bottom = box
    beside = (
        word for word in printed if top < word.baseline - word.size / 3 < min(bottom, top + 3 * _TYPED_SIZE)
    )
    label = min(beside, key=lambda word: max(left - word.right, word.left - right), default=None)
    baseline, size = (label.baseline, label.size) if label else (min(bottom, top + _TYPED_SIZE), _TYPED_SIZE)
    return Word(text, left, min(right, left + len(text) * size * 0.5), baseline, size)
