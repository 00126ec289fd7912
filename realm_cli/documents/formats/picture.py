"""Pictures of text: scans, photographs of pages and screenshots."""

from collections.abc import Iterator
from pathlib import Path

from PIL import Image, ImageOps, ImageSequence

from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats import ocr
from realm_cli.documents.layout.flow import sections_of
from realm_cli.documents.outline import Section

_FEWEST_PIXELS = 200 * 200  # fewer make an icon or a logo
_FEWEST_LETTERS = 8  # OCR finds a few in any photograph
_WITHOUT_TEXT = "a picture that holds no text"


def read(path: Path) -> Iterator[Section]:
    pages = []
    with _open(path) as picture:
        if picture.width * picture.height < _FEWEST_PIXELS:
            raise UnreadableError(_WITHOUT_TEXT)
        if not ocr.is_installed():
            raise UnreadableError(ocr.missing_reason().replace("a scan", "a picture"), retry=True)
        for frame in ImageSequence.Iterator(picture) if picture.format == "TIFF" else [picture]:
            pages.append(ocr.read_picture(_on_paper(frame)))
            yield Section()  # shows that the reader is making progress
    if sum(len(word.text) for page in pages for word in page.words) < _FEWEST_LETTERS:
        raise UnreadableError(_WITHOUT_TEXT)
    for section in sections_of(pages, {}):
        section.page = section.page if len(pages) > 1 else None
        yield section


def _open(path: Path) -> Image.Image:
    try:
        return Image.open(path)
    except Image.DecompressionBombError as error:
        raise UnreadableError(f"too large: {str(error).partition(',')[0].lower()}") from error


def _on_paper(frame: Image.Image) -> Image.Image:
    """Upright as the camera held it, and white where it is transparent."""
    frame = ImageOps.exif_transpose(frame).convert("RGBA")
    frame.thumbnail((ocr.LONGEST_SIDE, ocr.LONGEST_SIDE))
    return Image.alpha_composite(Image.new("RGBA", frame.size, "white"), frame)
