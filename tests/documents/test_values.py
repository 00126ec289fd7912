"""Number formats, list labels, headers, and tables put together again."""

from datetime import datetime

import pytest
from openpyxl import Workbook

from realm_cli.documents.formats.slides import Shape, in_reading_order
from realm_cli.documents.number_formats import shown
from realm_cli.documents.numbering import ListCounter, ListLevel
from realm_cli.documents.outline import Block


@pytest.mark.parametrize(
    ("value", "number_format", "expected"),
    [
        (1200, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"_);_(@_)', "$1,200"),
        (-1200, '"$"#,##0;("$"#,##0)', "($1,200)"),
        (-1200.5, "#,##0.00;[Red]#,##0.00", "-1200.50"),
        (-5, "£0", "-£5"),
        (0, '0;-0;"nil"', "nil"),
        (2.675, "0.00", "2.68"),
        (0.5, "#.00", "0.50"),
        (3, "[$CHF-807] 0.0#", "CHF 3.0"),
        (2_500_000, '[>=1000000]0.0,,"M";0', "2.5M"),
        (900, '[>=1000000]0.0,,"M";0', "900"),
        (12_000_000, "0.00E+00", "12000000"),
        (7, 'General" days"', "7 days"),
        (10**20, "0", "100000000000000000000"),
        (datetime(2024, 3, 1, 9, 30), "d/m/yy h:mm", "2024-03-01 09:30:00"),
    ],
)
def test_a_value_as_its_format_shows_it(value, number_format, expected):
    assert shown(value, number_format) == expected


def test_deeper_levels_start_again_under_each_item():
    levels = {0: ListLevel("I", "%1.", 3), 1: ListLevel("a", "%1(%2)")}
    counter = ListCounter()
    assert [counter.label(levels, depth) for depth in (0, 1, 1, 0, 1)] == [
        "III.",
        "III(a)",
        "III(b)",
        "IV.",
        "IV(a)",
    ]


def test_a_slide_of_two_columns_is_read_column_by_column():
    shapes = [
        Shape((left, left + 4), down, [Block(f"{name}{part}") for part in parts])
        for down, parts in (((0, 1), "0"), ((2, 6), "12"))
        for left, name in ((5, "b"), (0, "a"))
    ]
    assert [block.text for block in in_reading_order(shapes)] == ["a0", "a1", "a2", "b0", "b1", "b2"]


@pytest.mark.parametrize(
    ("content", "last"),
    [
        ("Name,Ada\nRole,Chief\nCity,Leeds\n", "| City | Leeds |"),
        ("Rent,2000\nFood,300\n", "| Food | 300 |"),
        ("Team,1,2,3\nReds,4,0,2\n", "| Team: Reds | 1: 4 | 2: 0 | 3: 2 |"),
        ("Part,Count,,Town,Miles\nBolt,7,,York,20\nNut,9,,Hull,35\n", "| Town: Hull | Miles: 35 |"),
        (
            "Name,Pay,,City,Zone\nAda,7,,York,East\nBob,9,,Hull,West\n",
            "| Name: Bob | Pay: 9 | City: Hull | Zone: West |",
        ),
        ("Item,Weight\n,kg\nOar,3\nPin,1\nRope,2\n", "| Item: Rope | Weight kg: 2 |"),
        ("Goods,Stock\nName,Count\nOar,3\nPin,1\nRope,2\n", "| Goods Name: Rope | Stock Count: 2 |"),
        ("Item,Weight\nOar,n/a\nPin,1\nPeg,1\nRope,2\n", "| Item: Rope | Weight: 2 |"),
        ("Apple\nPear\n", "| Pear |"),
        ("Item,Qty,Price\nRope,2,4\n,Total,8\n", "| Total | 8 |"),
    ],
)
def test_which_names_a_row_takes(read, content, last):
    assert read("a.csv", content)[-1].text == last


def test_a_plain_header_under_merged_groups(read, tmp_path):
    workbook = Workbook()
    for row in (["Ward", "Day", None, "Night"], [None, *["Doctor", "Nurse"] * 2], ["Elm", *"ABCD"]):
        workbook.active.append(row)
    for cells in ("A1:A2", "B1:C1", "D1:E1"):
        workbook.active.merge_cells(cells)
    workbook.save(tmp_path / "a.xlsx")
    assert [passage.text for passage in read("a.xlsx")] == [
        "| Ward: Elm | Day Doctor: A | Day Nurse: B | Night Doctor: C | Night Nurse: D |"
    ]


@pytest.mark.parametrize(
    ("name", "content", "text"),
    [
        ("a.html", "30<sup>2</sup> days, 10<sup>2</sup> m<sup>2</sup>", "30[2] days, 10^2 m^2"),
        ("a.log", "\x1b]0;title\x07\x1b[38:5:1mFAIL\x1b(B\x1b[m now", "FAIL now"),
        ("a.json", '{"level": "\\u001b[31mFAIL\\u001b[0m\\u0000"}', "level: FAIL"),
        ("a.eml", "Content-Type: text/plain; charset=utf-8\r\rIt is\0 40.\r", "It is 40."),
    ],
)
def test_marks_and_codes(read, name, content, text):
    assert read(name, content)[0].text == text
