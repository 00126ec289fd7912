"""DOCX, PPTX, ODT, RTF, EPUB, EML and notebooks."""

import io
import json
from email.message import EmailMessage
from zipfile import ZipFile

import docx
import pptx


def zipped(members):
    with ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def outline(passages):
    return [(passage.heading, passage.text) for passage in passages]


def fill(table, rows):
    for y, row in enumerate(rows):
        for x, value in enumerate(row):
            table.cell(y, x).text = value


def test_docx(read, tmp_path):
    document = docx.Document()
    document.add_heading("Handbook", 0)
    document.add_heading("Staff", 1)
    document.add_paragraph("We are two.")
    fill(document.add_table(2, 2), [["Name", "Role"], ["Ada", "Chief"]])
    document.sections[0].header.paragraphs[0].text = "Policy HR-7"
    document.save(tmp_path / "a.docx")
    passages = read("a.docx")
    assert outline(passages) == [
        ("Handbook > Staff", "We are two.\n\n| Name | Role |\n| Name: Ada | Role: Chief |"),
        ("", "Policy HR-7"),
    ]
    place = passages[0].place_at(passages[0].text.index("Ada"))
    assert (place.line, place.locator) == (None, "Handbook > Staff, row 2")


def test_pptx(read, tmp_path):
    deck = pptx.Presentation()
    first, second = (deck.slides.add_slide(deck.slide_layouts[5]) for _ in range(2))
    first.shapes.title.text, second.shapes.title.text = "Welcome", "Plan"
    second.shapes.add_group_shape().shapes.add_textbox(0, 0, 9, 9).text = "Grouped"
    fill(second.shapes.add_table(2, 2, 0, 0, 9, 9).table, [["Step", "Days"], ["Build", "4"]])
    second.notes_slide.notes_text_frame.text = "Speak up"
    deck.save(tmp_path / "a.pptx")
    passages = read("a.pptx")
    assert outline(passages) == [
        ("Welcome", "Welcome"),
        ("Plan", "Grouped\n\n| Step | Days |\n| Step: Build | Days: 4 |\n\nSpeak up"),
    ]
    locators = [place.locator for passage in passages for _, place in passage.places]
    assert locators == ["slide 1", "slide 2", "slide 2, row 1", "slide 2, row 2", "slide 2, notes"]


def test_odt(read, refusal):
    content = """<document xmlns="urn:office" xmlns:t="urn:text"><body><text>
    <t:h t:outline-level="1">Plan</t:h>
    <t:p>One<t:note><t:note-citation>1</t:note-citation><t:note-body><t:p>Aside.</t:p></t:note-body></t:note
    ><t:s/>two.<annotation><t:p>Remark</t:p></annotation></t:p></text></body></document>"""
    members = {"META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    assert outline(read("a.odt", zipped(members))) == [("Plan", "One[1] two.\n\n[1] Aside.")]
    locked = members | {"META-INF/manifest.xml": "<manifest><encryption-data/></manifest>"}
    assert "password" in refusal("a.odt", zipped(locked)).reason


def test_rtf(read):
    markup = (
        r"{\rtf1\ansi{\pard\outlinelevel0 Caf\'e9\par}\pard In C:\\cell now.\par"
        r"\trowd\pard\intbl Item\cell Note\cell\row\pard\intbl Tea\cell hot\par sweet\cell\row\pard End.\par}"
    )
    expected = "In C:\\cell now.\n\n| Item | Note |\n| Item: Tea | Note: hot sweet |\n\nEnd."
    assert outline(read("a.rtf", markup)) == [("Café", expected)]


def test_epub_follows_its_spine(read, refusal):
    members = {
        "META-INF/container.xml": '<container><rootfile full-path="b/p.opf"/></container>',
        "b/p.opf": '<package><metadata><title>Tales</title></metadata><item id="a" href="a%201.xhtml" '
        'media-type="application/xhtml+xml"/><item id="z" href="z.xhtml" media-type="application/xhtml+xml"/>'
        '<itemref idref="z"/><itemref idref="a"/></package>',
        "b/a 1.xhtml": "<html><head><title/></head><body><h1>Dusk</h1><p>Last.</p></body></html>",
        "b/z.xhtml": "<h1>Dawn</h1><p>First.</p>",
    }
    assert outline(read("a.epub", zipped(members))) == [("Tales > Dawn", "First."), ("Tales > Dusk", "Last.")]
    lock = {"META-INF/encryption.xml": '<encryption><CipherReference URI="b/z.xhtml"/></encryption>'}
    assert "DRM" in refusal("a.epub", zipped(members | lock)).reason


def test_eml_gives_one_alternative_and_names_attachments(read):
    message = EmailMessage()
    message["Subject"], message["From"] = "Fête", "ada@example.com"
    message.set_content("Come at noon.")
    message.add_alternative("<p>Come at <b>noon</b>.</p>", subtype="html")
    message.add_attachment(b"\0" * 999, maintype="image", subtype="png", filename="map.png")
    expected = "From: ada@example.com\n\nAttachments: map.png\n\nCome at noon."
    assert outline(read("a.eml", message.as_bytes())) == [("Fête", expected)]


def test_plain_eml_in_its_declared_encoding(read):
    message = b"Subject: Hi\nContent-Type: text/plain; charset=iso-8859-1\n\nTr\xe8s bien.\n"
    assert outline(read("a.eml", message)) == [("Hi", "Très bien.")]


def test_notebook(read):
    outputs = [
        {"text": ["1%\r", "\x1b[1mdone\x1b[0m\n"]},
        {"data": {"image/png": "AAAA", "text/plain": ["<Figure size 6x4>"]}},
    ]
    cells = [
        {"cell_type": "markdown", "source": ["# Study\n", "Why.\n"]},
        {"cell_type": "code", "source": "# not a heading\nrun()", "outputs": outputs},
    ]
    passages = read("a.ipynb", json.dumps({"cells": cells}))
    assert outline(passages) == [("Study", "Why."), ("Study", "# not a heading\nrun()\n\ndone")]
    assert [(p.place_at().line, p.place_at().locator) for p in passages] == [
        (None, "cell 1"),
        (None, "cell 2"),
    ]
