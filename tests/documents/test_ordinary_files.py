"""Real files that other people's programs wrote."""

import json
import re

import pytest

from realm_cli.text.sentences import sentence_spans

SCAN = "MEDRPT-2024-PAT-3847_medical_report_scan.pdf"


def holds(passage, entry):
    if not entry["note"].startswith("ROW"):
        return entry["phrase"] in " ".join(passage.text.split())
    in_order = ".*".join(map(re.escape, re.findall(r"\w+", entry["phrase"])))
    return any(re.search(in_order, passage.text[start:end]) for start, end in sentence_spans(passage.text))


def test_every_phrase_is_in_a_passage_of_its_file(read, ordinary_files):
    entries = json.loads((ordinary_files / "manifest.json").read_text(encoding="utf-8"))
    missing = [
        entry["file"]
        for entry in entries
        if entry["phrase"] and not any(holds(p, entry) for p in read(ordinary_files / "docs" / entry["file"]))
    ]
    assert entries and missing == []


def test_a_text_box_is_read_once(read, ordinary_files):
    text = " ".join(passage.text for passage in read(ordinary_files / "docs/textbox.docx"))
    assert text.count("If a caregiver suspects") == 1


def test_a_locked_pdf_is_named(refusal, ordinary_files):
    assert "password" in refusal(ordinary_files / "docs/libreoffice-writer-password.pdf").reason


@pytest.mark.ocr
def test_the_first_page_of_a_real_scan(read, ordinary_files, tmp_path):
    import pypdfium2

    first_page = pypdfium2.PdfDocument.new()
    first_page.import_pages(pypdfium2.PdfDocument(ordinary_files / "docs" / SCAN), [0])
    first_page.save(tmp_path / "scan.pdf")
    assert any(re.search(r"Heart Rate\W+(\w+: )?78 bpm", passage.text) for passage in read("scan.pdf"))
