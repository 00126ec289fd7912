"""The current version stands for its family, and the others stay within reach."""

import json
import os
from datetime import datetime

import pytest
from typer.testing import CliRunner

from realm_cli.api import Realm
from realm_cli.cli.main import app
from tests.scripted import ScriptedModel

QUESTION = "what is the daily meal allowance?"
CURRENT = "Policies/Expenses.md"
RULE = "# Expenses\n\nThe daily meal allowance is {} euros. Receipts must be sent in within thirty days.\n"
GATE = "- The gate code for the allotment is {}.\n- Water is turned off in November.\n"
BACKUP = "logseq/bak/pages/Allotment/2024-0{}-11T08_14_03.120Z.Desktop.md"
LEASE = "This agreement is made on 2 May {} between Harbour Homes and {}. The rent is {} euros a month."
IBANS = [f"DE{n}8 {n}762 7203 4{n}15 5268 4{n}" for n in range(10)]
# Each file's text, and the year in which it was last changed.
FILES = {
    "OLD/Expenses.md": (RULE.format(28) + "\n## Pets\n\nKennel fees are refunded for dogs.", 2019),
    "OLD/Expenses copy.md": (RULE.format(32), 2021),
    "Archive/Expenses.md": (RULE.format(35), 2022),
    CURRENT: (RULE.format(45), 2025),
    "pages/Allotment.md": (GATE.format(7781), 2025),
    **{BACKUP.format(month): (GATE.format(1200 + month), 2024) for month in (2, 3, 4)},
    "Parking guide v1.md": ("A parking permit for the yard costs 10 euros a month.", 2025),
    "Parking guide v2.md": ("A parking permit for the yard costs 20 euros a month.", 2024),
    "a/lease.md": (LEASE.format(2020, "Acme", 900), 2020),
    "b/lease.md": (LEASE.format(2024, "Borel", 700), 2024),
    "suppliers.md": (
        "".join(f"## Firm {n}\n\nPay to IBAN {iban}.\n\n" for n, iban in enumerate(IBANS)),
        2025,
    ),
    "phones.md": ("## Plumber\n\nCall 02079460018.\n\n## Roofer\n\nCall (020) 7946-0029.", 2025),
    "expenses-2026.csv": (
        "Date,Who,What,Amount,Attached\n2026-01-04,Ann,Taxi,40,no\n2026-01-09,Bo,Tea,4,yes",
        2025,
    ),
    "laptop/Wifi.md": ("The guest network is called Heron, and reaches 20 metres.", 2020),
    "team/Wifi.md": ("The guest network is called Heron, and reaches up to 50 metres.", 2024),
    "OLD/Keys.md": ("Ask Maria Lopez for the keys to the boat shed and the big gate.", 2025),
    "Keys.md": ("Ask John Smith for the keys to the boat shed and the big gate.", 2020),
    "stock.csv": ("Item,Count\nOars,4\nRope,9", 2025),
}


@pytest.fixture(scope="module")
def realm(tmp_path_factory):
    root = tmp_path_factory.mktemp("versions")
    for name, (text, year) in FILES.items():
        file = root / "docs" / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        os.utime(file, (datetime(year, 3, 1).timestamp(),) * 2)
    realm = Realm(root / ".realm")
    realm.index(root / "docs")
    return realm


@pytest.mark.parametrize(
    ("query", "scope", "first"),
    [
        (QUESTION, {}, CURRENT),
        ("what is the gate code?", {}, "pages/Allotment.md"),
        ("what does a permit cost in the parking guide?", {}, "Parking guide v2.md"),
        ("what is the meal allowance in Expenses.md?", {}, CURRENT),
        ("what was the daily meal allowance for the prior year?", {}, CURRENT),
        (QUESTION, {"types": ["md"]}, CURRENT),
        (QUESTION, {"paths": ["Expenses.md"]}, CURRENT),
        (QUESTION, {"paths": ["OLD"]}, "OLD/Expenses copy.md"),
        (QUESTION, {"paths": ["OLD/Expenses.md"]}, "OLD/Expenses.md"),
        (QUESTION, {"until": "2022"}, "Archive/Expenses.md"),
        ("what was the meal allowance in 2021?", {}, "OLD/Expenses copy.md"),
        ("what was the old meal allowance?", {}, "Archive/Expenses.md"),
        ("meal allowance in the previous version", {}, "Archive/Expenses.md"),
        ("what was the meal allowance originally?", {}, "OLD/Expenses.md"),
        ("what is the meal allowance in Expenses copy.md?", {}, "OLD/Expenses copy.md"),
        ("what does a permit cost in v1 of the parking guide?", {}, "Parking guide v1.md"),
        ("how far does the guest network reach?", {}, "team/Wifi.md"),
        ("who has the keys to the boat shed?", {}, "Keys.md"),
        ("what rent does Acme pay?", {}, "a/lease.md"),
    ],
)
def test_the_version_that_is_meant_comes_first(realm, query, scope, first):
    assert realm.search(query, **scope)[0].relative == first


def test_older_versions_take_no_place_from_other_documents_but_what_they_alone_say_is_found(realm):
    assert not any(result.superseded_by for result in realm.search(QUESTION))
    second = realm.search("are kennel fees for dogs refunded?")[1]
    assert (second.relative, second.superseded_by.parent.name) == ("OLD/Expenses.md", "Policies")


def test_the_model_is_shown_no_older_version(realm):
    model = ScriptedModel("The daily meal allowance is 45 euros.", "45 euros")
    answer = Realm(realm._directory, model=model).ask(QUESTION)
    assert [name for name in answer.sources if "Expenses" in name] == [CURRENT]


def test_json_and_the_terminal_mark_them(realm):
    def search(*arguments):
        return CliRunner().invoke(app, ["search", *arguments, "--index", str(realm._directory)]).stdout

    results = json.loads(search(QUESTION, "--path", "Expenses.md", "--json"))["results"]
    assert [result["superseded_by"] for result in results[:3]] == [None, *[results[0]["path"]] * 2]
    assert "superseded by" in search(QUESTION, "--path", "OLD")
    assert search("meal allowance", "--exact").count("(superseded)") == 3


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        *((iban.replace(" ", ""), iban) for iban in IBANS[2::4]),
        (f"whose account is {IBANS[5].replace(' ', '').lower()}?", IBANS[5]),
        ("020 7946 0018", "02079460018"),
        ("02079460029", "(020) 7946-0029"),
    ],
)
def test_a_long_number_is_found_however_it_is_grouped(realm, typed, printed):
    assert printed in realm.search(typed)[0].text


@pytest.mark.parametrize("sheet", ["the expenses sheet", "my spreadsheet of expenses"])
def test_a_sheet_is_found_by_its_name_beside_the_rule_for_it(realm, sheet):
    results = realm.search(f"Which lines of {sheet} break the rule on receipts?", 2)
    assert [result.relative for result in results] == ["expenses-2026.csv", CURRENT]
