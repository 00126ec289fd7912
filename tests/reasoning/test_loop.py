"""The loop as a whole: what it costs, what a model is shown, and how it ends when the model fails."""

import random
import threading
from itertools import count

import pytest

from realm_cli.config import DEFAULT_CHECKER
from realm_cli.errors import ModelError, RealmError
from realm_cli.models import profile
from realm_cli.models.loading import Loading
from realm_cli.models.profile import Profile
from realm_cli.reasoning import loop, prompts
from realm_cli.reasoning.events import Preview, Transcript, Wrote, event_from_json
from realm_cli.reasoning.run import Run
from realm_cli.store.history.traces import Traces
from tests.reasoning.lark import LEADER, ONE_HOP, SEARCH, TWO_HOPS, files_delivered, one_hop, two_hops
from tests.scripted import CHATML, THINKING_CHATML, ScriptedModel, of_kind, run_with

THOUGHT = "".join(f"{step}\n\n" for step in (ONE_HOP, LEADER, "So it is Nadia Okoro.")) + "</think>"


def on_a_chat_endpoint(model):
    model.chat.continues, model.samples = False, 1
    return model


@pytest.mark.parametrize(
    ("template", "calls"),
    [(THINKING_CHATML, ["thought", "confidence", "reply"]), (CHATML, ["reply", "confidence"])],
)
def test_a_look_up_costs_at_most_two_generations_and_one_probe(folder, template, calls):
    model = one_hop(thought=THOUGHT, template=template)
    answer = run_with(folder, model, ONE_HOP, checker=DEFAULT_CHECKER)[-1]
    assert (answer.answer, answer.retrievals) == ("Nadia Okoro", 1)
    assert answer.tokens == model.tokens_used == sum(answer.token_uses.values())
    # A thought that is read on after a step is one generation.
    assert list(dict.fromkeys(kind for kind, _ in model.calls)) == calls
    assert len(model.prompts("confidence")) == len(model.prompts("reply")) == 1


@pytest.mark.parametrize("template", [THINKING_CHATML, CHATML])
def test_a_chat_endpoint_that_does_as_it_is_told_is_answered_in_one_request_and_one_probe(folder, template):
    reply = f"**Nadia Okoro**\n{LEADER}"
    model = ScriptedModel(reply=reply, thought=THOUGHT + reply, confidence="Yes, 95", template=template)
    answer = run_with(folder, on_a_chat_endpoint(model), ONE_HOP, checker=DEFAULT_CHECKER)[-1]
    assert (answer.answer, len(model.calls)) == ("Nadia Okoro", 2)
    assert (LEADER in [step.text for step in answer.steps]) is (template == THINKING_CHATML)


@pytest.mark.parametrize("template", [THINKING_CHATML, CHATML])
@pytest.mark.parametrize("is_chat", [False, True])
def test_a_second_hop_is_fetched_by_a_pause_and_cited(folder, template, is_chat):
    model = two_hops(template=template)
    if is_chat:
        thought = f"{LEADER}\n\nI see it.</think>Brindle\nHer desk is in the Brindle office."
        model = on_a_chat_endpoint(two_hops(template=template, thought=thought))
    events = run_with(folder, model, TWO_HOPS)
    first, second = files_delivered(events)
    assert "lark.md" in first and "nadia.md" not in first and "nadia.md" in second
    answer = events[-1]
    assert (answer.answer, [step.query for step in answer.steps if step.paused]) == ("Brindle", [SEARCH])
    assert [(cited.path.name, cited.line, cited.quote) for cited in answer.citations] == [
        ("nadia.md", 5, "Her desk is in the Brindle office.")
    ]


@pytest.mark.parametrize(
    ("settings", "thinks"), [({}, True), ({"effort": "quick"}, False), ({"think": False}, False)]
)
def test_the_settings_alone_decide_whether_it_thinks(folder, settings, thinks):
    answer = run_with(folder, model := one_hop(thought=THOUGHT), ONE_HOP, **settings)[-1]
    assert bool(model.prompts("thought")) is thinks and answer.answer == "Nadia Okoro"


def test_the_model_sees_whole_passages_with_their_number_file_and_place(folder):
    run_with(folder, model := one_hop(), ONE_HOP, paths=["lark.md"])
    shown = "[1] lark.md, Project Lark\nProject Lark builds a weather buoy.\nIt is led"
    assert shown in model.prompts("reply")[0]


@pytest.mark.parametrize("template", [THINKING_CHATML, CHATML])
@pytest.mark.parametrize(
    ("name", "crutches"), [("unknown", []), ("told", ["statement"]), ("led", ["scaffold"])]
)
def test_only_a_profile_gives_a_model_a_crutch(folder, monkeypatch, template, name, crutches):
    monkeypatch.setitem(profile._PROFILES, "told", Profile(states_first=True))
    monkeypatch.setitem(profile._PROFILES, "led", Profile(has_scaffold=True))
    run_with(folder, model := one_hop(name=name, template=template), ONE_HOP, effort="quick")
    prompt = model.prompts("reply")[0]
    marks = {"statement": prompts.STATE, "scaffold": prompts.SCAFFOLD}
    assert [crutch for crutch in marks if marks[crutch] in prompt] == crutches
    assert crutches or (prompt.count("<|im_start|>") == 3 and prompt.count(prompts.RULES) == 1)


def test_the_answer_streams_as_it_is_written(folder):
    pieces = [event.text for event in of_kind(Wrote, run_with(folder, one_hop(), ONE_HOP)) if event.is_answer]
    assert len(pieces) > 5 and "".join(pieces) == f"Nadia Okoro\n{LEADER}"


def test_the_trace_keeps_every_prompt_and_all_that_was_written(folder):
    run_with(folder, model := two_hops(), TWO_HOPS)
    (transcript,) = of_kind(Transcript, map(event_from_json, Traces(folder._directory).load().events))
    seen, text = {}, ""
    for exchange in transcript.exchanges:
        prompt = text[: exchange.kept] + exchange.added
        seen[prompt], text = exchange.wrote, prompt + exchange.wrote[-1]
    assert list(seen) == list(dict.fromkeys(prompt for _, prompt in model.calls))
    assert seen[model.prompts("confidence")[0]] == ["No"] * model.samples
    assert seen[model.prompts("reply")[-1]][0].startswith("Brindle\n")


def asking_for_ever(form):
    numbers = count()
    return lambda prompt: form.format(next(numbers))


@pytest.mark.parametrize(
    ("told", "fault"),
    [
        ({"reply": ""}, "empty"),
        ({"reply": " \n**"}, "empty"),
        ({"reply": "", "thought": "".join(f"then thing{n} follows " for n in range(2000))}, "empty"),
        ({"reply": "SEARCH: the same again"}, "kept asking"),
        ({"reply": asking_for_ever("SEARCH: thing{}")}, "kept asking"),
        ({"reply": asking_for_ever("SQL: SELECT nonsense{}")}, "kept asking"),
    ],
    ids=["nothing", "marks alone", "thinks to its limit", "one search", "ever new searches", "bad queries"],
)
def test_a_model_that_gives_no_answer_is_an_error_and_never_not_found(folder, told, fault):
    with pytest.raises(ModelError, match=fault):
        run_with(folder, ScriptedModel(**told), ONE_HOP)
    assert Traces(folder._directory).load().events[-1]["status"] == "interrupted"


def test_a_path_limits_every_search(folder):
    answer = run_with(folder, two_hops(), TWO_HOPS, paths=["lark.md"])[-1]
    assert (answer.sources, answer.status) == (["lark.md"], "not_found") and answer.searches > 1


@pytest.mark.parametrize("scope", [{"paths": ["nowhere/"]}, {"types": ["pdf"]}, {"until": "1900"}])
def test_a_filter_that_leaves_no_file_is_named_and_costs_no_tokens(folder, scope):
    _, notice, answer = run_with(folder, model := two_hops(), TWO_HOPS, **scope)
    assert "No indexed file" in notice.message
    assert (answer.status, answer.tokens, model.calls) == ("not_found", 0, [])


LONG_REPLIES = [
    "SEARCH: bilge pump\nSEARCH: desk of Nadia Okoro\nREAD: [1]\nWHOLE: [2]",
    "FILES: project\nWHOLE: [1]",
    "SQL: SELECT " + " + ".join(f"column{n}" for n in range(25)),
    "Nadia Okoro\n" + " ".join(f"She sits in room {n}1." for n in range(99)),
    "Yes\n" + " ".join(f"A project leader does sit by door{n}." for n in range(99)),
]


@pytest.mark.parametrize("seed", range(24))
def test_a_tight_context_never_overflows_whatever_the_model_writes(folder, seed):
    """The scripted model raises if it overflows."""
    lots = random.Random(seed)
    name, step = lots.choice(
        [
            *[("scripted", "Perhaps Name{0} sits in room {0}.\n\n")] * 3,
            ("small", "Who is Name{0}? -> Bo{0}\n"),
        ]
    )
    model = ScriptedModel(
        reply=[*lots.choices(LONG_REPLIES, k=lots.randrange(4)), lots.choice(LONG_REPLIES[3:])],
        thought="".join(map(step.format, range(lots.choice([0, 3, 400])))),
        confidence=lots.choice([0, 1]),
        missing=lots.sample(LONG_REPLIES, 3),
        name=name,
        template=lots.choice([THINKING_CHATML, CHATML]),
    )
    model.context_size = model.count(prompts.RULES) + lots.randrange(450, 1800)
    strategy = lots.choice(["realm", "realm", "realm", "single", "ircot"])
    try:
        run_with(folder, model, TWO_HOPS, strategy=strategy, effort="thorough", keep_trace=False)
    except RealmError as error:
        assert "does not fit" in error.message or "kept asking" in error.message
    assert all(TWO_HOPS in prompt for prompt in model.prompts("reply"))


def test_a_question_that_cannot_fit_is_refused(folder):
    model = ScriptedModel()
    model.context_size = model.count(prompts.RULES) + 400
    with pytest.raises(RealmError, match="does not fit"):
        run_with(folder, model, "Is it a b? " * 40)


def test_the_best_passage_is_given_while_the_model_still_loads(folder):
    is_released = threading.Event()
    loading = Loading("slow", lambda: (is_released.wait(60), one_hop())[1])
    first = next(loop.answer(Run(ONE_HOP, loading, folder._searcher, folder.settings)))
    is_released.set()
    assert isinstance(first, Preview) and first.telling.path.name == "lark.md"
