"""Questions that point at documents, times and places, and questions with slips of typing."""

import os
from datetime import date, datetime

import pytest

from realm_cli.errors import RealmError
from realm_cli.retrieval.scope import Scope


def lease(tenant, rent, law, more=""):
    return f"""# Lease

This lease is made on 2 May 2021 between Harbour Estates and {tenant} Trading Ltd.

## 1. Definitions

"Quiet Hours" means the time from ten at night until six in the morning.

## 2. Rent

The rent is {rent} pounds a month. Late payment is dealt with in section 4.2.

## 3. Noise

No machine may run during Quiet Hours. {more}

## 4.1 Law

The courts of {law} settle any dispute.

## 4.2 Arrears

Interest runs at four per cent.

## 5. Signatures

Signed for {tenant} Trading Ltd, the tenant under the {tenant} lease, and for Harbour Estates.
"""


FILES = {
    "leases/scan1.md": lease("Acme", 900, "Wales", "The boiler is serviced by Pellam Heating."),
    "leases/scan2.md": lease("Borel", 750, "Scotland"),
    "leases/scan3.md": lease("Corva", 610, "Ireland"),
    "pellam.md": "# Pellam Heating\n\nOur telephone number is 555 0142.",
    "minutes/2023-03-09.md": "# Committee meeting\n\nOla chaired. The fence is to be painted green.",
    "minutes/2024-03-14.md": "# Committee meeting\n\nPia chaired. The fence is to be painted blue.",
    "minutes/2024-06-13.md": "# Committee meeting\n\nRui chaired. The pond needs a pump.",
    "minutes/2024-09-12.md": "# Committee meeting\n\nSam chaired. The gate was mended, which is well done.",
    "changes.md": "# Changes\n\n## 1.2 (2022-08-01)\n\nAdded export.\n\n## 1.1 (2022-02-01)\n\nAdded import.",
    "leave.md": "A sabbatical needs five years of service. Wear a boot, as Pia invented it with intent. "
    "See max_wal_size and the catalogue.",
    "desk.md": "Working late, or cooking, is typical. Encrypted disks are insured. The co-founder keeps a "
    "time sheet for the commission, to receive an agreement on electricity.",
    "kit.md": "# Kit\n\nBring these:\n\n" + "".join(f"- a spare lamp of size {n}\n" for n in range(90)),
}


@pytest.fixture(scope="module")
def realm(indexed):
    return indexed(FILES)


@pytest.fixture(scope="module")
def searcher(realm):
    return realm._searcher


@pytest.mark.parametrize(
    ("question", "documents"),
    [
        ("What is the rent in the Acme lease?", ["leases/scan1.md"]),
        ("borel lease rent", ["leases/scan2.md"]),
        ("What is the rent in the contract between Harbour Estates and Corva Trading?", ["leases/scan3.md"]),
        ("Compare the rent in the Acme lease and the Borel lease", ["leases/scan1.md", "leases/scan2.md"]),
        ("What is the rent in the Acme and Corva leases?", ["leases/scan1.md", "leases/scan3.md"]),
        ("What has the rent been since June under the Acme lease?", ["leases/scan1.md"]),
        ("Who chaired the last meeting?", ["minutes/2024-09-12.md"]),
        ("Who chaired the first committee meeting?", ["minutes/2023-03-09.md"]),
        ("What do the March minutes say of the fence?", ["minutes/2024-03-14.md"]),
        ("Who chaired the meeting in March 2023?", ["minutes/2023-03-09.md"]),
        ("Who chaired the last meeting before June 2024?", ["minutes/2024-03-14.md"]),
        ("Who has chaired meetings since June?", ["minutes/2024-06-13.md", "minutes/2024-09-12.md"]),
        ("What is new in the latest version?", ["changes.md"]),
    ],
)
def test_a_question_is_answered_from_the_documents_that_it_points_at(searcher, question, documents):
    reading = searcher.interpret(question)
    assert (reading.documents, reading.is_sure) == (documents, True)
    assert {result.relative for result in searcher.search(question, 5)} == set(documents)


@pytest.mark.parametrize(
    "question",
    [
        "What is the rent in the Zenith lease?",
        "How long does a sabbatical last?",
        "What happens on my last day?",
        "May I paint the fence?",
        "Who chaired the meeting in March 2019?",
    ],
)
def test_a_question_that_points_at_nothing_here_chooses_nothing(searcher, question):
    assert searcher.interpret(question).notes == []


def test_the_pointing_words_do_not_rank_passages(searcher):
    question = "What is the monthly rent in the Acme Trading lease?"
    reading = searcher.interpret(question)
    assert reading.topic == "What is the monthly rent in the lease?"
    assert reading.notes == ["Looking in leases/scan1.md."]
    assert "900" in searcher.search(question, 1)[0].text


@pytest.mark.parametrize(
    "named", ["the Acme and Borel leases", "the Acme lease and the Borel lease", "acme.md and borel.md"]
)
def test_one_of_two_named_documents_does_not_crowd_out_the_other(indexed, named):
    units = "".join(f"\n\n## Unit {n}\n\nThe rent is {n}00 pounds." for n in range(1, 40))
    borel = "# Borel lease\n\n## Shed\n\nThe rent for the old shed by the gate is 75 pounds."
    realm = indexed({"acme.md": f"# Acme lease{units}", "borel.md": borel})
    results = realm.search(f"How many pounds of rent does a unit cost in {named}?", 2)
    assert {result.relative for result in results} == {"acme.md", "borel.md"}


def test_a_doubtful_choice_is_no_filter(searcher):
    question = "I joined in September, how many years of service does a sabbatical need?"
    assert searcher.interpret(question).notes == ["Preferring minutes/2024-09-12.md."]
    assert searcher.search(question, 1)[0].relative == "leave.md"


def test_a_search_may_leave_the_document_but_not_for_a_rival(searcher):
    question = "What is the telephone number of the firm that services the boiler under the Acme lease?"
    assert {result.relative for result in searcher.search(question, 4)} == {"leases/scan1.md", "pellam.md"}


def test_a_further_query_keeps_the_documents_unless_it_names_others(searcher):
    reading = searcher.interpret("What is the rent in the Borel lease?")
    assert "Scotland" in searcher.search("which courts settle a dispute", 1, reading=reading)[0].text
    assert "Scotland" in searcher.search("the lease's courts", 1, reading=reading)[0].text
    assert "Wales" in searcher.search("courts in the Acme lease", 1, reading=reading)[0].text


def test_a_general_question_gets_the_opening(searcher):
    assert 0 in [
        result.stored.ordinal for result in searcher.search("Who are the parties to the Acme lease?", 2)
    ]


def test_dated_sections_of_one_file(searcher):
    for question, text in [
        ("the latest version", "Added export."),
        ("the February 2022 release", "Added import."),
    ]:
        assert [result.text for result in searcher.search(question, 1)] == [text]


def test_the_newer_of_two_like_statements_comes_first(searcher):
    assert "blue" in searcher.search("What colour is the fence to be painted?", 1)[0].text


def test_a_section_is_found_by_its_number(searcher):
    (result,) = searcher.search("What does section 4.2 of the Borel lease say?", 1)
    assert (result.relative, result.text) == ("leases/scan2.md", "Interest runs at four per cent.")


@pytest.mark.parametrize(
    ("typed", "corrections"),
    [
        ("sabatical rules", {"sabatical": "sabbatical"}),
        ("who chaired the comitee", {}),  # too far off for its length
        ("the commitee and the cataloge", {"commitee": "committee", "cataloge": "catalogue"}),
        ('"sabatical" max_wal_sise', {}),
        ("a boat", {}),
        ("what did Pia invent", {}),
        ("if i dont pay", {}),
        ("two sabbaticals", {}),
        ("is Corvo a tenant", {}),
        ("coworking", {}),
        ("reworking an uninsured, atypical, decrypted disk", {}),
        ("is it cosigned or repainted", {}),
        ("Cofounder and timesheet", {"Cofounder": "Co-founder", "timesheet": "time sheet"}),
        ("recieve a comission", {"recieve": "receive", "comission": "commission"}),
        ("wworking agrement", {"wworking": "working", "agrement": "agreement"}),
    ],
)
def test_slips_of_typing(searcher, typed, corrections):
    assert searcher.interpret(typed).corrections == corrections


def test_a_correction_is_shown_and_searched_for(realm, monkeypatch):
    notices = []
    monkeypatch.setattr(realm._reporter, "notice", notices.append)
    assert "bm25" in realm.search("sabatical")[0].scores
    assert notices == ["Read “sabatical” as “sabbatical”."]


def test_a_hit_brings_definitions_and_the_sections_that_it_refers_to(searcher):
    for question, kind, text in [
        ("machine noise", "definition", "ten at night"),
        ("rent", "section", "Interest"),
    ]:
        (hit,) = searcher.search(question, 1, scope=Scope(["scan2.md"]))
        first = searcher.surroundings(hit)[0]
        assert (first.hop.kind, first.relative) == (kind, "leases/scan2.md") and text in first.text


def test_a_hit_brings_the_rest_of_its_list(realm, searcher):
    (hit,) = searcher.search("what to bring", 1, scope=Scope(["kit.md"]))
    around = {result.stored.id for result in [hit, *searcher.surroundings(hit)]}
    assert len(around) > 2 and around == {stored.id for stored in realm.passages("kit.md")}


def test_since_and_until_include_their_ends_and_cut_between_sections(realm):
    found = realm.search("who chaired", 9, since="2024-03-14", until="June 2024")
    assert sorted(result.date for result in found) == [date(2024, 3, 14), date(2024, 6, 13)]
    assert [result.text for result in realm.search("added", 9, since="2022-03", until="2022")] == [
        "Added export."
    ]


def test_the_file_systems_date_serves_last_and_is_not_called_stated(indexed):
    realm = indexed({"a.md": "The pump is red.", "b.md": "The pump is old."})
    moment = datetime(2015, 6, 1, 12).timestamp()
    os.utime(realm.passages("a.md")[0].path, (moment, moment))
    realm.index()
    (result,) = realm.search("pump", until="2015")
    assert (result.relative, result.date, result.stated_date) == ("a.md", date(2015, 6, 1), None)


@pytest.mark.parametrize(
    ("since", "until", "message"),
    [
        ("2024-02-30", None, "--since 2024-02-30 is not a date"),
        (None, "soon", "--until soon is not a date"),
        ("03/04/2024", None, "day or the month first"),
        ("2025", "2024", "later than"),
    ],
)
def test_a_bad_date_is_named(since, until, message):
    with pytest.raises(RealmError, match=message):
        Scope.of(since=since, until=until)
