"""Queries and sums that the model asks for: it sees the result or the error, and answers in words."""

import pytest
from rich.console import Console

from realm_cli.cli.view import RunView
from realm_cli.models import profile
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Computation, event_from_json, event_to_json
from tests.scripted import ScriptedModel, run_with

FILES = {
    "ferries.csv": "Ferry,Delays\n" + "".join(f"Gull {n},{n}\n" for n in range(1, 31)) + "Total,465\n",
    "lease.md": "The lease ends on 31 May 2027. Notice is due three months before the lease ends. "
    "Rent rose from $800 to $1,100. The deposit went from $3.2 million to $4.4 million.",
    "severance.md": "Severance is 5 weeks of pay, plus 2 weeks for each year of service.",
    "handbook.md": "# Receipts\n\nAny expense over $75 needs a receipt.",
    "expenses-2026.csv": "Item,Amount,Receipt\nTaxi,40,no\nHotel,310,yes\nDinner,96,no\nStamps,8,no\n",
}
TOTAL = "How many delays had the ferries in all?"
RESULT = "[@result of]"

pytestmark = pytest.mark.usefixtures("queries_in_process")


@pytest.fixture(scope="module")
def realm(indexed):
    return indexed(FILES)


def ask(realm, question, *queries, answer="NOT FOUND", **options):
    model = ScriptedModel(reply=[*(f"SQL: SELECT {query}" for query in queries), answer])
    return model, run_with(realm, model, question, **options)


def last_heard(model):
    """What realm said after the model's last query."""
    *_, before, after = model.prompts("reply")
    return after[len(before) :].partition("<|im_end|>")[2]


def test_a_table_that_fits_is_shown_whole(realm):
    model, _ = ask(realm, TOTAL)
    assert all(f"Gull {n}|{n}\n" in model.prompts("reply")[0] for n in range(1, 31))


def test_a_sheet_that_is_shown_as_a_table_is_not_shown_again_row_by_row(realm):
    model, _ = ask(realm, "Which lines of the expenses sheet break the rule on receipts?")
    assert model.prompts("reply")[0].count("Dinner") == 1


def test_the_answer_is_in_words_and_cites_the_row_that_matters(realm):
    query = "ferry, delays FROM ferries ORDER BY delays DESC LIMIT 1"
    words = f"Gull 30\nGull 30 had the most delays, with 30 {RESULT}."
    answer = ask(realm, "Which ferry had the most delays?", query, answer=words)[1][-1]
    assert (answer.answer, answer.detail) == ("Gull 30", "Gull 30 had the most delays, with 30 [1].")
    assert answer.computation == Computation(f"SELECT {query}", 30, [["ferry", "delays"], ["Gull 30", "30"]])
    assert [(cited.line, cited.quote) for cited in answer.citations] == [
        (31, "| Ferry: Gull 30 | Delays: 30 |")
    ]
    assert event_from_json(event_to_json(answer)) == answer


def test_a_sum_over_many_rows_cites_few(realm):
    words = f"465\nThe ferries had 465 delays in all {RESULT}."
    answer = ask(realm, TOTAL, "SUM(delays) FROM ferries", answer=words)[1][-1]
    assert (answer.answer, answer.computation.rows) == ("465", 30) and 1 <= len(answer.citations) <= 3


def test_the_terminal_shows_the_query_and_its_extent(realm):
    query = "SUM(delays) FROM ferries WHERE delays > 28"
    _, events = ask(realm, TOTAL, query, answer=f"59\nThe worst ferries had 59 delays {RESULT}.")
    view = RunView(out := Console(record=True, width=200))
    for event in events:
        view.show(event)
    shown = out.export_text()
    assert query in shown and "all 30 rows of ferries.csv, leaving out 1 of totals" in shown


@pytest.mark.parametrize(
    ("query", "paths", "cause"),
    [
        ("SUM(late) FROM ferries", [], "no such column"),
        ("SUM(delays) FROM ferries WHERE ferry = 'Tern'", [], "Tern"),
        ("text FROM passages", [], "passages"),
        ("SUM(delays) FROM ferries", ["lease.md"], "ferries"),
        ("950 * 12", ["lease.md"], "950 is in neither"),
    ],
    ids=["no such column", "no row matches", "realm's own table", "out of scope", "made-up figure"],
)
def test_a_query_that_fails_goes_back_with_its_cause_and_backs_nothing(realm, query, paths, cause):
    model, events = ask(realm, TOTAL, query, paths=paths)
    lead = prompts.FAILED.format(request=f"SQL: SELECT {query}", cause="")
    assert cause in last_heard(model).partition(lead)[2]
    assert events[-1].retrievals == 1


def test_the_model_may_query_again_even_with_no_pauses_left(realm):
    queries = ("SUM(late) FROM ferries", "SUM(delays) FROM ferries")
    _, events = ask(realm, TOTAL, *queries, answer=f"465\nThere were 465 delays {RESULT}.", max_pauses=0)
    assert (events[-1].answer, events[-1].computation.query) == ("465", f"SELECT {queries[1]}")


def test_a_filter_that_matches_no_row_is_told_as_that(realm):
    model, _ = ask(realm, TOTAL, "ferry FROM ferries WHERE delays > 40")
    assert "0 rows" in last_heard(model) and "Gull" not in last_heard(model)


def test_a_long_result_is_cut_to_its_budget_and_says_so(realm):
    model, _ = ask(realm, TOTAL, "a.ferry, b.ferry FROM ferries a, ferries b")
    assert model.count(last_heard(model)) < 1000 and "shown)" in last_heard(model)


@pytest.mark.parametrize(
    ("question", "query", "right", "wrong"),
    [
        ("When is notice due?", "date('2027-05-31', '-3 months')", "28 February 2027", "3 March 2027"),
        ("By how much did the rent rise?", "(1100 - 800) * 100 / 800", "37.5%", "27%"),
        ("By how much did the rent rise?", "1100 - 800", "$300", "$200"),
        ("By how much did the deposit rise?", "4400000 - 3200000", "$1.2 million", "$1.3 million"),
        ("I have 3 years of service. What severance do I get?", "5 + 2 * 3", "11 weeks", "13 weeks"),
    ],
)
def test_a_figure_stands_only_if_realm_worked_it_out(realm, question, query, right, wrong):
    def given(said, *queries):
        return ask(realm, question, *queries, answer=f"{said}\nIt comes to {said} by those terms.")[1][-1]

    answer = given(right, query)
    assert (answer.answer, answer.computation.rows) == (right, 0) and answer.citations
    assert given(wrong, query).status == given(right).status == "not_found"


def test_a_rule_from_one_document_drives_a_query_over_anothers_table(realm):
    words = (
        "Dinner\nAny expense over $75 needs a receipt [@handbook.md]. "
        f"Dinner cost 96 and has no receipt {RESULT}."
    )
    query = "item, amount FROM expenses WHERE amount > 75 AND receipt = 'no'"
    question = "Which lines of the expenses sheet break the rule on receipts?"
    answer = ask(realm, question, query, answer=words)[1][-1]
    assert (answer.answer, answer.withdrawn) == ("Dinner", [])
    assert [(cited.path.name, cited.line) for cited in answer.citations] == [
        ("handbook.md", 3),
        ("expenses-2026.csv", 4),
    ]


@pytest.mark.parametrize(("limits", "is_shown"), [((28, 20, 28), True), ((28, 20, 10), False)])
def test_a_profile_may_ask_that_a_second_query_confirms_a_result(realm, monkeypatch, limits, is_shown):
    monkeypatch.setitem(profile._PROFILES, "erring", profile.Profile(confirms_queries=True))
    queries = (f" SUM(delays) FROM ferries WHERE delays > {least}" for least in limits)
    model = ScriptedModel("NOT FOUND", name="erring", replies={"SELECT": lambda prompt: next(queries)})
    run_with(realm, model, TOTAL)
    assert ("\n59\n" in model.prompts("reply")[0]) is is_shown


def test_a_query_that_selects_more_columns_confirms_the_same_result(realm, monkeypatch):
    monkeypatch.setitem(profile._PROFILES, "erring", profile.Profile(confirms_queries=True))
    queries = [f" {columns} FROM ferries WHERE delays > 28" for columns in ("SUM(delays)", "1, SUM(delays)")]
    model = ScriptedModel("NOT FOUND", name="erring", replies={"SELECT": lambda prompt: queries.pop(0)})
    run_with(realm, model, TOTAL)
    assert "\n59\n" in model.prompts("reply")[0]
