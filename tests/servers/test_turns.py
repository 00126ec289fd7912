"""A conversation with a chat endpoint, whose replies are scripted."""

import itertools
import random
import threading

import pytest

from realm_cli import Realm
from realm_cli.config import Settings
from realm_cli.errors import ModelError
from realm_cli.models.loading import Loading
from realm_cli.models.servers.connect import connect
from realm_cli.models.servers.deltas import Delta, ThoughtSorter
from realm_cli.reasoning import prompts
from realm_cli.reasoning.conversation import Conversation
from realm_cli.reasoning.effort import Budget
from realm_cli.reasoning.events import Notice
from realm_cli.reasoning.meter import Meter
from realm_cli.reasoning.writing import share_of_yes, unseen
from tests.servers.stand_in import NOT_FOUND, chat_endpoint, chat_events, scripted, serving, thought_events

STEPS = ["Ann leads it.", "So it is Ann."]
THOUGHT = ["Ann", " leads it.", "\n\n", "So it is Ann."]
REPLY = ["Ann", " [1]."]
FORMS = {
    "reasoning_content": thought_events(*THOUGHT) + chat_events(*REPLY),
    "reasoning": thought_events(*THOUGHT, field="reasoning") + chat_events("\n\n", *REPLY),
    "tagged": chat_events("\n<th", "ink>", *THOUGHT, "</", "think>", "\n\n", *REPLY),
    "in brackets": chat_events("[THI", "NK]", *THOUGHT, "[/", "THINK]", *REPLY),
    "Gemma's": chat_events("<|channel>", "thought", "\n", *THOUGHT, "<channel|>", *REPLY),
    "untagged": chat_events(*THOUGHT, "\n</think>\n\n", *REPLY),
}
PATIENCE = 60  # seconds; only a failing test waits that long


class Talk:
    def __init__(self, address, thinking=500, **settings):
        model = connect(Settings(server=address, **settings))
        meter = Meter(Loading(model.name, lambda: model))
        self.model, self.notices = meter.model, []
        self.speaker = Conversation(meter, "Who leads?", Budget(0, 0, 0, thinking, answer=50), "rules")
        self.speaker.begin("")

    def step(self):
        writing = self.speaker.write_step()
        try:
            while True:
                if isinstance(event := next(writing), Notice):
                    self.notices.append(event.message)
        except StopIteration as done:
            return done.value and done.value.text

    def probe(self):
        return share_of_yes(self.model, self.speaker.aside("Enough?"))

    def to_the_end(self):
        return list(iter(self.step, None)), unseen(self.speaker.write_reply()).text


class Endless:
    """A stream that goes on until its client hangs up."""

    def __init__(self, *opening, field="reasoning_content"):
        self.is_closed = threading.Event()
        self._opening, self._field = opening, field

    def events(self):
        try:
            yield from thought_events(*self._opening, field=self._field)
            for number in itertools.count():
                yield from thought_events(f" {number}", field=self._field)
        finally:
            self.is_closed.set()


@pytest.fixture
def no_bound(monkeypatch):
    """So that only hanging up ends an endless stream."""
    monkeypatch.setattr("realm_cli.models.servers.chat_completions._MOST_EVENTS", float("inf"))


def turns(body):
    """Those after the first request."""
    return [(message["role"], message["content"]) for message in body["messages"][2:]]


@pytest.mark.parametrize("form", FORMS)
def test_a_thought_comes_in_steps_and_then_the_reply_from_one_request(form):
    server, bodies = scripted(FORMS[form], FORMS[form])
    with server as address:
        talk = Talk(address)
        assert talk.to_the_end() == (STEPS, "Ann [1].") and len(bodies) == 1
        talk.speaker.begin("")  # by now the form is known
        assert talk.to_the_end() == (STEPS, "Ann [1].")


@pytest.mark.parametrize("silence", [[], chat_events("", "", finish=None), thought_events("\n")])
def test_a_hidden_thought_or_none_gives_just_the_reply(silence):
    server, bodies = scripted(silence + chat_events(*REPLY))
    with server as address:
        assert Talk(address).to_the_end() == ([], "Ann [1].")
    assert bodies[0]["temperature"] > 0 and not {"max_tokens", "max_completion_tokens"} & bodies[0].keys()


@pytest.mark.parametrize("opener", ["<think>", "", None])
def test_where_a_stream_is_split_makes_no_difference(opener):
    thought, reply = "Is a < b [1]? <b>Yes</b>.", "[1] says a <b"
    text = reply if opener is None else f"{opener}{thought}</think>\n{reply}"
    sorter, lot = ThoughtSorter(), random.Random(0)
    for _ in range(200):
        cuts = [0, *sorted(lot.sample(range(len(text)), 6)), len(text)]
        deltas = list(sorter.sort(Delta(content=text[a:b]) for a, b in itertools.pairwise(cuts)))
        assert "".join(delta.thought for delta in deltas) == ("" if opener is None else thought)
        assert "".join(delta.content for delta in deltas) == reply


@pytest.mark.parametrize("mention", [prompts.MORE_EVIDENCE, "</think>"])
def test_a_thought_is_not_ended_by_what_it_mentions(mention):
    server, _ = scripted(thought_events("After ", mention, " I see Ann.") + chat_events(*REPLY))
    with server as address:
        assert Talk(address).to_the_end()[1] == "Ann [1]."


def test_a_probe_is_a_second_request_and_the_thought_goes_on():
    server, bodies = scripted(FORMS["reasoning_content"], chat_events("Yes"))
    with server as address:
        talk = Talk(address)
        assert (talk.step(), talk.probe(), talk.to_the_end()) == (STEPS[0], 1, (STEPS[1:], "Ann [1]."))
    assert turns(bodies[1]) == [
        ("assistant", "(My thought so far: Ann leads it.)\n\n"),
        ("user", "Question: Who leads?\n\nEnough?"),
    ]


@pytest.mark.parametrize(
    "reply",
    [
        thought_events(*["Yes? "] * 99) + chat_events("No."),
        chat_events("<think>", *["Yes? "] * 99, "</think>", "**No**"),
        chat_events(*["Yes? "] * 99, "</think>", "No"),  # the server sets it apart only if asked to think
    ],
)
def test_a_probe_is_read_though_the_model_thinks_first(reply):
    server, bodies = scripted(FORMS["reasoning_content"], reply, reply)
    with server as address:
        talk = Talk(address)
        talk.step()
        assert (talk.probe(), talk.probe()) == (0, 0) and bodies[1]["temperature"] > 0


def test_a_server_with_one_slot_gets_to_the_probe():
    slot = threading.Lock()
    # More than the buffers of both sockets hold.
    padded = [event | {"padding": "x" * 100_000} for event in thought_events(*[" hm"] * 50)]
    replies = [thought_events("Ann.\n\n") + padded + chat_events(*REPLY), chat_events("Yes")]

    def converse(*_):
        with slot:
            yield from replies.pop(0)

    with chat_endpoint(converse) as address:
        talk = Talk(address, server_timeout=10)
        assert (talk.step(), talk.probe(), talk.to_the_end()[1]) == ("Ann.", 1, "Ann [1].")


def test_a_pause_hangs_up_and_sends_the_thought_and_the_evidence_as_turns(no_bound):
    endless = Endless("Who is Ann?\n\n")
    server, bodies = scripted(endless.events(), FORMS["reasoning_content"])
    with server as address:
        talk = Talk(address)
        talk.step()
        talk.speaker.hear("[2] Ann leads.")
        assert endless.is_closed.wait(PATIENCE) and talk.to_the_end() == (STEPS, "Ann [1].")
    assert turns(bodies[1]) == [
        ("assistant", "(My thought so far: Who is Ann?)\n\n"),
        ("user", "[2] Ann leads.\n\nQuestion: Who leads?"),
    ]


@pytest.mark.parametrize(("opening", "limit"), [("Hm", 20), ("Hm.\n\n \n", 3)])
def test_a_thought_at_its_limit_is_hung_up_on_and_the_reply_asked_for(no_bound, opening, limit):
    endless = Endless(opening)
    server, bodies = scripted(endless.events(), FORMS["reasoning_content"])
    with server as address:
        talk = Talk(address, thinking=limit)
        assert talk.to_the_end()[1] == "Ann [1]." and endless.is_closed.wait(PATIENCE)
    assert "reached its limit" in talk.notices[0] and turns(bodies[1])[-1] == ("user", prompts.REPLY_NOW)


def test_a_reply_at_its_limit_is_hung_up_on(no_bound):
    endless = Endless("<think>Hm.</think>", field="content")
    server, _ = scripted(endless.events())
    with server as address:
        talk = Talk(address)
        list(iter(talk.step, None))
        assert unseen(talk.speaker.write_reply()).is_cut_short and endless.is_closed.wait(PATIENCE)


def test_a_thought_that_is_not_shown_has_a_bound_too(monkeypatch):
    monkeypatch.setattr("realm_cli.models.servers.chat_completions._MOST_EVENTS", 100)
    server, _ = scripted(Endless().events())
    with server as address, pytest.raises(ModelError, match="without end"):
        Talk(address, thinking=0).to_the_end()


def test_a_thought_that_breaks_off_is_taken_up_as_a_thought():
    server, bodies = scripted(thought_events(*THOUGHT[:3]), thought_events(THOUGHT[3]) + chat_events(*REPLY))
    with server as address:
        assert Talk(address).to_the_end() == (STEPS, "Ann [1].")
    assert turns(bodies[1])[0] == ("assistant", "(My thought so far: Ann leads it.)")


@pytest.mark.parametrize("said", ["Ann", "**Ann**"])
def test_a_reply_that_breaks_off_is_completed(said):
    broken = thought_events("Hm.") + chat_events(f"{said} le", finish=None)
    server, _ = scripted(broken, chat_events(f"{said} leads [1]."))
    with server as address:
        assert Talk(address).to_the_end() == (["Hm."], "Ann leads [1].")


@pytest.mark.parametrize(("finish", "message"), [("length", "cut .* off"), ("content_filter", "filter")])
@pytest.mark.parametrize("thinking", [0, 500])
@pytest.mark.parametrize(
    "events", [[], thought_events("Hm"), *(chat_events(text, finish=None) for text in ("<think>Hm", "Ann"))]
)
def test_a_reply_that_the_server_stopped_is_an_error(events, thinking, finish, message):
    server, bodies = scripted(events + chat_events(finish=finish))
    with server as address, pytest.raises(ModelError, match=message):
        Talk(address, thinking).to_the_end()
    assert len(bodies) == 1


@pytest.mark.parametrize(
    ("owner", "switches"),
    [("llamacpp", [True, False, False]), ("vllm", [True, False, False]), ("someone", [None] * 3)],
)
def test_a_known_server_is_told_not_to_think_for_a_probe_or_with_no_budget(owner, switches):
    server, bodies = scripted(FORMS["tagged"], chat_events("Yes"), FORMS["tagged"], owned_by=owner)
    with server as address:
        talk = Talk(address, server_mode="turns")
        talk.step(), talk.probe()
        assert Talk(address, thinking=0, server_mode="turns").to_the_end() == ([], "Ann [1].")
    assert [body.get("chat_template_kwargs", {}).get("enable_thinking") for body in bodies] == switches


def test_a_switch_that_is_refused_is_left_out():
    refusal = (400, {"message": "chat_template is not supported for Mistral tokenizers."}, {})
    server, bodies = scripted(refusal, chat_events(*REPLY), owned_by="vllm")
    with server as address:
        assert Talk(address, server_mode="turns").to_the_end()[1] == "Ann [1]."
    assert "chat_template_kwargs" not in bodies[1]


def test_ollama_is_told_when_to_think():
    bodies = []
    replies = [[{"thinking": "Hm.\n\n"}, {"content": "Ann"}], [{"content": "Yes?</think>No"}]]

    def respond(path, body, _):
        if path == "/api/chat":
            bodies.append(body)
            return [*({"message": message} for message in replies.pop(0)), {"done": True}]
        shown = {"version": "1", "models": [], "capabilities": ["thinking"]}
        return shown if path.startswith("/api") else NOT_FOUND

    with serving(respond) as address:
        talk = Talk(address, model="m", server_mode="turns")
        assert (talk.step(), talk.probe(), talk.to_the_end()) == ("Hm.", 0, ([], "Ann"))
    assert [body["think"] for body in bodies] == [True, False]


def ask(site, reply):
    def converse(body, _):
        return chat_events("Yes, 95") if prompts.ESTIMATE in body["messages"][-1]["content"] else reply

    with chat_endpoint(converse) as address:
        return Realm(site, server=address).ask("What is the gate code?")


def test_an_answer_in_bold_is_an_answer(site):
    answer = ask(site, chat_events("**", "4471", "**", "\nThe gate code is 4471 [1]."))
    assert (answer.status, answer.answer) == ("answered", "4471")


@pytest.mark.parametrize("reply", [chat_events(), thought_events("Hm.") + chat_events(" ")])
def test_an_empty_reply_is_an_error_and_no_not_found(site, reply):
    with pytest.raises(ModelError, match="empty reply"):
        ask(site, reply)
