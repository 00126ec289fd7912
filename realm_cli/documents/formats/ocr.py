"""Read a scanned page with RapidOCR, which the `ocr` extra installs together with its models."""

import sys
from functools import cache
from importlib.util import find_spec
from typing import Any

import pypdfium2 as pdfium

_LONGEST_SIDE = 2000  # pixels: about 170 dpi on A4, and the most that the engine keeps


def is_installed() -> bool:
    return find_spec("rapidocr") is not None


def missing_reason() -> str:
    python = f'"{sys.executable}"' if " " in sys.executable else sys.executable
    return f"a scan, which needs OCR; install the ocr extra with: {python} -m pip install rapidocr"


def read_page(page: pdfium.PdfPage) -> str:
    picture = page.render(scale=_LONGEST_SIDE / max(page.get_size())).to_numpy()
    found = _engine()(picture)
    lines: list[list[tuple[float, str]]] = []
    line_bottom = 0.0
    # The engine gives the pieces of a line, such as a table's cells, one by one from the top.
    for corners, text in zip(found.boxes, found.txts, strict=True) if found.txts else ():
        if not lines or corners[:, 1].mean() > line_bottom:
            lines.append([])
            line_bottom = corners[:, 1].max()
        lines[-1].append((corners[:, 0].min(), text))
    return "\n".join(" ".join(text for _, text in sorted(line)) for line in lines)


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})
