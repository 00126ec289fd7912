"""Answers that must say more than their value: that documents disagree, or that a list may be partial."""

import pytest

from realm_cli.reasoning.events import Retrieved
from tests.scripted import ScriptedModel, of_kind, run_with

DEPOTS = ["Arle", "Brin", "Cove", "Dunmar", "Eske", "Fallow", "Garth", "Holm", "Inver"]


@pytest.fixture(scope="module")
def office(indexed):
    return indexed(
        {
            "handbook.md": "# Leave\n\nStaff get 25 days of annual leave. The office is managed by Ann Lee.",
            "memo.md": "# Memo\n\nStaff get 28 days of annual leave.",
            "old.md": "# Contacts\n\nThe office is managed by Bo Ek.",
            "pay.md": "# Pay\n\nStaff get 900 pounds for days of annual leave.",
            "sick.md": "# Sickness\n\nStaff get 10 days of sick pay.",
            "north.md": "# North site\n\nThe north site opened in 1998.",
            "south.md": "# South site\n\nThe south site opened in 2004.",
            "cafe.md": "# Food\n\nThe north site cafe opened in 2011.",
            "remote.md": "# Remote work\n\nThe office is managed from Sheffield.",
            "notice.md": "The notice period is 2 weeks.",
            "terms.md": "The notice period is 14 days.",
            "history.md": "# History\n\nThe north site opened in 1998.",
        }
    )


@pytest.fixture(scope="module")
def depots(indexed):
    files = {f"{name}.md": f"The {name} depot stores {100 + 7 * n} crates." for n, name in enumerate(DEPOTS)}
    return indexed(files | {"lunch.md": "The canteen opens at noon."})


@pytest.mark.parametrize(
    ("question", "guess", "rival", "file"),
    [
        ("How many days of annual leave do staff get?", "25 days", "28 days", "memo.md"),
        ("How many days of annual leave do staff get?", "25", "28", "memo.md"),
        ("Who manages the office?", "Ann Lee", "Bo Ek", "old.md"),
    ],
)
def test_both_sides_of_a_disagreement_are_given_and_cited(office, question, guess, rival, file):
    answer = run_with(office, ScriptedModel("", guess), question)[-1]
    assert answer.answer.startswith(f"The documents disagree: {guess} in ")
    assert answer.answer.endswith(f"[1], {rival} in {file} [2].")
    assert answer.citations[1].path.name == file and rival in answer.citations[1].quote


@pytest.mark.parametrize(
    ("question", "guess"),
    [
        ("When did the north site open?", "1998"),
        ("How long is the notice period?", "2 weeks"),
        ("How many days of sick pay do staff get?", "10 days"),
    ],
)
def test_a_like_sentence_about_another_thing_is_no_disagreement(office, question, guess):
    assert run_with(office, ScriptedModel("", guess), question)[-1].answer == guess


def test_a_list_is_gathered_widely_and_says_that_it_may_be_partial(depots):
    events = run_with(
        depots, ScriptedModel("", f"The depots are {', '.join(DEPOTS)}."), "List all the depots"
    )
    assert {citation.path.stem for citation in of_kind(Retrieved, events)[0].kept} == set(DEPOTS)
    assert "Inver" in events[-1].answer and "may be partial" in events[-1].answer


@pytest.mark.parametrize(("guess", "status"), [("1,152 crates", "answered"), ("1,153 crates", "not_found")])
def test_a_total_must_add_up(depots, guess, status):
    answer = run_with(depots, ScriptedModel("", guess), "How many crates do the depots store in total?")[-1]
    assert answer.status == status
    assert (len(answer.citations), "may be partial" in answer.answer) == (
        (9, True) if answer.answer else (0, False)
    )


def test_one_addend_given_as_the_total_is_at_least_called_partial(depots):
    answer = run_with(
        depots, ScriptedModel("", "107 crates"), "How many crates do the depots store in total?"
    )[-1]
    assert "may be partial" in answer.answer


@pytest.mark.parametrize("wording", ["a total of", "grants totalling", "grants that totaled"])
def test_a_total_that_a_document_gives_is_whole(indexed, wording):
    fund = indexed({"fund.md": f"# Fund\n\nIn 2019 the fund awarded {wording} 400 pounds."})
    answer = run_with(fund, ScriptedModel("", "400 pounds"), "What total did the fund award in 2019?")[-1]
    assert answer.answer == "400 pounds"
