import pytest

from realm_cli.reasoning.events import Notice
from realm_cli.reasoning.intent import wants_explanation
from realm_cli.text.wording import is_stated
from tests.scripted import ScriptedModel, of_kind, run_with


@pytest.mark.parametrize(
    ("question", "guess"),
    [
        ("Who leads Project Lark?", "Ada Lovelace"),  # from memory
        ("Who leads Project Lark?", "Project Lark is led by Nadia Smith"),
        ("Is Project Lark funded by NASA?", "Yes"),
        ("Is the bilge pump's filter on or not?", "off"),
        ("What does the pier weigh?", "3912"),  # the sum of two numbers, though nothing asks for one
        ("Why was Project Lark cancelled?", "The evidence does not say why. Project Lark builds a buoy."),
        ("When was the pier built?", "1951"),  # nearly right
        ("What is the capital of Australia?", "Brindle"),  # in the evidence, about something else
        ("Is Mercury larger than Mars?", "no"),
        ("Who leads Project Lark?", "Project Lark"),  # an echo, with no choice on offer
        ("Who leads Project Lark?", "Not found."),
        ("Who leads Project Lark?", ""),
        ("Why is the sky blue?", "Air scatters short wavelengths more strongly."),
    ],
)
def test_an_answer_that_the_evidence_does_not_back_is_not_found(realm, question, guess):
    answer = run_with(realm(), ScriptedModel("", guess), question)[-1]
    assert (answer.status, answer.answer, answer.citations) == ("not_found", "", [])


@pytest.mark.parametrize(
    "guess",
    [
        "Nadia Okoro (according to the provided evidence)",
        "Based on the retrieved documents, the person in charge is Nadia Okoro.",
        "$\\boxed{\\text{Nadia Okoro}}$",
        "The leader of Project Lark is:\n\n**Nadia Okoro**",
    ],
)
def test_wording_around_a_right_answer_does_no_harm(realm, guess):
    answer = run_with(realm(), ScriptedModel("", guess), "Who leads Project Lark?")[-1]
    assert "Nadia Okoro" in answer.answer and not set(answer.answer) & set("*$:")
    assert [citation.quote for citation in answer.citations] == ["It is led by Nadia Okoro."]


@pytest.mark.parametrize(
    ("statement", "text"), [("5.2", "version 2.5"), ("-5", "5 degrees"), ("on", "it is off")]
)
def test_a_value_that_only_looks_alike_is_not_stated(statement, text):
    assert not is_stated(statement, "", text)


@pytest.mark.parametrize(("guess", "given"), [("Ada Lovelace", "Ada Lovelace"), ("not found", "a guess")])
def test_always_answer_gives_the_best_guess(realm, guess, given):
    answer = run_with(realm(), ScriptedModel("", guess), "Who leads Project Lark?", always_answer=True)[-1]
    assert (answer.status, answer.answer, answer.citations) == ("answered", given, [])


@pytest.mark.parametrize(
    ("guess", "status"),
    [("12 years", "answered"), ("1962 - 1950 = 12", "answered"), ("14 years", "not_found")],
)
def test_a_number_may_be_computed_from_the_evidence(realm, guess, status):
    script = "When was the pier built? -> 1950\nWhen was the lighthouse built? -> 1962\nSo:"
    question = "How many years after the pier was the lighthouse built?"
    assert run_with(realm(), ScriptedModel(script, guess), question)[-1].status == status


def test_an_explanation_cites_each_sentence_and_loses_an_invented_one(realm):
    guess = "The pump stops when its filter clogs. It was made by Acme Marine. Weed clogs it in summer."
    answer = run_with(realm(), ScriptedModel("", guess), "Why does the bilge pump stop?")[-1]
    assert answer.answer == "The pump stops when its filter clogs. [1] Weed clogs it in summer. [2]"
    assert [citation.quote for citation in answer.citations] == [
        "The bilge pump stops when its filter clogs.",
        "Weed clogs the filter in summer.",
    ]


def test_a_flag_made_of_the_questions_words_is_an_answer_and_an_echo_is_not():
    question, text = (
        "Which flag stops it dumping role passwords?",
        "--no-role-passwords omits role passwords.",
    )
    assert [is_stated(guess, question, text) for guess in ("--no-role-passwords", "role passwords")] == [
        True,
        False,
    ]


def test_a_passage_retrieved_twice_is_among_the_closest_once(realm):
    model = ScriptedModel("Who leads Project Lark? -> Ada Byron\n Ada Byron\n", "Ada Byron")
    answer = run_with(realm(), model, "Who leads Project Lark?")[-1]
    assert answer.retrievals == 2 and [c.path.name for c in answer.closest].count("lark.md") == 1


def test_a_cited_file_that_has_changed_is_named(indexed):
    realm = indexed({"a.md": "The gate code is 4471."})
    first = run_with(realm, ScriptedModel("", "4471"), "What is the gate code?")
    first[-1].citations[0].path.write_text("The gate code is now 9020.")
    second = run_with(realm, ScriptedModel("", "4471"), "What is the gate code?")
    assert not of_kind(Notice, first)
    assert "a.md has changed" in of_kind(Notice, second)[0].message


@pytest.mark.parametrize(
    ("question", "text", "answer"),
    [
        (
            "Wie lange dauert die Probezeit?",
            "Die Probezeit dauert für neue Mitarbeiter sechs Monate.",
            "sechs Monate",
        ),
        (
            "Wer genehmigt Dienstreisen ins Ausland?",
            "Dienstreisen ins Ausland muss Frau Köhler genehmigen.",
            "Frau Köhler",
        ),
        (
            "会議室はどこにありますか",
            "会議室は本館の三階にあります。予約は総務部で受け付けます。",
            "本館の三階",
        ),
    ],
)
def test_the_english_encoders_do_not_turn_other_languages_into_not_found(indexed, question, text, answer):
    realm = indexed(
        {"a.txt": text, "b.txt": "Die Kantine öffnet um zwölf Uhr.", "c.txt": "食堂は十二時に開きます。"}
    )
    given = run_with(realm, ScriptedModel("", answer), question)[-1]
    assert (given.answer, [citation.path.name for citation in given.citations]) == (answer, ["a.txt"])


@pytest.mark.parametrize(
    ("statement", "text"),
    [
        ("5", "after five runs"),
        ("fıve", "fıve"),
        ("$2.5 million", "$2,500,000"),
        ("March 5, 2019", "2019-03-05"),
        ("100,000", "it is 100000."),
        ("1GB", "is 1 GB"),
        ("3 May 1950", "May 3rd, 1950"),
    ],
)
def test_numbers_match_in_any_spelling(statement, text):
    assert is_stated(statement, "", text)


@pytest.mark.parametrize(
    ("question", "explains"),
    [
        ("how do i reset it", True),
        ("It broke. Why?", True),
        ("Please list the suppliers", True),
        ("How many sites are there?", False),
        ("Who wrote How Green Was My Valley?", False),
    ],
)
def test_the_kind_of_question(question, explains):
    assert wants_explanation(question) is explains


def test_an_explanation_reads_the_best_passage_whole_and_then_its_sequel(indexed):
    filler = " ".join(
        f"Valve {number} of the bilge pump must be shut before you replace it." for number in range(14)
    )
    rest = " ".join(f"Then tighten bolt {number} by hand." for number in range(20))
    realm = indexed({"pump.md": f"# Care\n\n{filler}\n\n{rest}\n"}, hops=0)
    model = ScriptedModel("", "Shut valve 1.")
    run_with(realm, model, "How do I replace the bilge pump?")
    shown = model.prompts[-1]
    assert filler in shown and shown.index("Valve 13") < shown.index("bolt 19")


@pytest.mark.parametrize(
    ("question", "explains"),
    [
        ("Which fuels can I use in the boat?", True),
        ("What are the key findings of the survey?", True),
        ("Which address should I use?", False),
        ("What status can I give it?", False),
    ],
)
def test_options_and_main_points_call_for_an_explanation(question, explains):
    assert wants_explanation(question) is explains


@pytest.mark.parametrize(
    ("written", "given"),
    [
        ("Weed clogs the filter, filter, filter, filter, filter, filter,", "Weed clogs the filter [1]"),
        (
            "Weed clogs the filter. Do this:\n```sh\nrun --valve 99. Then Zed\n```",
            "Weed clogs the filter. [1]",
        ),
        (
            "Weed clogs the filter.\n```text\nbilge. pump\n```",
            "Weed clogs the filter. [1]\n```text\nbilge. pump\n```",
        ),
    ],
)
def test_an_explanation_loses_a_loop_and_keeps_or_loses_code_whole(realm, written, given):
    answer = run_with(realm(), ScriptedModel("", written), "Why does the bilge pump stop?")[-1].answer
    assert answer == given
