"""For a model whose profile has it state the facts first: its confidence, a statement, a direct answer."""

import pytest

from realm_cli.reasoning import prompts
from tests.reasoning.lark import DESK, LEADER, ONE_HOP, SEARCH, TWO_HOPS, sees_the_desk
from tests.scripted import ScriptedModel, run_with

BUOY = "Project Lark builds a weather buoy."


def stating(statement, direct="", asks=f" {SEARCH}? unknown", **told):
    replies = {"**": direct if "**" in direct else f"{direct}**", "\n-": asks}
    return ScriptedModel(name="smollm3-3b", reply=statement, replies=replies, **told)


def test_a_look_up_costs_one_probe_and_two_generations_and_the_probe_comes_first(folder):
    answer = run_with(folder, model := stating(LEADER, "Nadia Okoro"), ONE_HOP)[-1]
    assert (answer.answer, answer.detail) == ("Nadia Okoro", f"{LEADER[:-1]} [1].")
    assert [kind for kind, _ in model.calls if kind != "judgement"] == ["confidence", "reply", "**"]
    assert prompts.VOTE_BEFOREHAND not in model.prompts("reply")[0]


@pytest.mark.parametrize("direct", ["Ada Lovelace", "Nadia Okoro** and **Lark**", "Project Lark:"])
def test_the_statement_is_the_answer_if_a_few_words_are_not_all_of_its_gist(folder, direct):
    answer = run_with(folder, stating(LEADER, direct), ONE_HOP)[-1]
    assert answer.answer.startswith(LEADER[:-1]) and not answer.detail


def test_a_yes_or_no_is_read_off_the_statement(folder):
    answer = run_with(folder, stating(LEADER, "Yes"), "Does Nadia Okoro lead Project Lark?")[-1]
    assert (answer.answer, answer.citations[0].path.name) == ("Yes", "lark.md")


@pytest.mark.parametrize("told", [{"direct": "Not stated"}, {"confidence": 0.25}])
@pytest.mark.parametrize("effort", ["quick", "normal"])
def test_a_true_sentence_that_it_does_not_take_for_the_answer_is_not_found(folder, told, effort):
    answer = run_with(folder, stating(BUOY, **told), "Who funds Project Lark?", effort=effort)[-1]
    assert (answer.status, answer.citations) == ("not_found", [])


def test_a_pause_takes_the_statement_back(folder):
    def statement(prompt):
        return DESK if sees_the_desk(prompt) else "The leader sits upstairs."

    model = stating(statement, "Brindle", confidence=sees_the_desk)
    answer = run_with(folder, model, TWO_HOPS)[-1]
    assert [step.query for step in answer.steps] == [f"{SEARCH}?; The leader sits upstairs.", None]
    assert answer.answer == "Brindle"
    assert "upstairs" not in model.prompts("\n-")[0] + model.prompts("reply")[-1]


def test_a_pause_whose_passages_it_does_not_use_does_not_overturn_its_doubt(folder):
    answer = run_with(folder, stating(LEADER, confidence=sees_the_desk), TWO_HOPS)[-1]
    assert [step.signals["confidence"] for step in answer.steps] == [0, 1]
    assert answer.status == "not_found"


@pytest.mark.parametrize("made_up", ["The desk of Nadia Okoro is in Paris.", "Nadia Okoro has desk 417."])
def test_a_made_up_name_or_figure_is_a_pause_however_sure_it_is(folder, made_up):
    answer = run_with(folder, stating([made_up, DESK]), TWO_HOPS)[-1]
    assert answer.steps[0].signals == {"confidence": 1, "entity_entropy": 1}
    assert answer.steps[0].paused and "Brindle" in answer.answer


def test_a_sub_question_from_the_examples_is_not_searched_for(folder):
    model = stating(LEADER, asks=f" Who is the author of Salt Orchard?\n- {SEARCH}?", confidence=0)
    assert run_with(folder, model, TWO_HOPS)[-1].steps[0].query == f"{SEARCH}?; {LEADER}"


def test_a_second_pause_needs_a_new_sub_question(folder):
    answer = run_with(folder, stating([LEADER, BUOY], confidence=0), TWO_HOPS)[-1]
    assert [step.paused for step in answer.steps] == [True, False]


def test_with_no_evidence_it_is_not_asked(indexed):
    folder = indexed({"boats.csv": "Boat,Points\nWren,31\nTern,12\n"})
    model = ScriptedModel(name="smollm3-3b", reply="Ali won.", replies={"SELECT": " 'no such column'"})
    answer = run_with(folder, model, "Which boat has the most points?")[-1]
    assert (answer.status, answer.guess, model.prompts("reply")) == ("not_found", "", [])


@pytest.mark.parametrize(
    "first",
    [
        "Nobody was ever put in charge of anything.",
        "No, nobody was ever put in charge of anything.",
        "It comes to 900 euros.",
    ],
)
def test_a_statement_that_fails_the_check_gets_no_second_try(folder, first):
    answer = run_with(folder, stating([first, LEADER]), ONE_HOP, max_pauses=0)[-1]
    assert (answer.status, answer.guess.strip()) == ("not_found", first)


def test_a_doubted_sentence_beside_a_backed_one_is_withdrawn_at_once(folder):
    answer = run_with(folder, model := stating(f"{LEADER} Ada Lovelace helps."), ONE_HOP, max_pauses=0)[-1]
    assert (answer.status, answer.withdrawn) == ("answered", ["Ada Lovelace helps."])
    assert len(model.prompts("reply")) == 1


def test_what_is_left_beside_a_made_up_figure_does_not_pass_for_the_answer(folder):
    answer = run_with(folder, stating(f"{BUOY} It costs 900 euros."), "What does Project Lark cost?")[-1]
    assert (answer.status, answer.withdrawn) == ("not_found", ["It costs 900 euros."])


def test_on_a_chat_endpoint_it_gets_the_plain_loop(folder):
    model = stating(f"Nadia Okoro\n{LEADER}", confidence="Yes, 95")
    model.chat.continues, model.samples = False, 1
    assert run_with(folder, model, ONE_HOP, think=False)[-1].answer == "Nadia Okoro"
    assert prompts.RULES in model.prompts("reply")[0]
