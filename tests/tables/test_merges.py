"""Cells that are merged over several rows. In a table written here, "^" is one with the cell above."""

import zipfile
from itertools import takewhile

import docx
import openpyxl
import pptx
import pytest

from realm_cli.documents.read import read_passages
from realm_cli.store.records import _encode_details, decode_passage
from realm_cli.tables.description import describe
from tests.tables.building import database_from, tables_from

pytestmark = pytest.mark.usefixtures("queries_in_process")

ORDERS = "Year,Client,Item,Qty,Amount|2023,Acme,a,1,100|^,^,b,2,^|^,^,c,3,^|2024,Borel,d,4,40|^,^,e,5,40"
PRICES = "Item,Qty,Unit price|a,1,10|b,1,^|c,2,7"
LONG = "Item,Amount|i0,100|" + "|".join(f"i{at},^" for at in range(1, 20)) + "|z,5"


def cells_of(rows):
    """Each cell's row, column, text and height."""
    for top, row in enumerate(rows):
        for left, text in enumerate(row):
            below = takewhile("^".__eq__, [lower[left] for lower in rows[top + 1 :]])
            yield top, left, text, 1 + len(list(below))


def write_html(path, rows):
    cells = (
        "<tr>" * (left == 0) + ("" if text == "^" else f"<t{'d' if top else 'h'} rowspan={height}>{text}")
        for top, left, text, height in cells_of(rows)
    )
    path.write_text(f"<table>{''.join(cells)}</table>")


def write_xlsx(path, rows):
    book = openpyxl.Workbook()
    for top, left, text, height in cells_of(rows):
        if text != "^":  # the first column stays empty
            book.active.cell(top + 1, left + 2, int(text) if text.isdecimal() else text)
            if height > 1:
                book.active.merge_cells(None, top + 1, left + 2, top + height, left + 2)
    book.save(path)


def write_ods(path, rows):
    lines = [""] * len(rows)
    for top, _, text, height in cells_of(rows):
        cell = f'<t:table-cell t:number-rows-spanned="{height}"><x:p>{text}</x:p></t:table-cell>'
        lines[top] += "<t:covered-table-cell/>" if text == "^" else cell
    names = {"o": "office", "t": "table", "x": "text"}
    spaces = " ".join(f'xmlns:{k}="urn:oasis:names:tc:opendocument:xmlns:{v}:1.0"' for k, v in names.items())
    table = "".join(f"<t:table-row>{line}</t:table-row>" for line in lines)
    body = f'<o:body><o:spreadsheet><t:table t:name="Sheet1">{table}</t:table></o:spreadsheet></o:body>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr("content.xml", f"<o:document-content {spaces}>{body}</o:document-content>")


def fill(table, rows):
    for top, left, text, height in cells_of(rows):
        if text != "^":
            if height > 1:
                table.cell(top, left).merge(table.cell(top + height - 1, left))
            table.cell(top, left).text = text


def write_docx(path, rows):
    document = docx.Document()
    fill(document.add_table(len(rows), len(rows[0])), rows)
    document.save(path)


def write_pptx(path, rows):
    deck = pptx.Presentation()
    shapes = deck.slides.add_slide(deck.slide_layouts[6]).shapes
    fill(shapes.add_table(len(rows), len(rows[0]), 0, 0, 10**6, 10**6).table, rows)
    deck.save(path)


WRITERS = {"html": write_html, "xlsx": write_xlsx, "ods": write_ods, "docx": write_docx, "pptx": write_pptx}


def written(tmp_path, table, suffix="html"):
    path = tmp_path / f"sheet.{suffix}"
    WRITERS[suffix](path, [row.split(",") for row in table.split("|")])
    return path


def answer(path, query):
    computed = database_from(path).query(f"SELECT {query}")
    return "|".join(map(",".join, computed.rows)), " ".join(computed.doubts)


@pytest.mark.parametrize("suffix", WRITERS)
def test_an_amount_counts_once_and_a_label_for_each_row(tmp_path, suffix):
    query = "client, SUM(amount), AVG(amount), COUNT(amount), SUM(qty) FROM sheet GROUP BY client"
    assert answer(written(tmp_path, ORDERS, suffix), query) == ("Acme,100,100,1,6|Borel,80,40,2,9", "")


@pytest.mark.parametrize(
    ("table", "query", "right"),
    [
        (ORDERS, "COUNT(*), COUNT(year), SUM(amount) FROM sheet WHERE year = 2023", "3,3,100"),
        (ORDERS, "amount FROM sheet WHERE item = 'b'", "100"),
        (ORDERS, "SUM(amount * 1.5), SUM(amount + qty) FROM sheet", "270,195"),
        (ORDERS, "SUM(x) FROM (SELECT amount AS x FROM sheet)", "180"),
        (ORDERS, "SUM(CASE WHEN amount > 50 THEN amount ELSE 0 END) FROM sheet", "100"),
        (ORDERS + "|,Total,,15,180", "SUM(amount), COUNT(*) FROM sheet", "180,5"),
        (ORDERS + "|,Total,,15,380", "SUM(amount), COUNT(*) FROM sheet", "380,5"),
        (PRICES, "SUM(qty * unit_price) FROM sheet", "34"),
        (PRICES + "|Total,4,17", "SUM(unit_price) FROM sheet", "17"),
        ("Item,Amount|a,5|^,^|b,7", "COUNT(*), SUM(amount) FROM sheet", "2,12"),
        ("Item,Hours|a,1:30|b,^|c,0:45", "SUM(hours) FROM sheet", "2:15"),
        (LONG, "SUM(amount) FROM sheet", "105"),
        ("Item,Total price|a,5|b,^|c,7", "SUM(total_price) FROM sheet", "12"),
    ],
)
def test_what_is_beyond_doubt(tmp_path, table, query, right):
    assert answer(written(tmp_path, table), query) == (right, "")


@pytest.mark.parametrize(
    ("table", "query", "cause"),
    [
        (ORDERS, "SUM(amount) FROM sheet WHERE item = 'b'", "no share stated"),
        (ORDERS, "SUM(amount) FROM sheet WHERE item != 'b'", "no share stated"),
        (ORDERS, "item, SUM(amount) FROM sheet GROUP BY item", "no share stated"),
        (LONG, "SUM(amount) FROM sheet WHERE item IN ('i17', 'z')", "no share stated"),
        (ORDERS, "COUNT(*) FROM sheet WHERE amount > 50", "may be meant once"),
        (ORDERS, "SUM(amount * qty) FROM sheet", "may be meant once"),
        (ORDERS, "SUM(x) FROM (SELECT amount * 2 AS x FROM sheet)", "may be meant once"),
        (PRICES, "AVG(unit_price) FROM sheet", "may be meant for each"),
    ],
)
def test_what_stays_open_is_named(tmp_path, table, query, cause):
    doubts = answer(written(tmp_path, table), query)[1]
    assert "is merged over several rows" in doubts
    assert cause in doubts


def test_a_model_is_shown_which_cells_are_one(tmp_path):
    (table,) = tables_from(written(tmp_path, PRICES))
    assert "\n1|a|1|10\n2|b|1|(merged with row 1: 10)\n" in describe(table, "", [], len, 1000).text


def test_the_index_keeps_merges(tmp_path):
    (passage,) = read_passages(written(tmp_path, PRICES), lambda text: len(text) // 4, 256)
    assert [row.merged for row in passage.rows] == [(), (2,), ()]
    assert decode_passage(passage.heading, passage.text, _encode_details(passage)) == passage
