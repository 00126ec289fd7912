import pytest

from realm_cli.errors import RealmError
from realm_cli.reasoning import summary
from tests.scripted import ScriptedModel, run_with

CLAUSES = [
    f"Clause {n} binds the tenant to inspect boiler number {1000 + n} every winter." for n in range(300)
]


@pytest.fixture(scope="module")
def papers(indexed):
    return indexed(
        {
            "Lease Terms.md": "\n\n".join(CLAUSES),
            "memo.txt": "The roof leaks above the hall. Repairs start in May.",
            "a/memo.txt": "Alpha wrote this.",
            "a/notes.md": "Alpha has a red door.",
            "b/notes.md": "Beta has a blue door.",
        }
    )


def test_a_long_file_is_read_whole_and_in_order(papers):
    model = ScriptedModel("", f"{CLAUSES[0]} {CLAUSES[299]} It was signed by Ada Byron.", context_size=2048)
    answer = run_with(papers, model, "Summarise the lease terms")[-1]
    read = "".join(model.prompts)
    places = [read.index(clause) for clause in CLAUSES]
    assert places == sorted(places) and len(answer.steps) > 2 and answer.searches == 0
    assert "Ada Byron" not in answer.answer and CLAUSES[299] in answer.answer
    assert [citation.quote for citation in answer.citations] == [CLAUSES[0], CLAUSES[299]]


@pytest.mark.parametrize(
    ("question", "paths"),
    [
        ("Summarize MEMO.TXT.", []),
        ("please give me a summary of ./memo.txt in two sentences", []),
        ("Summarise this file", ["/memo.txt"]),
    ],
)
def test_the_ways_to_name_a_file(papers, question, paths):
    answer = run_with(papers, ScriptedModel("", "The roof leaks."), question, paths=paths)[-1]
    assert (answer.answer, answer.sources, answer.searches) == ("The roof leaks. [1]", ["memo.txt"], 0)


def test_a_subject_is_searched_for_as_usual(papers):
    assert run_with(papers, ScriptedModel("", "The roof leaks."), "Summarise the state of the roof")[
        -1
    ].searches


def test_a_file_that_is_not_indexed_is_named(papers):
    with pytest.raises(RealmError, match=r"called mmeo\.txt"):
        run_with(papers, ScriptedModel(""), "Summarise mmeo.txt")


def test_a_name_that_two_files_have_needs_its_folder(papers):
    with pytest.raises(RealmError, match=r"a/notes\.md, b/notes\.md"):
        run_with(papers, ScriptedModel(""), "Summarise notes.md")
    assert run_with(papers, ScriptedModel("", "Beta has a door."), "Summarise b/notes.md")[-1].sources == [
        "b/notes.md"
    ]


def test_a_file_past_the_limit_is_refused_before_any_reading(papers, monkeypatch):
    monkeypatch.setattr(summary, "LONGEST_FILE", 1000)
    with pytest.raises(RealmError, match="up to 1,000"):
        run_with(papers, model := ScriptedModel(""), "Summarise Lease Terms.md")
    assert not model.prompts
