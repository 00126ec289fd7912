"""Questions that a search for passages cannot answer: summaries, and which files mention something."""

import pytest

from realm_cli.errors import RealmError
from realm_cli.reasoning import summary
from tests.scripted import ScriptedModel, run_with

CLAUSES = [f"Clause {n} binds the tenant to inspect boiler number {1000 + n} each May." for n in range(120)]


@pytest.fixture(scope="module")
def papers(indexed):
    files = {f"mail/{n:02}.txt": f"Letter {n} is short. Tavin Labs sent it." for n in range(25)}
    return indexed(
        files
        | {
            "Lease Terms.md": "\n\n".join(CLAUSES),
            "memo.txt": "The roof leaks above the hall. Repairs start in May.",
            "notes.md": "Tavin went to the labs. Octavin Labs is another firm.",
        }
    )


def summariser(said, **told):
    return ScriptedModel(said, label="summary lookup", **told)


@pytest.mark.parametrize("context_size", [2048, 8192])
def test_a_long_file_is_read_whole_and_in_order(papers, context_size):
    model = summariser([f"{CLAUSES[0]} It cost £55,555.", CLAUSES[-1]], context_size=context_size)
    answer = run_with(papers, model, "Summarise Lease Terms.md")[-1]
    read = "".join(model.prompts("reason"))
    places = [read.index(clause) for clause in CLAUSES]
    assert places == sorted(places) and len(answer.steps) > 1
    assert "55,555" not in answer.answer and answer.sources == ["Lease Terms.md"]
    assert [citation.quote for citation in answer.citations] == [CLAUSES[0], CLAUSES[-1]]


@pytest.mark.parametrize(
    ("question", "paths"),
    [
        ("Summarize MEMO.TXT.", []),
        ("please give me a summary of ./memo.txt in two sentences", []),
        ("Fasse memo.txt zusammen", []),
        ("Summarise this file", ["Lease Terms.md"]),
    ],
)
def test_the_ways_to_name_a_file(papers, question, paths):
    model = summariser("The roof leaks.")
    answer = run_with(papers, model, question, paths=paths)[-1]
    assert answer.sources == (paths or ["memo.txt"]) and not model.prompts("confidence")


def test_a_subject_is_searched_for_as_usual(papers):
    answer = run_with(papers, summariser("The roof leaks."), "Summarise the state of the roof")[-1]
    assert (answer.answer, answer.citations[0].path.name) == ("The roof leaks [1].", "memo.txt")


def test_a_file_past_the_limit_is_refused_before_any_reading(papers, monkeypatch):
    monkeypatch.setattr(summary, "LONGEST_FILE", 1000)
    with pytest.raises(RealmError, match="at most 1,000"):
        run_with(papers, model := summariser(""), "Summarise Lease Terms.md")
    assert not model.prompts("reason")


def test_every_file_that_mentions_the_words_is_listed_and_the_model_reads_none(papers):
    model = ScriptedModel(label='files "tavin labs"')
    answer = run_with(papers, model, "Which files mention Tavin Labs?")[-1]
    assert answer.answer.splitlines() == [f"- mail/{n:02}.txt [{n + 1}]" for n in range(25)]
    assert {citation.quote for citation in answer.citations} == {"Tavin Labs sent it."}
    assert [kind for kind, _ in model.calls] == ["label"]


@pytest.mark.parametrize(("words", "paths"), [("Arden Group", []), ("Tavin Labs", ["memo.txt"])])
def test_words_that_no_file_in_scope_has_are_not_found(papers, words, paths):
    model = ScriptedModel(label=f'files "{words}"')
    answer = run_with(papers, model, f"Which files mention {words}?", paths=paths)[-1]
    assert (answer.status, answer.guess, answer.citations) == ("not_found", "", [])
