"""Tables come back whole from their passages, so that they can be computed over."""

import json
import random
from pathlib import Path

import pytest
from openpyxl import Workbook

from realm_cli.documents.tables import tables_in

FILES = Path(__file__).parent / "files"
HTML = "<table><tr><th>Boat<th>Day<th>Week\n<tr><td>Canoe<td>12<td>60<tr><td>Punt<td><td>90</table>"


def contents(passages):
    return {table.title: [table.columns, *table.rows] for table in tables_in(passages)}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", "Boat,Day,Week\nCanoe,12,60\nPunt,,90\n"),
        (
            "a.md",
            "| Boat | **Day** | Week |\n|---|---|---|\n| [Canoe](c.md) | ~~15~~ 12 | 60 |\nPunt || `90`\n",
        ),
        ("a.md", f"Fees.\n\n{HTML}\n"),
        ("a.html", HTML),
        ("a.json", '[["Boat", "Day", "Week"], ["Canoe", 12, 60], ["Punt", "", 90]]'),
        ("a.jsonl", '{"Boat": "Canoe", "Day": 12, "Week": 60}\n{"Week": 90, "Boat": "Punt"}'),
    ],
)
def test_one_table_in_every_text_format(read, name, content):
    assert contents(read(name, content, max_tokens=20)) == {
        "": [["Boat", "Day", "Week"], ["Canoe", "12", "60"], ["Punt", "", "90"]]
    }


@pytest.mark.parametrize("suffix", ["docx", "odt", "rtf", "pdf"])
def test_one_table_in_every_typeset_format(read, suffix):
    (table,) = tables_in(read(FILES / f"terms.{suffix}"))
    assert (table.title, table.columns) == ("Part B Terms", ["Boat", "Moored at", "Looked after by"])
    assert ["Otter", "", "Omar"] in table.rows


def test_a_rounded_figure_keeps_its_digits(read, tmp_path):
    workbook = Workbook()
    workbook.active.append(["Item", "Price"])
    workbook.active.append(["Rope", 4.126])
    workbook.active["B2"].number_format = "£0.00"
    workbook.save(tmp_path / "a.xlsx")
    passages = read("a.xlsx")
    assert (passages[0].text, tables_in(passages)[0].rows) == (
        "| Item: Rope | Price: £4.13 |",
        [["Rope", "£4.126"]],
    )


def test_objects_with_the_same_keys_are_a_table(read):
    data = {"years": {"2023": {"sales": 5, "tags": ["a", "b"]}, "2024": {"sales": None, "tags": []}}}
    assert contents(read("a.json", json.dumps(data))) == {
        "years": [["key", "sales", "tags"], ["2023", "5", "a, b"], ["2024", "", ""]]
    }


@pytest.mark.parametrize("seed", range(5))
def test_no_json_record_is_lost_whatever_its_size(read, seed):
    chance = random.Random(seed)
    orders = [
        {
            "id": number,
            "note": "word " * chance.choice([0, 1, 200]),
            "items": [{"qty": chance.randrange(9)} for _ in range(chance.choice([0, 2, 60]))],
        }
        for number in range(12)
    ]
    assert contents(read("a.json", json.dumps({"orders": orders}), max_tokens=30)) == {
        "orders": [["id", "note"], *([str(order["id"]), order["note"].strip()] for order in orders)],
        "orders.items": [
            ["parent.id", "qty"],
            *([str(order["id"]), str(item["qty"])] for order in orders for item in order["items"]),
        ],
    }
