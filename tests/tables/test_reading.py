"""Tables as people lay them out. A row is written as its cells, and rows are parted by "|"."""

import random
from datetime import timedelta
from pathlib import Path

import openpyxl
import pytest
from openpyxl.styles import Alignment

from realm_cli.tables.querying import Database
from realm_cli.tables.reading import read_data
from tests.tables.building import database_from, tables_from

pytestmark = pytest.mark.usefixtures("queries_in_process")

FILES = Path(__file__).parent / "files"


def read(text):
    rows = [row.split(",") for row in text.split("|")]
    return read_data([f"c{at}" for at in range(len(rows[0]))], rows, [], "")


def answer(tmp_path, text, query):
    computed = database_from(tmp_path / "sheet.csv", text.replace("|", "\n")).query(f"SELECT {query}")
    return "|".join(map(",".join, computed.rows)), " ".join(computed.doubts)


@pytest.mark.parametrize(
    ("name", "query", "right"),
    [
        ("costs.xlsx", "SUM(amount) FROM costs", "2610"),
        ("costs.xlsx", "SUM(amount) FROM costs WHERE group_name = 'Marketing'", "760"),
        ("spending.xlsx", 'SUM("Sum of Amount") FROM spending', "1197"),
        ("spending.xlsx", "COUNT(*) FROM spending WHERE group_name = 'Travel'", "2"),
        ("refit.xlsx", "SUM(cost) FROM refit WHERE department = 'Kitchen'", "1300"),
        ("current account.csv", "SUM(amount) FROM current_account", "719.5"),
        ("timesheet.xlsx", "SUM(hours) FROM timesheet", "76:30"),
        ("timesheet.xlsx", "SUM(hours * 20) FROM timesheet WHERE hours > 30", "750"),
        ("customers.csv", "SUM(spend) FROM customers WHERE zip LIKE '021%'", "75"),
        ("customers.csv", "MIN(zip) FROM customers", "02116"),
        ("giro.csv", "SUM(amount) FROM giro WHERE date BETWEEN '2024-03-01' AND '2024-03-31'", "240"),
    ],
)
def test_a_table_is_read_as_its_author_meant(name, query, right):
    computed = database_from(FILES / name).query(f"SELECT {query}")
    assert (computed.rows, computed.doubts) == ([[right]], [])


@pytest.mark.parametrize(
    ("rows", "left_out"),
    [
        ("a,1|b,2|Total,3", {2}),
        ("a,5|Total,5", {1}),
        ("Total,3|a,1|b,2", {0}),
        ("a,1|b,2|Subtotal,3|c,4|d,5|Subtotal,9|Grand total,12", {2, 5, 6}),
        ("a,7|X total,7|b,2|c,4|Y total,6|Total,13", {1, 4, 5}),
        ("x,50|a,1|b,2|Total A,3|c,9|Total,62", {3, 5}),
        ("Total,12|Total A,3|a,1|b,2|Total B,9|c,4|d,5", {0, 1, 4}),
        ("a,1|b,3|Summe,4|Average,2", {2, 3}),
        ("a,33|b,33|c,33|Total,100", {3}),
        ("a,10|b,20|Carried forward,30|Brought forward,30|c,5|Total,35", {2, 3, 5}),
        ("a,70|b,20|Total income,90|c,5|d,25|Total costs,30|Profit,60", {2, 5, 6}),
        ("a,1,5|b,2,6|c,4,7|World,7,18", {3}),
        ("a,1|b,2|c,4|,7", {3}),
        ("a,1|b,2|,3|c,4|d,6|,10|,13", {2, 5, 6}),
        ("X,,30|,a,10|,b,20|Y,,5|,c,5", {0, 3}),
        ("X,a,10|X,b,20|X,,30|Y,c,5|Y,d,1|Y,,6", {2, 5}),
        ("X,|a,1|b,2|Y,|c,4", {0, 3}),
        ("X,97|a,84|b,13|Y,52|c,52|Z,175|d,130|e,45", {0, 3, 5}),
        ("a,84|b,13|X,97|d,130|e,45|Z,175", {2, 5}),
        ("P,149|X,97|a,84|b,13|Y,52|c,52|Q,175|Z,175|d,130|e,45", {0, 1, 4, 6, 7}),
        ("X,3|a,1|b,2|Y,4|c,4|Grand Total,7", {0, 3, 5}),
        ("x,11|X,97|a,84|b,13|Grand Total,108", {1, 4}),
        ("X,97|a,84|b,13|Z,175|d,130|e,45|Total,544", {6}),
        ("Up,96|Jaws,24|Total Recall,213|Heat,17|Cars,5|Ran,2|Total,357", {6}),
        ("a,1|b,2|c,3|d,6", set()),
        ("a,5|b,5|c,7|d,7", set()),
        ("a,4|b,|c,7|d,|e,1", set()),
        ("Shell,380|Total,380|BP,240|Eni,90|OMV,40", set()),
        ("Heat,170|Total Recall,113|Up,96|Mean Girls,97|Jaws,124", set()),
    ],
)
def test_rows_that_sum_up_others(rows, left_out):
    data = read(rows)
    assert (set(range(rows.count("|") + 1)) - set(data.rows), data.doubts) == (left_out, [])


@pytest.mark.parametrize(
    ("table", "query", "right"),
    [
        (
            "Day,Item,Cost|2024-03-01,a,1|,b,2|2024-04-02,c,4|,d,8",
            "SUM(cost) FROM sheet WHERE day < '2024-04'",
            "3",
        ),
        ("Year,Item,Cost|2023,a,1|,b,2|2024,c,4|,d,8", "SUM(cost) FROM sheet WHERE year = 2024", "12"),
        (
            "Site,Team,Name,Pay|N,x,a,1|,,b,2|,y,c,4|S,x,d,8|,,e,16",
            "SUM(pay) FROM sheet WHERE team = 'x'",
            "27",
        ),
        ("Item,Room,Cost|a,Bar,1|b,ditto,2|c,Hall,4", "SUM(cost) FROM sheet WHERE room = 'Bar'", "3"),
        ("Room,Item,Cost|Bar,a,1|Bar,b,2|,c,4|Hall,d,8", "SUM(cost) FROM sheet WHERE room = 'Bar'", "3"),
        (
            "Room,Item,Cost|Bar,,3|,a,1|,b,2|Hall,,9|,c,4|,d,5",
            "SUM(cost) FROM sheet WHERE room = 'Hall'",
            "9",
        ),
        (
            "Item,Qty,Cost|Bar,,|a,1,5|b,1,2||Hall,,|c,1,4",
            "SUM(cost) FROM sheet WHERE group_name = 'Bar'",
            "7",
        ),
        (
            "Item,Cost|Bar,|a,5|b,2||Hall,|c,4",
            "COUNT(*), SUM(cost) FROM sheet WHERE group_name = 'Hall'",
            "1,4",
        ),
        (
            "Room,Item,Cost|Hall,a,1|,b,2|,Subtotal,3|Bar,c,4|,d,5|,Subtotal,9|,Tax,2|,Total,14",
            "SUM(cost) FROM sheet WHERE room = 'Bar'",
            "9",
        ),
        (
            "Item,Cost|Costs,|a,1|Staff,|b,2|c,4|Total Staff,6|Total Costs,7|Other,|d,8",
            "SUM(cost) FROM sheet WHERE group_name = 'Costs'",
            "7",
        ),
        ("Item,Amount|a,9.00 DR|b,2.00 CR|c,pending", "SUM(amount) FROM sheet WHERE item < 'c'", "-7"),
        ("Name,Hours|a,1h 30m|b,45m|c,off", "SUM(hours) FROM sheet WHERE name < 'c'", "2.25"),
        ("Item;Cost|a;950|b;1.200|Summe;2.150", "SUM(cost) FROM sheet", "2150"),
        ("Name,Hours|a,7:30|b,8|c,0:45|Total,16:15", "SUM(hours), MAX(hours) FROM sheet", "16:15,8"),
        ("Name,Start,End|a,9:00,17:30|b,10:15,12:00", 'SUM("End" - start) FROM sheet', "10.25"),
        ("Name,Time|a,59:30|b,1:02:10", "name, SUM(time) FROM sheet WHERE time < '1:00:00'", "a,59:30"),
        ("Name,Time|a,1:58.88|b,59.10|c,2:00.02", "SUM(time), MIN(time) FROM sheet", "4:58,59.10"),
        ("Date,Cost|27022024,1|5032024,2", "cost FROM sheet WHERE date = '2024-03-05'", "2"),
        ("Date,Cost|45349,1|45356,2", "cost FROM sheet WHERE date = '2024-03-05'", "2"),
        (
            "Date,Cost|2024-03-31 14:00,1|2024-04-01 09:00,2",
            "SUM(cost) FROM sheet WHERE date <= '2024-03-31'",
            "1",
        ),
        ("In,Out,Cost|03/04/2024,25/04/2024,1", "cost FROM sheet WHERE in_ = '2024-04-03'", "1"),
    ],
)
def test_other_layouts(tmp_path, table, query, right):
    assert answer(tmp_path, table, query) == (right, "")


@pytest.mark.parametrize(
    ("table", "doubted", "cause", "unaffected"),
    [
        ("Item,Cost|a,10|b,20|Total,45", "SUM(cost) FROM sheet", "gives 45 for cost", "MAX(cost) FROM sheet"),
        (
            "Item,Cost|a,1|b,2|Total X,3|c,4|d,5|Total Y,19",
            "SUM(cost) FROM sheet",
            "add up to 9",
            "SUM(cost) FROM sheet WHERE item < 'c'",
        ),
        (
            "Firm,Sales|Shell,380|BP,240|Total,210",
            "SUM(sales) FROM sheet",
            '"Total"',
            "MAX(sales) FROM sheet",
        ),
        ("Item,Cost|X,3|a,1|b,2|Y,9|c,4|d,5", "SUM(cost) FROM sheet", '"X", "Y"', "MIN(cost) FROM sheet"),
        (
            "Item,Cost|Home,9|of which rent,7|Car,1",
            "SUM(cost) FROM sheet",
            "of which",
            "MAX(cost) FROM sheet",
        ),
        (
            "Room,Item,Cost|Bar,a,1|Hall,b,2|,c,4|Loft,d,8",
            "SUM(cost) FROM sheet WHERE room = 'Hall'",
            "same as above",
            "SUM(cost) FROM sheet WHERE room = 'Bar'",
        ),
        (
            "Date,Cost|03/04/2024,1|05/06/2024,2",
            "SUM(cost) FROM sheet WHERE date < '2024-04-01'",
            "day or the month first",
            "SUM(cost) FROM sheet WHERE date >= '2024-01-01'",
        ),
        (
            "Item,Cost|a,1|b,2|c,TBC",
            "AVG(cost) FROM sheet",
            '"TBC"',
            "SUM(cost) FROM sheet WHERE item != 'c'",
        ),
        (
            "Item,Cost|a,950|b,1.200",
            "MAX(cost) FROM sheet",
            "thousands",
            "cost * 2 FROM sheet WHERE item = 'a'",
        ),
        (
            "Shop,Cost|Café,1|Cafe,2|Bar,4",
            "SUM(cost) FROM sheet WHERE shop = 'Café'",
            "could be the same",
            "shop FROM sheet WHERE cost = 2",
        ),
        ("Item,Qty|a,5 boxes|b,2 pallets", "SUM(qty) FROM sheet", "boxes and pallets", "qty FROM sheet"),
        ("Date,Qty|26 March,1|9 April,2", "MAX(date) FROM sheet", "no year", "SUM(qty) FROM sheet"),
        ("Item,Cost|a,5|b,10-20", "SUM(cost) FROM sheet", '"10-20"', "MIN(cost) FROM sheet"),
        (
            "Item,Cost|a,$5|b,€6|c,€1",
            "MIN(cost) FROM sheet",
            "mixes $ and €",
            "SUM(cost) FROM sheet WHERE item > 'a'",
        ),
        (
            "Item,Mass,Qty|a,9 kg,1|b,500 g,2",
            "SUM(mass) FROM sheet",
            "mixes kg and g",
            "SUM(mass) FROM sheet GROUP BY mass_unit",
        ),
        (
            "Item,Cost,In|a,5,EUR|b,6,USD",
            "SUM(cost) FROM sheet",
            "EUR and USD",
            "SUM(cost) FROM sheet GROUP BY in_",
        ),
    ],
)
def test_what_stays_open_is_named_where_it_matters(tmp_path, table, doubted, cause, unaffected):
    assert cause in answer(tmp_path, table, doubted)[1]
    assert answer(tmp_path, table, unaffected)[1] == ""


def test_a_workbook_shows_groups_by_indents_and_long_hours_by_any_format(tmp_path):
    workbook = openpyxl.Workbook()
    sheet = workbook.active
    sheet.append(["Row Labels", "Average of Hours"])
    for label, hours in [("X", 20), ("a", 10), ("b", 30), ("Y", 5), ("c", 5)]:
        sheet.append([label, timedelta(hours=hours)])
        sheet.cell(sheet.max_row, 1).alignment = Alignment(indent=int(label.islower()))
        sheet.cell(sheet.max_row, 2).number_format = "h:mm"
    workbook.save(tmp_path / "sheet.xlsx")
    computed = Database(tables_from(tmp_path / "sheet.xlsx")).query(
        "SELECT COUNT(*), SUM(average_of_hours) FROM sheet"
    )
    assert (computed.rows, computed.doubts) == ([["3", "45:00"]], [])


@pytest.mark.parametrize("style", ["labelled below", "labelled above", "bare above", "none"])
def test_any_tree_of_totals_adds_up_to_its_leaves(style):
    chance = random.Random(style)

    def tree(depth):
        if not depth:
            amount = chance.randint(100, 99_999)
            return [f"item,{amount}"], amount
        parts = [tree(depth - 1) for _ in range(chance.randint(1, 4))]
        rows, amount = [row for part in parts for row in part[0]], sum(part[1] for part in parts)
        own = [] if style == "none" else [f"{'Total ' if 'labelled' in style else ''}Group,{amount}"]
        return (own + rows if "above" in style else rows + own), amount

    for _ in range(40):
        depth = chance.randint(1, 3)
        parts = [tree(depth) for _ in range(chance.randint(2, 4))]
        amount = sum(part[1] for part in parts)
        text = "|".join([*(row for part in parts for row in part[0]), f"Grand total,{amount}"])
        data = read(text)
        assert (sum(map(int, data.columns[1].cells)), data.doubts) == (amount, []), text


CLAUSES = "Clause,Fee|1.10,1|1.1,2|1.9,4|2,8|1.2,16"


@pytest.mark.parametrize(
    ("table", "query", "right"),
    [
        (CLAUSES, "fee FROM sheet WHERE clause = '1.10'", "1"),
        (CLAUSES, "fee FROM sheet WHERE clause = 1.10", "1"),
        (CLAUSES, "fee FROM sheet WHERE clause IN (1.1, 2.0)", "2|8"),
        (CLAUSES, "COUNT(DISTINCT clause) FROM sheet", "5"),
        (CLAUSES, "clause FROM sheet ORDER BY clause", "1.1|1.2|1.9|1.10|2"),
        (CLAUSES, "SUM(fee) FROM sheet WHERE clause BETWEEN 1.2 AND 1.10", "21"),
        (CLAUSES, "MAX(clause) FROM sheet WHERE clause < 2", "1.10"),
        ("App version,Users|v3.9,1|v3.10,2|v3.1,4", "users FROM sheet WHERE app_version = 3.10", "2"),
        ("Python,Users|3.11,1|3.10,2|3.9,4", "python FROM sheet ORDER BY python LIMIT 1", "3.9"),
        ("Part,Pages|1.10,1|1.1.2,2|1.1,4", "pages FROM sheet WHERE part = 1.1", "4"),
        ("No.,Work,Cost|1.1,a,5|1.10,b,7|,Total,12", "SUM(cost) FROM sheet GROUP BY no", "5|7"),
        ("Name,Price|a,1.1|b,1.9|c,1.10", "COUNT(*), MAX(price) FROM sheet WHERE price = 1.1", "2,1.1"),
        ("Name,Cost per item|a,1.5|b,1.25", "MAX(cost_per_item) FROM sheet", "1.5"),
        ("Name,Control|a,1.5|b,1.25", "MAX(control) FROM sheet", "1.5"),
        ("Name,Length|a,1.5|b,2.5|c,2.25", "MAX(length) FROM sheet", "2.5"),
    ],
)
def test_clause_and_version_numbers_are_no_decimals(tmp_path, table, query, right):
    assert answer(tmp_path, table, query) == (right, "")


def test_numbers_that_may_be_codes_are_named_where_they_are_matched(tmp_path):
    table = "Name,Bay|a,1.10|b,1.1|c,1.25"
    assert "could be different codes" in answer(tmp_path, table, "name FROM sheet WHERE bay = 1.1")[1]
    assert answer(tmp_path, table, "SUM(bay) FROM sheet") == ("3.45", "")
