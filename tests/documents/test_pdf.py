import pytest
from PIL import Image, ImageDraw

from realm_cli.documents.formats import ocr


def pdf(*pages, bookmark=None):
    """A small PDF with the given lines on each page, and perhaps one bookmark to the first."""
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{'/Outlines 3 0 R' if bookmark else ''}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</First 4 0 R/Last 4 0 R>>",
        f"<</Title({bookmark})/Parent 3 0 R/Dest[5 0 R/Fit]>>",
    ]
    for lines in pages:
        stream = "BT/F 12 Tf 14 TL 50 750 Td " + " ".join(f"({line})Tj T*" for line in lines) + " ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"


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


@pytest.mark.skipif(not ocr.is_installed(), reason="needs the ocr extra")
def test_a_scan_is_read_by_the_engine(read, scan):
    assert [(p.text, p.place_at().page) for p in read(scan)] == [("Invoice total 4821", 1)]
