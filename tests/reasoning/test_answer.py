"""From a reply to the answer: its form, its mending, and all that the user is told beside it."""

from types import SimpleNamespace

import pytest

from realm_cli.models import profile
from realm_cli.models.profile import Profile
from realm_cli.reasoning.events import Concluded, event_from_json, event_to_json
from tests.reasoning.lark import LEADER, ONE_HOP, one_hop
from tests.scripted import ScriptedModel, of_kind, run_with

WHY = "Why does the bilge pump stop?"
CLOGS = "The bilge pump stops when its filter clogs."
CITED = CLOGS.replace(".", " [1].")
LOOSELY = "A blocked strainer is what halts the machine [@pumps.md]."
OLD_FEE, NEW_FEE = "The mooring fee is 120 crowns.", "The mooring fee is 135 crowns."


@pytest.fixture(scope="module")
def handbook(indexed):
    return indexed(
        {
            "leave.md": "# Sabbaticals\n\nA sabbatical needs two years of service.",
            "parents.md": "# Parents\n\nParents get 16 weeks of leave. It is fully paid. Tell HR first.",
            "freezer.md": "The freezer is kept at -18 degrees. Pass --dry-run to rehearse.",
            "cedar.md": "Cedar was founded in 1990 in Eske. Birch costs 1.200 €.",
            "urlaub.md": "Die Probezeit dauert für neue Mitarbeiter sechs Monate.",
            "kaigi.md": "会議室は本館の三階にあります。予約は総務部で受け付けます。",
            "notice.md": f"# Harbour notice\n\nDate: 2023-02-01\n\n{OLD_FEE}",
            "minutes.md": f"# Club minutes\n\nDate: 2025-04-09\n\n{NEW_FEE}",
        },
        hops=0,
    )


@pytest.mark.parametrize(
    ("file", "direct", "reason"),
    [
        ("leave.md", "No", "A sabbatical needs two years of service."),
        ("freezer.md", "-18 degrees", "The freezer is kept at -18 degrees."),
        ("freezer.md", "--dry-run", "Pass --dry-run to rehearse."),
        ("cedar.md", "1990, in Eske", "Cedar was founded in 1990 in Eske."),
        ("cedar.md", "1.200 €", "Birch costs 1.200 €."),
        ("urlaub.md", "sechs Monate", "Die Probezeit dauert für neue Mitarbeiter sechs Monate."),
        ("kaigi.md", "本館の三階", "会議室は本館の三階にあります。"),
    ],
)
def test_an_answer_is_given_as_the_model_wrote_it_with_its_reason_and_source(handbook, file, direct, reason):
    answer = run_with(handbook, ScriptedModel(reason, direct), "What does it say?", paths=[file])[-1]
    assert (answer.answer, answer.detail, answer.caveats) == (direct, f"{reason[:-1]} [1]{reason[-1]}", [])
    assert [(cited.path.name, cited.quote) for cited in answer.citations] == [(file, reason)]


def test_a_list_keeps_every_item_and_each_cites_its_own_sentence(handbook):
    model = ScriptedModel("- Parents get 16 weeks of leave.\n- It is fully paid.\n- Tell HR first.")
    answer = run_with(handbook, model, "parental leave")[-1]
    assert (
        answer.answer == "- Parents get 16 weeks of leave [1].\n- It is fully paid [2].\n- Tell HR first [3]."
    )


def test_an_answer_that_goes_round_in_a_loop_is_ended(folder):
    answer = run_with(folder, ScriptedModel(f"{CLOGS} " * 200), WHY)[-1]
    assert (answer.answer, answer.detail, answer.token_uses["answer"] < 99) == (CITED, "", True)


def test_an_answer_that_the_model_calls_partial_says_how_to_ask_every_file(folder):
    model = ScriptedModel("The pier was built in 1950.\nPARTIAL", "The pier")
    (caveat,) = run_with(folder, model, "What was built first?")[-1].caveats
    assert "may be partial" in caveat and "realm ask --each 'What was built first?'" in caveat


def test_a_sentence_that_fails_is_withdrawn_with_the_cause_and_the_rest_is_cited(folder):
    events = run_with(folder, ScriptedModel(f"{CLOGS} It costs £90 to mend. Weed clogs it in summer."), WHY)
    answer = events[-1]
    assert (answer.answer, answer.detail) == (f"{CITED} Weed clogs it in summer [2].", "")
    assert [citation.quote for citation in answer.citations] == [CLOGS, "Weed clogs the filter in summer."]
    assert answer.withdrawn == event_to_json(answer)["withdrawn"] == ["It costs £90 to mend."]
    assert "figure 90" in of_kind(Concluded, events)[0].withdrawn[0]


@pytest.mark.parametrize(
    ("first", "second", "given"),
    [
        (LOOSELY, CLOGS, CITED),
        (LOOSELY, 'QUOTE: [@pumps.md] "stops when its filter clogs"', LOOSELY.replace("@pumps.md", "1")),
        (LOOSELY, 'QUOTE: [@pumps.md] "a blocked strainer halts it"', ""),
        ("It stops after 90 days [@pumps.md].", 'QUOTE: [@pumps.md] "stops when its filter clogs"', ""),
        (LOOSELY, LOOSELY, ""),
        (LOOSELY, "NOT FOUND", ""),
        (LOOSELY, "", ""),
    ],
    ids=["mended", "backed", "made-up words", "words that lack its figure", "repeated", "given up", "silent"],
)
def test_a_doubted_claim_goes_back_to_the_model_once(folder, first, second, given):
    answer = run_with(folder, model := ScriptedModel(reply=[first, second]), WHY)[-1]
    claim = first.replace(" [@pumps.md]", "")
    before, after = model.prompts("reply")
    assert claim in after[len(before) :] and answer.answer == given
    assert [cited.quote for cited in answer.citations] == ([CLOGS] if given else [])
    assert answer.withdrawn == ([] if given else [claim])


@pytest.mark.parametrize("direct", ["Ada Lovelace", "Nadia Smith", "1951"])
def test_a_direct_answer_that_its_reason_does_not_back_is_not_found_and_kept_apart(folder, direct):
    answer = run_with(folder, ScriptedModel(LEADER, direct), ONE_HOP)[-1]
    assert (answer.status, answer.answer, answer.detail, answer.citations) == ("not_found", "", "", [])
    assert answer.guess.startswith(direct) and "lark.md" in [cited.path.name for cited in answer.closest]


@pytest.mark.parametrize(
    ("said", "by_reason", "given"),
    [("No", 0, "No"), ("Yes", 0, ""), ("No", 1, ""), ("Ja", 0, ""), ("Yes", 0.5, "Yes"), ("No", "Hmm", "No")],
)
def test_a_yes_or_no_is_held_to_its_reason(handbook, said, by_reason, given):
    reason = "A sabbatical needs two years of service."
    model = ScriptedModel(reason, said, by_reason=by_reason)
    answer = run_with(handbook, model, "Can I take a sabbatical after 18 months?", paths=["leave.md"])[-1]
    assert (answer.answer, answer.withdrawn) == (given, [] if given else [said])
    assert (
        reason in model.prompts("by_reason")[0] and f"{said}\n{reason}" not in model.prompts("by_reason")[0]
    )


@pytest.mark.parametrize(("words", "is_there"), [("fee is 120 crowns", True), ("fee is 99 crowns", False)])
def test_a_document_that_really_says_otherwise_is_named_with_both_dates(handbook, words, is_there):
    model = ScriptedModel(f'{NEW_FEE}\nCONFLICT: [@{OLD_FEE}] "{words}"', "135 crowns")
    answer = run_with(handbook, model, "What is the mooring fee?")[-1]
    conflicts = [(each.path.name, each.date, each.quote) for each in answer.conflicts]
    assert conflicts == ([("notice.md", "2023-02-01", OLD_FEE)] if is_there else [])
    assert all((text in str(answer.caveats)) is is_there for text in ("2023-02-01", "2025-04-09", OLD_FEE))
    assert answer.answer == "135 crowns" and event_from_json(event_to_json(answer)) == answer


@pytest.mark.parametrize(("name", "status"), [("unknown", "answered"), ("eager", "not_found")])
def test_a_probes_no_refuses_an_answer_only_where_the_profile_asks_for_that(
    folder, monkeypatch, name, status
):
    monkeypatch.setitem(profile._PROFILES, "eager", Profile(least_confidence=0.5))
    assert run_with(folder, one_hop(name=name, confidence=0), ONE_HOP)[-1].status == status


def test_a_model_that_declines_has_no_guess(folder):
    answer = run_with(folder, ScriptedModel("NOT FOUND"), "Who funds Project Lark?")[-1]
    assert (answer.status, answer.guess, answer.withdrawn) == ("not_found", "", []) and answer.closest


def test_always_answer_gives_the_guess_with_no_source(folder):
    model = ScriptedModel("It is led by Ada Lovelace.", "Ada Lovelace")
    answer = run_with(folder, model, ONE_HOP, always_answer=True)[-1]
    assert (answer.status, answer.answer, answer.citations) == ("answered", "Ada Lovelace", [])


@pytest.mark.parametrize(("name", "status"), [("vague", "answered"), ("scripted", "not_found")])
def test_only_a_model_that_cannot_point_is_believed_on_its_words(folder, name, status, monkeypatch):
    monkeypatch.setitem(profile._PROFILES, "vague", Profile(cannot_point=True))
    undecided = SimpleNamespace(name="undecided", judge=lambda pairs: [(0.05, 0.05)])
    monkeypatch.setattr("realm_cli.api.load_checker", lambda *_: undecided)
    model = ScriptedModel("A clogged filter is why the bilge pump stops.", name=name)
    assert run_with(folder, model, WHY, checker="undecided")[-1].status == status
