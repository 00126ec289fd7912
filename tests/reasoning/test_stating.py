"""For a model whose profile has it state the facts first: its confidence, a statement, a direct answer."""

import pytest

from realm_cli.reasoning import prompts
from tests.reasoning.lark import DESK, LEADER, ONE_HOP, SEARCH, TWO_HOPS, sees_the_desk
from tests.scripted import ScriptedModel, run_with

BUOY = "Project Lark builds a weather buoy."


def stating(statement, direct="", **told):
    replies = {"**": f"{direct}**", "Question:": f" {SEARCH}"}
    return ScriptedModel(name="smollm3-3b", reply=statement, replies=replies, **told)


def test_a_look_up_costs_one_probe_and_two_generations_and_the_probe_comes_first(folder):
    answer = run_with(folder, model := stating(LEADER, "Nadia Okoro"), ONE_HOP)[-1]
    assert (answer.answer, answer.detail) == ("Nadia Okoro", f"{LEADER[:-1]} [1].")
    assert [kind for kind, _ in model.calls if kind != "judgement"] == ["confidence", "reply", "**"]
    assert prompts.VOTE_BEFOREHAND not in model.prompts("reply")[0]


@pytest.mark.parametrize(
    ("statement", "direct"), [(f"{LEADER} {BUOY}", "Nadia Okoro"), (LEADER, "Ada Lovelace")]
)
def test_the_statement_is_the_answer_if_a_few_words_are_not_its_gist(folder, statement, direct):
    answer = run_with(folder, stating(statement, direct), ONE_HOP)[-1]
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
    assert ([step.query for step in answer.steps], answer.answer) == ([SEARCH, None], "Brindle")
    assert "upstairs" in model.prompts("Question:")[0] and "upstairs" not in model.prompts("reply")[-1]


def test_a_made_up_name_is_searched_for_by_the_words_around_it(folder):
    model = stating([f"{BUOY} The desk of Nadia Okoro is in Paris.", DESK], confidence=sees_the_desk)
    answer = run_with(folder, model, TWO_HOPS)[-1]
    assert answer.steps[0].query == "The desk of Nadia Okoro is in …." and "Brindle" in answer.answer


def test_what_is_doubted_is_withdrawn_at_once(folder):
    answer = run_with(folder, model := stating(f"{LEADER} Ada Lovelace helps."), ONE_HOP)[-1]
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
