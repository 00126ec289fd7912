"""The check, with the real checker: it keeps what is true, and stops what is not."""

import re

import pytest

from realm_cli.config import DEFAULT_CHECKER
from realm_cli.reasoning.protocol import without_marks
from tests.scripted import ScriptedModel, run_with

CODE = "```sh\npumpctl stop\n  pumpctl flush --filter\n```"
CITIES = "- Oslo\n- Bern\n- Graz\n- Lyon\n- Cork"
PROBATION = "Die Probezeit dauert für alle neuen Mitarbeiter sechs Monate, und sie wird nicht verlängert."
FILES = {
    "ana.md": "# Ana\n\nAna leads the Oslo office.",
    "oslo.md": "# Oslo office\n\nThe Oslo office opened in 2019.",
    "offices.md": f"# Offices\n\nWe have offices in:\n\n{CITIES}\n",
    "leave.md": "# Leave\n\nStaff get 25 days of annual leave. After three years they get 28 days. "
    "Unused leave is not paid out.",
    "changelog.md": "# Changelog\n\n## 2.1\n\n### Added\n\nThe option to export reports.\n",
    "pump.md": f"# Flushing the pump\n\nFlush the pump like this:\n\n{CODE}\n",
    "minutes.md": "# Board meeting of 3 May 2024\n\nThe board decided to close the canteen.",
    "travel.md": "# Travel\n\nA hotel may cost up to £500. Trips are approved by the team lead. "
    "Travel documents must not contain card numbers. Contractors need a manager's signature for taxis. "
    "Staff may take taxis after midnight.",
    "nda.md": "# Agreement\n\nConfidential Information does not include information that is already public. "
    "No personal information may be stored on laptops. The fee is $500.",
    "severance.md": "# Severance\n\nSeverance is 4 weeks of pay, plus 1 week for each year of service.",
    "cycles.md": "# Service cycles\n\nWe work in 6-week cycles.",
    "haulage.md": "# Haulage contract\n\nThe Carrier is paid $3 a mile for trailers.",
    "phones.md": "# Phones\n\nThe phone allowance is $40 a month.",
    "expenses.csv": "Item,Amount\nPhone allowance,55\nPhone case,12\nTrips approved by director,3\n",
    "probe.md": PROBATION,
    "tavin/holidays.md": "Everyone has 27 days of paid leave a year.",
}


@pytest.fixture(scope="module")
def office(indexed):
    return indexed(FILES, hops=0)


def ask(office, files, question, *replies, **told):
    model = ScriptedModel(reply=list(replies), **told)
    return run_with(office, model, question, paths=files.split(), checker=DEFAULT_CHECKER)[-1]


# Files, question, the model's answer, and the words that it points to if it is doubted.
TRUE = {
    "a yes that only says the question again": (
        "leave.md",
        "I have been here four years. Am I affected by the rule on three years?",
        "Yes, you are affected by the rule. After three years they get 28 days [1].",
        "",
    ),
    "joins two passages": (
        "ana.md oslo.md",
        "When did the office that Ana leads open?",
        "2019\nAna leads the Oslo office [@ana.md], which opened in 2019 [@oslo.md].",
        ["Ana leads the Oslo office", "opened in 2019"],
    ),
    "applies a rule to the asker's case": (
        "leave.md",
        "I have been here four years. How much leave do I get?",
        "28 days\nYou have been here four years, so you get 28 days [1].",
        ["After three years they get 28 days"],
    ),
    "compares versions": (
        "changelog.md",
        "Can version 2.4 export reports?",
        "Yes\n2.4 is later than 2.1, so the option is there [1].",
        ["The option to export reports"],
    ),
    "rests on list items": (
        "offices.md",
        "Where are our offices?",
        "There are five offices [1]:\n" + CITIES.replace("\n", " [1]\n") + " [1]",
        ["We have offices in"],
    ),
    "rests on lines of code": ("pump.md", "How do I flush the pump?", f"Run these [1]:\n{CODE}", []),
    "takes a date from a heading": (
        "minutes.md",
        "When was it decided to close the canteen?",
        "3 May\nIt was decided on 3 May [1].",
        ["The board decided to close the canteen"],
    ),
    "ends with the clause that answers": (
        "travel.md",
        "Who approves a trip with a hotel?",
        "A hotel may cost up to £500, and trips are approved by the team lead [1].",
        [],
    ),
    "says what something does not include": (
        "nda.md",
        "Is public information confidential?",
        "No\nConfidential Information does not include information that is already public [1].",
        [],
    ),
    "begins with No": (
        "nda.md",
        "What may not be on laptops?",
        "No personal information may be stored on laptops [1].",
        [],
    ),
    "says what documents must not contain": (
        "travel.md",
        "What is the rule on card numbers?",
        "Travel documents must not contain card numbers [1].",
        [],
    ),
    "paraphrases": (
        "travel.md",
        "Who signs off?",
        "The team lead\nIt is the team lead who signs off trips [1].",
        [],
    ),
    "takes its subject from a folder's name": (
        "tavin/",
        "How much leave do Tavin staff get?",
        "27 days\nTavin staff get 27 days of paid leave a year [1].",
        [],
    ),
    "stands beside rows of expenses": (
        "phones.md expenses.csv",
        "What is the phone allowance?",
        "$40 a month\nThe phone allowance is $40 a month [@phones.md].",
        [],
    ),
    "gives the wrong number": (
        "ana.md oslo.md",
        "When did the Oslo office open?",
        "2019\nThe Oslo office first opened its doors in 2019 [@ana.md].",
        [],
    ),
}


@pytest.mark.parametrize(("files", "question", "reply", "words"), TRUE.values(), ids=TRUE)
def test_a_true_answer_is_kept_whole(office, files, question, reply, words):
    answer = ask(office, files, question, reply, "\n".join(f'QUOTE: [@{each}] "{each}"' for each in words))
    given, written = f"{answer.answer}\n{answer.detail}", re.sub(r"\[@.*?\]", "[1]", reply)
    assert without_marks(given).split() == without_marks(written).split()
    assert answer.citations and (answer.withdrawn, answer.caveats) == ([], [])


def test_a_source_number_of_two_digits_is_no_figure(folder):
    model = ScriptedModel("The rule on where a project leader does sit is a rule that says [11].")
    answer = run_with(folder, model, "Where does a project leader sit?", effort="thorough", speed=400)[-1]
    assert "\n[11] " in model.prompts("reply")[0] and answer.citations and len(model.prompts("reply")) == 1


FALSE = {
    "another unit": ("leave.md", "How much leave is there?", "Staff get 25 weeks of annual leave [1]."),
    "another currency": ("travel.md", "What may a hotel cost?", "A hotel may cost up to $500 [1]."),
    "the opposite": ("leave.md", "What of unused leave?", "Any unused leave is paid out [1]."),
    "the opposite, in few words": ("leave.md", "What of unused leave?", "Unused leave is paid out [1]."),
    "another person": ("travel.md", "Who approves?", "Trips are approved by the finance director [1]."),
    "another person, with a table in view": (
        "travel.md expenses.csv",
        "Trips approved by which director?",
        "Trips are approved by the finance director [@travel.md].",
    ),
    "a figure of something else": (
        "leave.md travel.md",
        "How much leave?",
        "Staff get 500 days of annual leave.",
    ),
    "a bare yes": ("leave.md", "Is unused leave paid out?", "Yes"),
    "another owner": (
        "tavin/",
        "How much leave do Arden staff get?",
        "Arden staff get 27 days of paid leave [1].",
    ),
    "a sum in the head, whose figure another passage has": (
        "severance.md cycles.md",
        "I have 3 years of service. How many weeks of severance do I get?",
        "6 weeks\nWith 3 years of service you get 6 weeks of severance [@severance.md].",
    ),
    "a rate for another subject": (
        "haulage.md",
        "What is the mileage rate for staff cars?",
        "$3 a mile\nStaff are paid $3 a mile for their cars [1].",
    ),
    "a row of expenses in place of the rule": (
        "phones.md expenses.csv",
        "What is the phone allowance?",
        "$55 a month\nThe phone allowance is $55 a month [@phones.md].",
    ),
    "the remnant of a list": (
        "offices.md",
        "Where are our offices?",
        "There are five offices [1]:\n- Oslo\n- Bern\n- Rome\n- Riga\n- Kyiv",
    ),
    "a name whose only reason is false": ("ana.md", "Who founded it?", "Ana\nAna founded it in 2001 [1]."),
}


@pytest.mark.parametrize(("files", "question", "reply"), FALSE.values(), ids=FALSE)
def test_a_false_answer_is_stopped_and_shown_as_withdrawn(office, files, question, reply):
    answer = ask(office, files, question, reply)
    assert (answer.status, answer.answer, answer.citations) == ("not_found", "", [])
    assert answer.withdrawn and all(sentence in answer.guess for sentence in answer.withdrawn)


@pytest.mark.parametrize(
    ("files", "kept", "false"),
    [
        ("nda.md", "No personal information may be stored on laptops.", "The fee is $500 (excluding VAT)."),
        ("travel.md", "Staff may take taxis after midnight.", "Staff need a manager's signature for taxis."),
        ("leave.md", "Staff get 25 days of annual leave.", "They get 28 days, which rose in 2019."),
        ("pump.md", f"Flush the pump like this:\n{CODE}", "```sh\nvalvetool reset. Then reboot\n```"),
    ],
    ids=["a bracket", "another case's condition", "a last clause", "code"],
)
def test_a_sentence_is_withdrawn_whole_and_never_trimmed(office, files, kept, false):
    answer = ask(office, files, "What are the rules?", f"{kept}\n{false}")
    assert without_marks(f"{answer.answer} {answer.detail}").split() == kept.split()
    assert answer.withdrawn == [false] and "withdrawn" in answer.caveats[0]


@pytest.mark.parametrize(("count", "status"), [(1, "answered"), (2, "not_found")])
def test_an_uncited_count_must_be_the_result_and_not_the_number_of_a_row(office, count, status):
    query = "SQL: SELECT COUNT(*) FROM expenses WHERE amount > 50"
    answer = ask(
        office, "expenses.csv", "How many phone items cost over 50?", query, f"{count} phone items do."
    )
    assert answer.status == status


@pytest.mark.parametrize(("claim", "status"), [("Unpaid", "answered"), ("Paid", "not_found")])
def test_a_copied_sentence_passes_unjudged_only_in_whole_words(indexed, claim, status):
    folder = indexed({"leave.md": "Unpaid leave lasts for four weeks, by agreement."})
    model = ScriptedModel(reply=f"{claim} leave lasts for four weeks [1].", judgement=0)
    assert run_with(folder, model, "How long does paid leave last?")[-1].status == status


def test_a_source_number_that_stands_for_a_word_keeps_its_place(office):
    answer = ask(office, "oslo.md", "When did it open?", "According to [1], the Oslo office opened in 2019.")
    assert answer.answer == "According to [1], the Oslo office opened in 2019."


def test_a_count_does_not_stay_above_a_list_that_was_cut(office):
    reply = "There are five offices [1]:\n- Oslo\n- Bern\n- Graz\n- Lyon\n- Kyiv"
    answer = ask(office, "offices.md", "Where are our offices?", reply)
    assert answer.withdrawn == ["There are five offices:", "- Kyiv"] and answer.answer.startswith("- Oslo")


@pytest.mark.parametrize(("judgement", "status"), [(0, "not_found"), (1, "answered")])
def test_the_model_judges_a_language_that_the_checker_cannot_read(office, judgement, status):
    reply = "Ja\nFür neue Mitarbeiter dauert die Probezeit sechs Monate, und das ist nicht zu verlängern [1]."
    answer = ask(office, "probe.md", "Dauert die Probezeit sechs Monate?", reply, judgement=judgement)
    assert answer.status == status
