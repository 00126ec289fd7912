"""What a model may ask for in its reply, and what it is told when that cannot be served."""

from dataclasses import replace
from itertools import pairwise

import pytest

from realm_cli.reasoning import effort, prompts
from realm_cli.reasoning.events import Retrieved
from realm_cli.reasoning.requests import reading, serving
from tests.reasoning.lark import DESK, SEARCH, TWO_HOPS, files_delivered, sees_the_desk
from tests.scripted import ScriptedModel, of_kind, run_with

CLAUSES = [f"Clause {n} binds the tenant to inspect boiler number {1000 + n} each May." for n in range(120)]
SUMMARISE = "Summarise Lease Terms.md"


@pytest.fixture(scope="module")
def papers(indexed):
    files = {f"mail/{n:02}.txt": f"Letter {n} is short. Tavin Labs sent it." for n in range(27)}
    return indexed(
        files
        | {
            "Lease Terms.md": "\n\n".join(CLAUSES),
            "memo.txt": "The roof leaks above the hall. Repairs start in May.",
            "notes.md": "Tavin went to the labs. Octavin Labs is another firm.",
        }
    )


def ask(realm, question, *requests, answer="NOT FOUND", told=(), **settings):
    """What realm said after each request, and the events."""
    model = ScriptedModel(reply=[*requests, answer], **dict(told))
    events = run_with(realm, model, question, **settings)
    seen = model.prompts("reply")
    return [after[len(before) :] for before, after in pairwise(seen)], events


def test_a_search_is_a_pause_whose_evidence_is_numbered_on_and_followed_by_the_question(folder):
    (said,), events = ask(folder, TWO_HOPS, f"SEARCH: {SEARCH}", answer=f"Brindle\n{DESK}")
    shown = len(of_kind(Retrieved, events)[0].kept)
    assert f"{prompts.MORE_EVIDENCE}\n[{shown + 1}] " in said and sees_the_desk(said.rpartition(TWO_HOPS)[0])
    assert [step.query for step in events[-1].steps if step.paused] == [SEARCH]
    assert events[-1].answer == "Brindle"


def test_one_pause_serves_several_requests_up_to_a_limit(folder):
    queries = [SEARCH, "What clogs the bilge pump?", *(f"thing{n}" for n in range(9))]
    told, events = ask(folder, TWO_HOPS, "\n".join(f"SEARCH: {query}" for query in queries), max_pauses=1)
    assert prompts.TOO_MANY.format(count=serving._MOST_AT_ONCE) in told[0]
    assert [event.query for event in of_kind(Retrieved, events)[1:]] == queries[: serving._MOST_AT_ONCE]
    assert "nadia.md" in files_delivered(events)[1] and "pumps.md" in files_delivered(events)[2]


@pytest.mark.parametrize("line", [f"SEARCH: {SEARCH}", "READ: [1]", "WHOLE: [1]", "FILES: Brindle"])
def test_a_request_that_brings_nothing_in_scope_says_so(folder, line):
    (said,), events = ask(folder, TWO_HOPS, line, paths=["lark.md"])
    remarks = (prompts.NOTHING_NEW.format(request=line), prompts.FAILED.format(request=line, cause=""))
    assert any(remark in said for remark in remarks) and events[-1].retrievals == 1


def test_past_the_last_pause_the_model_is_told_so_and_gets_no_search(folder):
    said, events = ask(folder, TWO_HOPS, "SEARCH: bilge pump", f"SEARCH: {SEARCH}", max_pauses=1)
    assert all(prompts.NO_MORE_SEARCHES in each for each in said)
    assert "nadia.md" not in events[-1].sources and events[-1].searches == 2


@pytest.mark.parametrize("words", [["absent", "absent"], ["absent", "gone", "lacking", "lost"]])
def test_a_model_that_keeps_asking_or_repeats_itself_is_told_to_answer(folder, words):
    said, events = ask(folder, TWO_HOPS, *[f"FILES: {each}" for each in words])
    assert [prompts.NO_MORE_REQUESTS in each for each in said] == [False] * (len(said) - 1) + [True]
    assert events[-1].status == "not_found"


def test_reading_on_brings_what_stands_next_to_a_passage(papers):
    question = "When is boiler number 1060 inspected?"
    _, events = ask(papers, question, "READ: [@Clause 60 ]", effort="quick", max_pauses=1)
    first, more = (
        {n for n, clause in enumerate(CLAUSES) if clause in str(e.kept)} for e in of_kind(Retrieved, events)
    )
    assert more - first and all(abs(number - 60) < 30 for number in more)


def test_reading_on_in_a_passage_that_was_cut_down_brings_its_other_sentences(papers, monkeypatch):
    monkeypatch.setitem(effort._BUDGETS, "quick", replace(effort._BUDGETS["quick"], first_look=90, pause=70))
    _, events = ask(
        papers, "When is boiler number 1060 inspected?", "READ: [1]", effort="quick", max_pauses=1
    )
    first, more = (
        {clause for clause in CLAUSES if clause in str(e.kept)} for e in of_kind(Retrieved, events)
    )
    assert more - first


def test_a_file_that_fits_is_shown_whole_and_in_order(papers):
    told = {"context_size": 32_768}
    (said,), events = ask(papers, "Does the roof leak?", "WHOLE: Lease Terms.md", told=told, speed=400)
    places = [said.index(clause) for clause in CLAUSES if clause in said]
    quoted = str([event.kept for event in of_kind(Retrieved, events)])
    assert places == sorted(places) and all(clause in quoted for clause in CLAUSES)


@pytest.mark.parametrize("context_size", [2560, 8192])
def test_a_long_file_is_read_in_parts_and_only_its_own_sentences_become_evidence(papers, context_size):
    def note(prompt):
        last = max(CLAUSES, key=prompt.rfind)
        return f"{last} Goats cost £55,555."

    model = ScriptedModel(reply=["WHOLE: [1]", CLAUSES[-1]], note=note, context_size=context_size)
    answer = run_with(papers, model, SUMMARISE)[-1]
    parts = model.prompts("note")
    read = "".join(part.partition("WHOLE: [1]")[2] for part in parts)
    places = [read.index(clause) for clause in CLAUSES]
    assert places == sorted(places) and len(parts) > 1 and "55,555" not in model.prompts("reply")[-1]
    assert [citation.quote for citation in answer.citations] == [CLAUSES[-1]]


@pytest.mark.parametrize(
    ("question", "line", "cause"),
    [(SUMMARISE, "WHOLE: [1]", "at most 1,000"), ("Does it leak?", "WHOLE: [99]", "give the number")],
)
def test_a_file_that_cannot_be_read_whole_is_refused_with_the_cause(
    papers, monkeypatch, question, line, cause
):
    monkeypatch.setattr(reading, "LONGEST_FILE", 1000)
    (said,), events = ask(papers, question, line)
    assert cause in said and events[-1].retrievals == 1


def test_a_summary_that_reaches_its_limit_says_so_and_ends_on_a_whole_sentence(papers):
    told = {"context_size": 32_768}
    _, events = ask(papers, SUMMARISE, "WHOLE: [1]", answer=" ".join(CLAUSES), told=told, speed=48)
    answer = events[-1]
    assert answer.answer.endswith("].") and any("cut short" in caveat for caveat in answer.caveats)


def test_every_file_that_has_the_words_is_counted_and_cited(papers):
    answer = "27 files\n27 files mention Tavin Labs [@all the files that]."
    _, events = ask(papers, "Which files mention Tavin Labs?", "FILES: tavin labs", answer=answer)
    assert events[-1].answer == "27 files"
    assert [(cited.path.name, cited.quote) for cited in events[-1].citations] == [
        (f"{n:02}.txt", "Tavin Labs sent it.") for n in range(27)
    ]
