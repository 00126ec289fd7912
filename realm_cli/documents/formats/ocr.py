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
    return "\n".join(_engine()(picture).txts or ())


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(params={"Global.log_level": "error"})
