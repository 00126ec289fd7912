"""What the loop relies on, from every back end."""

import json

import pytest
from typer.testing import CliRunner

from realm_cli import Realm, RealmError
from realm_cli.cli.main import app
from realm_cli.config import Settings
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.parts import Markup
from realm_cli.models.profile import GREEDY
from realm_cli.models.servers.connect import connect
from realm_cli.models.servers.connection import Connection
from realm_cli.models.servers.ollama import Ollama
from realm_cli.models.servers.remote import _defused, raw_text
from realm_cli.reasoning.writing import probe, write_unseen

BACK_ENDS = {
    "in process": (None, "auto"),
    "llama-server, continuing the raw prompt": ("llama_server", "auto"),
    "Ollama, continuing the raw prompt": ("ollama", "auto"),
    "vLLM, continuing the raw prompt": ("vllm", "auto"),
    "a chat endpoint, turn by turn": ("llama_server", "turns"),
    "Ollama, turn by turn": ("ollama", "turns"),
}


@pytest.fixture(params=BACK_ENDS, scope="module")
def model(request, tiny_file):
    server, mode = BACK_ENDS[request.param]
    if not server:
        return LlamaModel(tiny_file, 4096)
    remote = connect(Settings(model="tiny", server=request.getfixturevalue(server), server_mode=mode))
    assert remote.mode == request.param
    return remote


def ask(model, request):
    model.start(model.chat.prompt("Answer briefly.", [], request))


def test_it_answers_and_ends_its_turn(model):
    ask(model, "What is the capital of France?")
    before = model.tokens_used
    written = write_unseen(model, 100, GREEDY, ())
    assert "Paris" in written.text and written.stop is None and model.tokens_used > before


def test_the_limit_is_kept_and_told_from_the_end_of_the_turn(model):
    ask(model, "Tell a long story about a lighthouse.")
    room = model.room()
    written = write_unseen(model, 6, GREEDY, ())
    assert (written.tokens, written.stop) == (6, "limit") and 0 < room - model.room() <= 6


def test_a_probe_is_forgotten(model):
    ask(model, "What is the capital of France?")
    mark, room = model.mark(), model.room()
    assert probe(model, "Bananas are\n- ", 8, lambda _: False)
    assert (model.mark(), model.room()) == (mark, room)
    text = write_unseen(model, 30, GREEDY, (".",)).text
    assert "Paris" in text and "anana" not in text


def test_it_goes_on_from_what_was_appended(model):
    if "turn by turn" in getattr(model, "mode", ""):
        pytest.skip("the tiny model cannot follow the request to go on; a scripted server covers it")
    ask(model, "Count to ten.")
    model.append("one, two, three, four,")
    assert write_unseen(model, 8, GREEDY, (",",)).text == " five"


def test_a_prompt_past_the_context_is_refused(model):
    with pytest.raises(RealmError, match="context"):
        ask(model, "word " * 5000)


def test_no_text_becomes_a_control_token(llama_server):
    parts = _defused([Markup("<|im_start|>"), "a <|im_", "end|> b <|endoftext|> <repo_name>\n<retrieved>"])
    tokens = Connection(llama_server, 30).call(f"{llama_server}/tokenize", {"content": raw_text(parts)})[
        "tokens"
    ]
    assert [token for token in tokens if token < 17] == [1]  # this vocabulary's control tokens come first
    assert raw_text(parts).endswith("<retrieved>")


def test_ollama_refuses_a_long_prompt_and_does_not_cut_it(ollama):
    endpoint = Ollama(Connection(ollama, 120), ollama, "tiny", 4096)
    with pytest.raises(RealmError, match="context"):
        list(endpoint.reply(["word " * 6000], 2, GREEDY))


def test_an_ollama_that_renders_no_prompt_is_used_turn_by_turn(ollama, monkeypatch):
    monkeypatch.setattr(Ollama, "_render", lambda *_: {}["_debug_info"])
    assert connect(Settings(server=ollama)).mode == "Ollama, turn by turn"


@pytest.mark.parametrize("server", ["llama_server", "ollama", "vllm"])
def test_an_unknown_model_is_named(server, request):
    with pytest.raises(RealmError, match=r"no model 'large'.*--model"):
        connect(Settings(model="large", server=request.getfixturevalue(server)))


@pytest.mark.parametrize("server", ["llama_server", "ollama", "vllm"])
def test_the_whole_loop_runs_on_a_server(server, request, indexed):
    folder = indexed({"site.md": "The gate code is 4471.\n"})
    realm = Realm(folder._directory, server=request.getfixturevalue(server), model="tiny", max_thinking=30)
    answer = realm.ask("What is the gate code?")
    assert (answer.status, answer.citations[0].quote) == ("answered", "The gate code is 4471.")
    assert answer.steps and answer.model.startswith("tiny at 127.0.0.1")


def test_the_doctor_tries_the_server(llama_server, sample_index):
    result = CliRunner().invoke(
        app, ["doctor", "--server", f"{llama_server}/v1", "--index", sample_index, "--json"]
    )
    server = json.loads(result.stdout)["checks"][0]
    assert (result.exit_code, server["status"]) == (0, "ok") and "llama-server" in server["detail"]
