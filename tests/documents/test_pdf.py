import pypdfium2
import pytest
from PIL import Image, ImageDraw

from realm_cli.documents.formats import ocr
from realm_cli.documents.read import read_passages
from tests.documents.printed import pdf


@pytest.fixture
def scan(tmp_path):
    picture = Image.new("RGB", (900, 200), "white")
    ImageDraw.Draw(picture).text((40, 70), "Invoice total 4821", fill="black", font_size=48)
    picture.save(tmp_path / "scan.pdf")
    return "scan.pdf"


def test_passages_stay_on_their_page_under_the_bookmarks(read):
    passages = read(
        "a.pdf", pdf(["Cover note", "1 Results", "All good."], [], ["Still good."], bookmark="Results")
    )
    assert [(p.place_at().page, p.place_at().line, p.heading, p.text) for p in passages] == [
        (1, None, "", "Cover note"),
        (1, None, "1 Results", "All good."),
        (3, None, "1 Results", "Still good."),
    ]


def test_words_broken_across_lines_are_mended(read):
    lines = [
        "A well-known firm works with-",
        "out pause and is well-",
        "known for its part SKU-",
        "8847 of old.",
    ]
    (passage,) = read("a.pdf", pdf(lines))
    assert (
        passage.text
        == "A well-known firm works without pause and is well-known for its part SKU-8847 of old."
    )


def test_a_running_header_is_kept_once(read):
    pages = [
        ["Acme Annual Report", *(f"Line {line} of page {page}." for line in range(9))] for page in range(5)
    ]
    assert ["Acme" in passage.text for passage in read("a.pdf", pdf(*pages))] == [
        True,
        False,
        False,
        False,
        False,
    ]


def test_blank_pages_hold_no_text(refusal):
    assert refusal("a.pdf", pdf([])).reason == "holds no text"


def test_a_scan_without_the_engine_says_how_to_get_it(refusal, scan, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    error = refusal(scan)
    assert "OCR" in error.reason and error.reason.endswith("pip install rapidocr") and error.retry


@pytest.mark.ocr
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_a_scan_is_read_whichever_way_up(read, tmp_path, turn):
    picture = Image.new("RGB", (900, 200), "white")
    ImageDraw.Draw(picture).text((40, 30), "Invoice total 4821 is\ndue on Friday", fill="black", font_size=48)
    picture.rotate(turn, expand=True).save(tmp_path / "a.pdf")
    assert [(p.text, p.place_at().page) for p in read("a.pdf")] == [
        ("Invoice total 4821 is due on Friday", 1)
    ]


def test_a_scanned_page_among_typed_ones_is_named_without_the_engine(scan, tmp_path, monkeypatch):
    monkeypatch.setattr(ocr, "is_installed", lambda: False)
    document = pypdfium2.PdfDocument(pdf(["Typed."], ["Typed too."]).encode())
    document.import_pages(pypdfium2.PdfDocument(tmp_path / scan), index=1)
    document.save(tmp_path / "a.pdf")
    unread = []
    passages = read_passages(tmp_path / "a.pdf", len, 254, on_unread=unread.append)
    assert [passage.place_at().page for passage in passages] == [1, 3]
    assert unread == [f"page 2: {ocr.missing_reason()}"]
