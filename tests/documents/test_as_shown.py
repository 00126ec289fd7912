"""Small files of invented content, each with something that a careless reader turns into a false fact."""

from pathlib import Path

import pytest

from realm_cli.documents.formats import converted

FILES = Path(__file__).parent / "files"
NEEDS_LIBREOFFICE = pytest.mark.skipif(not converted.libreoffice(), reason="needs LibreOffice")
SHIFT = "Day shift Backup: Team Plum | Night shift Lead: Team Rust | Night shift Backup: Team Teal |"


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("parish-news.pdf", "will stay closed until the oak handrails have been replaced in late September"),
        ("mooring-fees.pdf", "costs $640[2] for boats"),
        ("sup.pdf", "holds 10^6 litres"),
        ("plot-application.pdf", "| Preferred site: | Quarry Lane |"),
        ("form.pdf", "| Amount claimed: | 3,420.00 |"),
        ("hall-handbook.pdf", "below one bar, the person on duty must at once open the red valve"),
        ("club-statement.pdf", "| Date: 20 May | Item: Piano | Paid in: 150.00 |"),
        ("seed-list.pdf", "| Variety: Giant Squash | Days to harvest: 117 | Spacing (cm): 64 |"),
        ("field-report.pdf", "from Grünmühle were"),
        ("delivery-note.pdf", "Two pallets arrived broken"),
        pytest.param(
            "water-notice.pdf", "Thursday from nine until noon while the main", marks=pytest.mark.ocr
        ),
        pytest.param("scan_stamped.pdf", "The monthly rent is 1,875 pounds.", marks=pytest.mark.ocr),
        ("expenses-policy.docx", "3 Meals > 3.2 Evening meals\nDinner away"),
        ("clauses.docx", "2.2 Late fees are 2 percent.\n\n(a) except in August"),
        ("clauses.docx", "3. Termination\n\n3.1 Either party"),
        ("pond-dosing.docx", "is d=0.37×V, where"),
        ("payment-terms.docx", "due after 21 days"),
        ("yeast-starter.docx", "10^7 cells"),
        ("sup_strike.docx", "The fee is £40 a day."),
        ("retreat-booking.docx", "Meal choice: ☐ Fish ☒ Vegan ☐ Poultry"),
        ("checkbox.docx", "☒ Full-time\n\n☐ Part-time"),
        ("simple_field.docx", "Signed on 3 May 2024 by Kestrel Trust."),
        ("features.DOCX", "Notice is 60 days.\n\nCommented sentence.\n\nTextbox code is 4471"),
        ("features.DOCX", "clause 4.2\n\nEquation: E=mc2\n\nVisible.\n\nNon-refundable SKU-8847"),
        ("keyvalue_table.docx", "| Contact | Ines Wren |"),
        ("header.odt", "Odt header HX-77"),
        ("tracked.rtf", "Notice is 60 days. Café.\n\nRtf footnote text."),
        ("sup.html", "10^6 litres. Price was £40. Old Tuesday.\n\nRevenue was $45[2] million."),
        ("sup.html", "a. first\n\ng. seventh\n\nTotal"),
        ("form.html", "Name Ines Formvalue Blue chosen Textarea words"),
        ("page.mht", "The café harbourmaster is Ines."),
        ("reservoir.pptx", "| 2023-05-01 | Depth in metres: 15.9 |"),
        ("reservoir.odp", "| 2023-05-01 | Depth in metres: 15.9 |"),
        ("fete-jobs.pptx", "| Tickets | Library friends |"),
        ("fete-jobs.odp", "Who does what\n| Catering | Bowls club |"),
        ("kiln-trials.pptx", "| x: 1120 | y: 9.25 |"),
        ("roof-budget.xlsx", "| Item: Gutters | Cost: 3900 | Note: Doubled because cast iron is required"),
        ("hotel-quotes.xlsx", "| Hotel: Linden Court | Nightly price: 125.00 € |"),
        ("currency.xlsx", "Amount: ¥1,200 |"),
        ("project-sheet.xlsx", "| Contractor | Lumen Works |"),
        *((f"shift-cover.{suffix}", SHIFT) for suffix in ("xlsx", "xls", "ods")),
        ("office-lists.xlsx", "| Supplier: Fernleaf | Service: Plant care | Contract ends: October |"),
        ("invoice.xlsx", "| Invoice no | INV-77 | Date | 3 May 2024 |"),
        ("invoice.xlsx", "Acme Marine Ltd\n| Total due | 9 |"),
        ("keyvalue.csv", "| Leader | Rafiq Brandvold |"),
        ("noheader_text.csv", "| Bob Stone | Sales | Paris |"),
        ("onecol_comma.csv", "| Name: Smith, John |"),
        ("two_text_tables.csv", "Suppliers\n| Company: Acme | Town: Leeds |"),
        ("one_year_header.csv", "| Department: Legal | Manager: Omar | 2024: 95000 |"),
        ("date_header.csv", "| Name: Omar | 01/03/2024: off |"),
        ("quotation.eml", "bell tower comes to 5,870 pounds"),
        ("committee.mbox", "marquee is booked for the twelfth of July"),
        ("inbox.mbox", "rises to €480 in April"),
        ("applemail_split.eml", "Here is the gate:\n\nThe gate code is 8812"),
        ("badcharset.eml", "Meeting is on Tuesday"),
        ("bom.eml", "Bom mail\nFrom: José"),
        ("latin1_label.eml", "It’s €400"),
        ("quote.msg", "To: Omar Stone; Zoë Diaz\n\nDate: Fri, 01 Mar 2024 10:00:00 +0000"),
        ("quote.msg", "Café quote > prices.csv\n| Item: Rope | Price: 12 |"),
        ("quote.msg", "The gate code is 8812."),
        ("utf8_one_bad_byte.txt", "Zoë met José at the café in Köln. The fee was €40."),
        ("ps_append.log", "otterlog\nsecond line appended by PowerShell"),
        ("colour.log", "INFO pump started\nERROR on valve7"),
    ],
    ids=lambda value: value if len(value) < 25 and "." in value[-5:] else "",
)
def test_a_passage_holds_what_a_person_sees(read, name, shown):
    texts = [passage.titled_text for passage in read(FILES / name)]
    assert any(shown in text for text in texts), texts


def test_a_footer_with_the_page_number_is_kept_once(read):
    assert ["of 6" in passage.text for passage in read(FILES / "boat-care.pdf")] == [True] + [False] * 5


@pytest.mark.parametrize(
    "suffix", ["docx", "odt", "rtf", "pdf", pytest.param("doc", marks=[NEEDS_LIBREOFFICE, pytest.mark.slow])]
)
def test_one_document_reads_alike_in_every_format(read, suffix):
    sections = {
        passage.heading: " ".join(passage.text.split()) for passage in read(FILES / f"terms.{suffix}")
    }
    note = "" if suffix == "pdf" else " [1] Power is extra."  # a page shows it at the bottom
    assert sections["Part A Fees"] == (
        f"A berth costs $45[1] a night, or £40 at the café.{note} "
        "The tank holds 10^6 litres of H2O from the 3rd of May."
    )
    assert sections["Part B Terms"].startswith(
        "4. Payment is by card. 4.1 Invoices are due in 30 days. 4.2 Late fees are 2 percent. "
        "(a) August is free. This applies to all. 5. Notice is 90 days."
    )
    assert "| Boat: Otter | Looked after by: Omar |" in sections["Part B Terms"]
    assert sections[""] == "Form HX-77"


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_one_workbook_reads_alike_in_every_format(read, suffix):
    unread = []
    text = "\n".join(passage.text for passage in read(FILES / f"formats.{suffix}", on_unread=unread.append))
    values = ("2024-03-01", "12.5%", "$1,234.50", "-£900.00", "12 kg", "4,500k", "00501", "INV-0042", "37:30")
    assert [value for value in values if f"Value: {value} |" not in text] == []
    assert "Note: Cellcomment: date moved by Ines" in text
    assert "Hiddensheet" not in text and unread == ["sheet Old: hidden; unhide it to have it read"]


def test_an_old_format_without_libreoffice_names_the_remedy(refusal, monkeypatch):
    monkeypatch.setattr(converted, "libreoffice", lambda: None)
    error = refusal(FILES / "terms.doc")
    assert "needs LibreOffice" in error.reason and "DOCX" in error.reason and error.retry


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.xls", "<html><table><tr><th>Item<th>Price<tr><td>Rope<td>12</table>"),
        ("a.xls", "Item\tPrice\nRope\t12\n"),
        ("a.doc", r"{\rtf1\intbl Item\cell Price\cell\row\intbl Rope\cell 12\cell\row}"),
    ],
)
def test_an_export_under_an_old_extension(read, name, content):
    assert read(name, content)[0].text.endswith("| Item: Rope | Price: 12 |")


def test_comments_in_markdown_are_left_out_and_lines_still_count(read):
    text = "# Fees <!-- old -->\n\n<!-- was 50\n\nask Ines -->\n\nIt is 40.<!-- or 45 --> Use `<!-- x -->`.\n"
    (passage,) = read("a.md", text)
    assert (passage.titled_text, passage.place_at().line) == ("Fees\nIt is 40. Use `<!-- x -->`.", 7)


def test_comments_in_restructuredtext_are_left_out(read):
    assert read("a.rst", ".. was 50\n\n.. note:: It is 40.\n")[0].text == ".. note:: It is 40."


def test_hidden_html_is_left_out_but_a_closed_panel_is_not(read):
    page = "<p style='display: none'>Old<p><input type=checkbox checked> Boat<div role=tabpanel hidden>Fees"
    assert read("a.html", page)[0].text == "☒ Boat\n\nFees"


def test_a_fraction_in_an_equation_keeps_its_parts_apart(read):
    page = "<math><mfrac><mrow><mi>a</mi><mo>+</mo><mn>1</mn></mrow><msup><mn>2</mn><mn>3</mn></msup>"
    assert read("a.html", page)[0].text == "(a+1)/(2^3)"


@pytest.mark.ocr
def test_a_picture_of_text(read, refusal, tmp_path):
    from PIL import Image, ImageDraw

    picture = Image.new("RGBA", (800, 150))
    picture.save(tmp_path / "blank.png")
    ImageDraw.Draw(picture).text((30, 40), "The gate code is 8812", fill="black", font_size=48)
    picture.save(tmp_path / "a.png")
    assert [(passage.text, passage.place_at().page) for passage in read("a.png")] == [
        ("The gate code is 8812", None)
    ]
    assert refusal("blank.png").reason == "a picture that holds no text"
