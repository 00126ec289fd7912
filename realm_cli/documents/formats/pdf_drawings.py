"""The lines, boxes and pictures that a PDF page draws."""

import ctypes
from collections.abc import Iterable, Iterator
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from realm_cli.documents.layout.page import Rule, Word

Box = tuple[float, float, float, float]  # two opposite corners: x, y, x, y

_THICKEST_LINE = 2.5
_DEEPEST_FORM = 5


def drawn_boxes(page: pdfium.PdfPage) -> dict[int, list[Box]]:
    """The bounds of its paths and of its pictures, by PDFium's type of object."""
    boxes: dict[int, list[Box]] = {raw.FPDF_PAGEOBJ_PATH: [], raw.FPDF_PAGEOBJ_IMAGE: []}
    handle = page.raw
    objects = (raw.FPDFPage_GetObject(handle, index) for index in range(raw.FPDFPage_CountObjects(handle)))
    for kind, box in _bounds(objects, _DEEPEST_FORM):
        boxes[kind].append(box)
    return boxes


def rules_and_walls(boxes: Iterable[Box]) -> tuple[list[Rule], list[Rule]]:
    """The lying and the standing lines. A shaded box gives its top and bottom edges."""
    lying, standing = [], []
    for left, top, right, bottom in boxes:
        if right - left > _THICKEST_LINE:
            heights = (top, bottom) if bottom - top > _THICKEST_LINE else ((top + bottom) / 2,)
            lying += [Rule(round(height), left, right) for height in heights]
        elif bottom - top > _THICKEST_LINE:
            standing.append(Rule(round((left + right) / 2), top, bottom))
    return _joined(lying), _joined(standing)


def without_struck(words: list[Word], boxes: Iterable[Box]) -> list[Word]:
    """A line through the middle of words strikes them out, if it begins and ends with them."""
    by_height: dict[int, list[Word]] = {}
    for word in words:
        by_height.setdefault(round(word.baseline - word.size * 0.3), []).append(word)
    changed: dict[Word, Word] = {}
    for left, top, right, bottom in boxes:
        if bottom - top > _THICKEST_LINE or right - left < _THICKEST_LINE:
            continue
        height = round((top + bottom) / 2)
        near = (word for at in (height - 1, height, height + 1) for word in by_height.get(at, ()))
        crossed = [word for word in near if word.left + 1 < right and word.right - 1 > left]
        if (
            crossed
            and max(min(w.left for w in crossed) - left, right - max(w.right for w in crossed))
            < crossed[0].size
        ):
            changed |= {word: _unstruck(changed.get(word, word), left, right) for word in crossed}
    return [kept for word in words if (kept := changed.get(word, word)).text] if changed else words


def _unstruck(word: Word, left: float, right: float) -> Word:
    """What is left of it. Its letters are taken to be of one width, as figures are."""
    width = (word.right - word.left) / max(len(word.text), 1)
    kept = (
        letter for at, letter in enumerate(word.text) if not left < word.left + (at + 0.5) * width < right
    )
    return word._replace(text="".join(kept))


def _bounds(objects: Iterable[Any], depth: int) -> Iterator[tuple[int, Box]]:
    left, bottom, right, top = (ctypes.c_float() for _ in range(4))
    for drawn in objects:
        kind = raw.FPDFPageObj_GetType(drawn)
        if kind in (raw.FPDF_PAGEOBJ_PATH, raw.FPDF_PAGEOBJ_IMAGE):
            raw.FPDFPageObj_GetBounds(drawn, left, bottom, right, top)
            yield kind, (left.value, bottom.value, right.value, top.value)
        elif kind == raw.FPDF_PAGEOBJ_FORM and depth:
            raw.FPDFPageObj_GetMatrix(drawn, placing := raw.FS_MATRIX())
            matrix = pdfium.PdfMatrix.from_raw(placing)
            inner = (
                raw.FPDFFormObj_GetObject(drawn, at) for at in range(raw.FPDFFormObj_CountObjects(drawn))
            )
            yield from ((kind, matrix.on_rect(*box)) for kind, box in _bounds(inner, depth - 1))


def _joined(rules: list[Rule]) -> list[Rule]:
    """Many programs draw a table's line cell by cell."""
    joined: list[Rule] = []
    for rule in sorted(rules):
        if joined and rule.at == joined[-1].at and rule.start <= joined[-1].end + 1:
            joined[-1] = joined[-1]._replace(end=max(rule.end, joined[-1].end))
        else:
            joined.append(rule)
    return joined
