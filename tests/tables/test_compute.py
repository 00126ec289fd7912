import pytest
from rich.console import Console

from realm_cli.cli.view import RunView
from realm_cli.reasoning.events import Computation, Step, event_from_json, event_to_json
from tests.scripted import ScriptedModel, of_kind, run_with

FERRIES = "Ferry,Delays\n" + "".join(f"Gull {number},{number}\n" for number in range(1, 31)) + "Total,465\n"
LEASE = (
    "The lease ends on 30 June 2027. Notice is due 90 days before the lease ends. "
    "Rent rose from $800 to $1,000. The deposit went from $3.2 million to $4.4 million."
)

pytestmark = pytest.mark.usefixtures("warm_encoders")


@pytest.fixture(scope="module")
def realm(indexed):
    return indexed({"ferries.csv": FERRIES, "lease.md": LEASE})


def ask(realm, question, *queries, label="fact everything", reason="", answer="", **options):
    model = ScriptedModel(reason, answer, label=label, replies={"SELECT": [f" {query}" for query in queries]})
    return model, run_with(realm, model, question, **options)


def test_an_extreme_comes_from_the_whole_table_and_cites_its_row(realm):
    _, events = ask(
        realm, "Which ferry had the most delays?", "ferry FROM ferries ORDER BY delays DESC LIMIT 1"
    )
    answer = events[-1]
    assert answer.answer == "Gull 30" and "all 30 rows of ferries.csv" in answer.detail
    assert answer.computation == Computation("SELECT ferry FROM ferries ORDER BY delays DESC LIMIT 1", 30)
    assert [(cited.line, cited.quote) for cited in answer.citations] == [
        (31, "| Ferry: Gull 30 | Delays: 30 |")
    ]
    assert of_kind(Step, events)[0].text == answer.computation.query
    assert event_from_json(event_to_json(answer)) == answer


def test_the_terminal_shows_the_query_its_extent_and_the_rows(realm):
    _, events = ask(realm, "How many delays in all?", "SUM(delays) FROM ferries WHERE delays > 28")
    view = RunView(out := Console(record=True, width=120))
    for event in events:
        view.show(event)
    shown = out.export_text()
    assert "SELECT SUM(delays) FROM ferries WHERE delays > 28" in shown
    assert "all 30 rows of ferries.csv, leaving out 1 of totals" in shown
    assert "Gull 29" in shown and "Gull 30" in shown


def test_a_failed_query_goes_back_with_its_error(realm):
    model, events = ask(
        realm, "How many delays in all?", "SUM(late) FROM ferries", "SUM(delays) FROM ferries"
    )
    assert events[-1].answer == "465" and "no such column: late" in model.prompts("SELECT")[1]


def test_no_total_is_given_from_a_few_rows(realm):
    bad = ("* FROM sqlite_master", "load_extension('x') FROM ferries", "text FROM passages", "1 FROM ferries")
    model, events = ask(realm, "How many delays in all?", *bad, reason="There were 30 delays.", answer="30")
    assert (events[-1].status, events[-1].computation, len(model.prompts("SELECT"))) == ("not_found", None, 3)


def test_a_query_that_reads_no_table_is_no_answer(realm):
    assert ask(realm, "How many ferry delays in all?", "42")[1][-1].status == "not_found"


def test_a_table_out_of_scope_is_not_queried(realm):
    model, _ = ask(realm, "How many ferry delays in all?", "SUM(delays) FROM ferries", paths=["lease.md"])
    assert not model.prompts("SELECT")


def test_a_yes_or_no_is_computed(realm):
    queries = ("ferry FROM ferries", "COUNT(*) > 0 FROM ferries WHERE delays > 40")
    assert (
        ask(realm, "Had any ferry over 40 delays?", *queries, label="yes-no everything")[1][-1].answer == "No"
    )


@pytest.mark.parametrize(
    ("question", "said", "query", "right", "cited"),
    [
        ("When is notice due?", "2 April 2027", "date('2027-06-30', '-90 days')", "2027-04-01", 2),
        ("When is notice due?", "1 April 2027", "date('2027-06-30', '-90 days')", "1 April 2027", 2),
        ("By how much did the rent rise?", "20%", "(1000 - 800) * 100 / 800", "25%", 1),
        ("By how much did the rent rise?", "25%", "(1000 - 800) / 800", "25%", 1),
        ("By how much did the rent rise?", "$300 a month", "1000 - 800", "$200 a month", 1),
        ("By how much did the deposit rise?", "$1.1 million", "4.4 - 3.2", "$1.2 million", 1),
        ("By how much did the deposit rise?", "$1.2 million", "4400000 - 3200000", "$1.2 million", 1),
        ("By how much did the deposit rise?", "$1.1 million", "4400000 - 3200000", "1,200,000", 1),
    ],
)
def test_arithmetic_on_cited_figures_is_computed(realm, question, said, query, right, cited):
    answer = ask(realm, question, query, label="fact lookup", reason=f"It is {said}.", answer=said)[1][-1]
    assert (answer.answer, answer.computation.rows, len(answer.citations)) == (right, 0, cited)


def test_arithmetic_on_made_up_figures_is_no_answer(realm):
    _, events = ask(realm, "What is the rent for a year?", "950 * 12", label="fact lookup", answer="$11,400")
    assert events[-1].status == "not_found"


def test_a_result_that_no_second_query_repeats_is_not_given(realm):
    queries = iter(f" SUM(delays) FROM ferries WHERE delays > {least}" for least in (28, 20, 10))
    model = ScriptedModel(label="fact everything", replies={"SELECT": lambda prompt: next(queries)})
    answer = run_with(realm, model, "How many delays in all?")[-1]
    assert (answer.status, answer.computation) == ("not_found", None)
