"""CSV, TSV, XLSX and JSON."""

import json
from datetime import date

import pytest
from openpyxl import Workbook

CLEAN = "Name,City,Pay\nAda,London,12\nBob,Paris,9\n"
ROWS = ["| Name: Ada | City: London | Pay: 12 |", "| Name: Bob | City: Paris | Pay: 9 |"]


def texts(passages):
    return [passage.text for passage in passages]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        *(CLEAN.replace(",", separator) for separator in (";", "\t", "|", ", ")),
        "sep=;\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.replace("\n", "\r").encode("utf-8-sig"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace("\n", ",,\n"),
        "Staff, all offices\n\n" + CLEAN.replace(",", ";"),
        "Staff,,\nExported,2024-05-03,\n" + CLEAN,
    ],
)
def test_csv_as_people_save_it(read, content):
    assert texts(read("a.CSV", content)) == ROWS


def test_a_row_is_numbered_as_a_spreadsheet_shows_it(read):
    passages = read(
        "a.csv", 'Id,Note\n1,"two\nlines, quoted"\n' + "".join(f"{n},n{n}\n" for n in range(3, 501))
    )
    assert passages[0].text == "| Id: 1 | Note: two lines, quoted |"
    place = next(passage for passage in passages if "n400 " in passage.text).place_at()
    assert (place.locator, place.line) == ("row 400", 401)


def test_a_stray_quote_costs_no_other_row(read):
    assert texts(read("a.csv", CLEAN.replace("London", '"London')))[1] == ROWS[1]


def test_decimal_commas_are_not_separators(read):
    assert (
        texts(read("a.csv", "Item;Net;Tax\nTea;1,5;0,3\nPie;2,5;0,5\n"))[0]
        == "| Item: Tea | Net: 1,5 | Tax: 0,3 |"
    )


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("Ada,12\nBob,9\n", ["| Ada | 12 |", "| Bob | 9 |"]),
        (",Role\nAda,Chief\n", ["| Ada | Role: Chief |"]),
        ("Area,2023,2024\nNorth,1,2\n", ["| Area: North | 2023: 1 | 2024: 2 |"]),
        ("Name,Role\n", ["| Name | Role |"]),
        (
            "Name,Pay\nAda,1\n\nBob,none\nCy,2\n",
            ["| Name: Ada | Pay: 1 |", "| Name: Bob | Pay: none |", "| Name: Cy | Pay: 2 |"],
        ),
        (
            ",2023,,2024,\nArea,In,Out,In,Out\nN,1,2,3,4\n",
            ["| Area: N | 2023 In: 1 | 2023 Out: 2 | 2024 In: 3 | 2024 Out: 4 |"],
        ),
        (
            ",,2023,,2024\nArea,In,Out,In,Out\nN,1,2,3,4\n",
            ["| Area: N | 2023 In: 1 | 2023 Out: 2 | 2024 In: 3 | 2024 Out: 4 |"],
        ),
        (
            "Ward,Floor,Day,,Night,\n,,Lead,Aide,Lead,Aide\nElm,Top,A,B,C,D\n",
            ["| Ward: Elm | Floor: Top | Day Lead: A | Day Aide: B | Night Lead: C | Night Aide: D |"],
        ),
    ],
)
def test_which_row_is_the_header(read, content, expected):
    assert texts(read("a.csv", content)) == expected


def test_a_second_table_has_its_own_title_and_header(read):
    passages = read("a.csv", "Report\n\nStaff\nName,Pay\nAda,12\n\nStock\nPart,Count\nBolt,7\n")
    assert [passage.titled_text for passage in passages] == [
        "Report > Staff\n| Name: Ada | Pay: 12 |",
        "Report > Stock\n| Part: Bolt | Count: 7 |",
    ]


def test_a_row_too_wide_is_cut_between_cells_and_keeps_its_key(read):
    header, values = (",".join(f"{letter}{number}" for number in range(30)) for letter in "cv")
    _, *later = read("a.csv", f"{header}\n{values}\n", max_tokens=30)
    assert {(p.heading, p.place_at().locator, p.text[:3]) for p in later} == {("c0: v0", "row 2", "| c")}


def test_xlsx_values_merges_and_places(read, tmp_path):
    workbook = Workbook()
    sheet = workbook.create_sheet("Q3")
    for row in (
        ["Sales"],
        [],
        ["Area", "Day", "Share", "Zip"],
        ["North", date(2024, 3, 1), 0.07, 501],
        [None, None, 0.1 + 0.2],
    ):
        sheet.append(row)
    sheet["C4"].number_format, sheet["D4"].number_format = "0%", "00000"
    sheet.merge_cells("A4:A5")
    workbook.save(tmp_path / "a.xlsx")
    assert [(p.heading, p.place_at().locator, p.text) for p in read("a.xlsx")] == [
        ("Q3 > Sales", "sheet Q3, row 4", "| Area: North | Day: 2024-03-01 | Share: 7% | Zip: 00501 |"),
        ("Q3 > Sales", "sheet Q3, row 5", "| Area: North | Share: 0.3 |"),
    ]


def test_json_records_are_rows_at_their_lines(read):
    data = {
        "shop": {"name": "Café", "tags": ["a", "b"]},
        "items": [{"id": 1}, {"id": 2, "size": {"cm": 1.5}}],
        "open": True,
    }
    text = json.dumps(data, indent=1)
    passages = read("a.json", text)
    assert [(p.heading, p.place_at().locator, p.text) for p in passages] == [
        ("", "", "shop.name: Café\n\nshop.tags: a, b"),
        ("items", "items[0]", "| id: 1 |"),
        ("items", "items[1]", "| id: 2 | size.cm: 1.5 |"),
        ("", "", "open: true"),
    ]
    assert text.split("\n")[passages[2].place_at().line - 1].strip() == '"id": 2,'


def test_json_lines_with_half_a_surrogate_pair(read):
    passages = read("a.jsonl", '{"a": "x"}\n\n{"a": "y\\ud83d"}\n')
    assert [(p.text, p.place_at().line) for p in passages] == [("| a: x |", 1), ("| a: y\ufffd |", 3)]


def test_json_with_comments_is_read_as_text(read):
    assert texts(read("a.json", '// note\n{"a": 1,}')) == ['// note\n{"a": 1,}']
