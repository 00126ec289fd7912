import pytest

from realm_cli.api import Realm
from realm_cli.errors import RealmError
from realm_cli.reasoning import prompts
from realm_cli.reasoning.events import Retrieved, Step, Wrote
from tests.scripted import ScriptedModel, of_kind, run_with

QUESTION = "Where does the leader of Project Lark sit?"
LEADER = "Who leads Project Lark? -> Nadia Okoro\n"
WRONG_THEN_RIGHT = f"{LEADER} Paris\n Brindle\nSo:"


def test_an_unsupported_step_is_rewound_and_answered_again_after_the_evidence(realm):
    model = ScriptedModel(WRONG_THEN_RIGHT, "Brindle")
    events = run_with(realm(), model, QUESTION)
    answer, final_prompt = events[-1], model.prompts[-1]
    assert [step.paused for step in answer.steps] == [False, True, False]
    assert answer.steps[1].signals["confidence"] == 1 and answer.steps[1].signals["support"] == 0
    assert answer.steps[1].query == "Where does Nadia Okoro sit?"
    assert (answer.status, answer.answer, answer.retrievals) == ("answered", "Brindle", 2)
    assert [(c.path.name, c.line, c.quote) for c in answer.citations] == [
        ("lark.md", 4, "It is led by Nadia Okoro."),
        ("nadia.md", 5, "Her desk is in the Brindle office."),
    ]
    assert "Paris" not in final_prompt and prompts.GUIDED_PROBE not in final_prompt
    assert final_prompt.endswith(
        "</retrieved>\nWhere does Nadia Okoro sit? -> Brindle\nSo: Where does Nadia Okoro sit?\nAnswer:"
    )


def test_a_passage_that_stands_alone_is_read_alone_and_asked_the_question_itself(realm):
    events = run_with(realm(), ScriptedModel(" Nadia Okoro\n", "Nadia Okoro"), "Who leads Project Lark?")
    assert [citation.path.name for citation in of_kind(Retrieved, events)[0].kept] == ["lark.md"]
    assert [step.text for step in events[-1].steps] == ["Who leads Project Lark? -> Nadia Okoro"]


def test_a_question_that_no_sentence_holds_gets_a_second_passage(realm):
    events = run_with(realm(), ScriptedModel(WRONG_THEN_RIGHT, "Brindle"), QUESTION)
    assert len(of_kind(Retrieved, events)[0].kept) >= 2


def test_the_streamed_pieces_spell_the_steps(realm):
    events = run_with(realm(), ScriptedModel(WRONG_THEN_RIGHT, "Brindle"), QUESTION)
    assert "".join(e.text for e in of_kind(Wrote, events)) == "".join(e.text for e in of_kind(Step, events))


@pytest.mark.parametrize(
    ("confidence", "paused"),
    [("100", False), ("5", True), ("0.95", False), ("1.0", False), ("0.1", True), ("no idea", False)],
)
def test_low_confidence_pauses_a_supported_step(realm, confidence, paused):
    model = ScriptedModel(f"{LEADER} Nadia Okoro\nSo:", "Nadia Okoro", confidence=confidence)
    assert run_with(realm(threshold=0.35), model, "Who leads Project Lark?")[-1].steps[0].paused is paused


def test_no_pause_is_made_past_the_limit(realm):
    answer = run_with(realm(max_pauses=0), ScriptedModel(WRONG_THEN_RIGHT, "Paris"), QUESTION)[-1]
    assert (answer.status, answer.retrievals, answer.answer) == ("not_found", 1, "")
    assert "no pauses are left" in answer.steps[1].decision and answer.closest


def test_a_query_says_what_a_pronoun_stands_for(realm):
    model = ScriptedModel(f"{LEADER}Where is her desk? -> unknown\n Brindle\nSo:", "Brindle")
    answer = run_with(realm(), model, "Where is the boss of the weather buoy work?")[-1]
    assert answer.steps[1].query == "Where is her desk? Nadia Okoro"


def test_a_repeated_sub_question_ends_the_steps(realm):
    answer = run_with(realm(), ScriptedModel(LEADER * 9, "Nadia Okoro"), "Who leads Project Lark?")[-1]
    assert (len(answer.steps), answer.status) == (1, "answered")


def test_path_limits_every_search(realm):
    events = run_with(realm(), ScriptedModel(WRONG_THEN_RIGHT, "Brindle"), QUESTION, paths=["lark.md"])
    assert (events[-1].sources, events[-1].status) == (["lark.md"], "not_found")


@pytest.mark.parametrize("scope", [{"paths": ["nowhere/"]}, {"paths": ["lark.md"], "types": ["pdf"]}])
def test_a_filter_that_leaves_no_file_is_named_and_costs_no_tokens(realm, scope):
    model = ScriptedModel(WRONG_THEN_RIGHT, "Brindle")
    _, notice, answer = run_with(realm(), model, QUESTION, **scope)
    assert "No indexed file" in notice.message
    assert (answer.status, answer.tokens, model.prompts) == ("not_found", 0, [])


@pytest.mark.parametrize("strategy", ["realm", "single", "ircot"])
@pytest.mark.parametrize("spare", [0, 20, 60, 100, 140, 200, 300])
def test_a_tight_context_never_overflows_or_loses_the_question(realm, strategy, spare):
    measure = ScriptedModel("", "Brindle")
    run_with(realm(), measure, QUESTION, strategy=strategy, paths=["nothing"], always_answer=True)
    longest = max(measure.mark(), *map(measure.count, measure.prompts))
    model = ScriptedModel(WRONG_THEN_RIGHT, "Brindle", context_size=longest + 160 + spare)
    run_with(realm(), model, QUESTION, strategy=strategy)
    assert f"Question: {QUESTION}" in model.prompts[-1] and " sit?" in model.prompts[-1][-60:]


def test_a_question_that_cannot_fit_is_refused(realm):
    with pytest.raises(RealmError, match="does not fit"):
        run_with(realm(), ScriptedModel("", context_size=2048), "Is it a b? " * 150)


def test_single_reads_five_whole_passages_once(realm):
    events = run_with(realm(), ScriptedModel("", "Nadia Okoro"), "Who leads Project Lark?", strategy="single")
    (retrieved,) = of_kind(Retrieved, events)
    assert len(retrieved.kept) == 5 and not events[-1].steps
    assert retrieved.kept[0].quote == "Project Lark builds a weather buoy. It is led by Nadia Okoro."


def test_ircot_reads_two_new_passages_after_each_of_at_most_five_steps(realm):
    script = "".join(f"What about thing {n}? -> answer\n" for n in range(9))
    model = ScriptedModel(script, "Brindle")
    events = run_with(realm(), model, QUESTION, strategy="ircot")
    assert "thing 0" not in model.prompts[-1] and model.prompts[-1].count("Where does a project") == 6
    kept = [[citation.path for citation in event.kept] for event in of_kind(Retrieved, events)]
    assert [len(paths) for paths in kept] == [2, 2, 2, 2, 2, 0]  # the folder has ten passages
    assert len({path for paths in kept for path in paths}) == 10


def test_none_sees_no_document(realm):
    model = ScriptedModel("", "Canberra")
    answer = run_with(realm(), model, "What is the capital of Australia?", strategy="none")[-1]
    assert (answer.answer, answer.citations, answer.searches) == ("Canberra", [], 0)
    assert "<retrieved>" not in model.prompts[-1]


def test_a_pause_brings_evidence_under_treehop_too(folder):
    realm = Realm(folder._directory, hops=0, hop_method="treehop")
    model = ScriptedModel("Where is the desk of Nadia Okoro? -> Paris\n Brindle\n", "Brindle")
    assert run_with(realm, model, QUESTION)[-1].retrievals == 2
