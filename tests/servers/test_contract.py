"""What the loop relies on, from every back end."""

import json

import pytest
from typer.testing import CliRunner

from realm_cli import Realm, RealmError
from realm_cli.cli.main import app
from realm_cli.config import Settings
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.parts import Markup
from realm_cli.models.profile import GREEDY, Sampling
from realm_cli.models.servers.connect import connect
from realm_cli.models.servers.connection import Connection
from realm_cli.models.servers.ollama import Ollama
from realm_cli.models.servers.remote import _defused, raw_text
from tests.models.reciter import CONTEXT, REPLY, WORDS, write_reciter
from tests.servers import stand_in

BACK_ENDS = {
    "in process": (None, "auto", None),
    "llama-server": ("llama_server", "auto", "llama-server, continuing the raw prompt"),
    "Ollama": ("ollama", "auto", "Ollama, continuing the raw prompt"),
    "vLLM": ("vllm", "auto", "vLLM, continuing the raw prompt"),
    "llama-swap": ("llama_swap", "auto", "vLLM, continuing the raw prompt"),
    "llama-server by turns": ("llama_server", "turns", "a chat endpoint, turn by turn"),
    "Ollama by turns": ("ollama", "turns", "Ollama, turn by turn"),
}


def needing(server, *values, **options):
    """A fixture that is asked for by name while the test runs cannot be seen when the tests are chosen."""
    return pytest.param(*values, marks=[pytest.mark.slow] * (server in ("llama_server", "ollama")), **options)


SERVERS = [needing(server, server) for server in ("llama_server", "ollama", "vllm")]


@pytest.fixture(params=[needing(kind[0], kind, id=name) for name, kind in BACK_ENDS.items()], scope="module")
def model(request, reciter):
    server, setting, mode = request.param
    if not server:
        return LlamaModel(reciter, 4096)
    remote = connect(Settings(model="reciter", server=request.getfixturevalue(server), server_mode=setting))
    assert remote.mode == mode
    return remote


def ask(model, request="Count."):
    model.start(model.chat.prompt("Answer briefly.", [], request))


def written(model, max_tokens):
    return "".join(model.generate(max_tokens, GREEDY))


def test_it_answers_and_ends_its_turn(model):
    ask(model)
    before = model.tokens_used
    pieces = list(model.generate(100, GREEDY))
    assert "".join(pieces) == REPLY and len(pieces) < 100 and model.tokens_used > before
    assert model.chat.think_tags is None or not model.chat.continues


def test_the_limit_is_kept_and_told_from_the_end_of_the_turn(model):
    ask(model)
    room = model.room()
    pieces = list(model.generate(6, GREEDY))
    assert (pieces, room - model.room()) == (list(WORDS[:6]), 6)


def test_a_probe_is_forgotten(model):
    ask(model)
    mark, room = model.mark(), model.room()
    model.append("a")
    assert written(model, 4)
    model.rewind(mark)
    assert (model.mark(), model.room(), written(model, 100)) == (mark, room, REPLY)


def test_sampled_one_token_replies_follow_the_models_odds(model):
    ask(model)
    mark, replies = model.mark(), []
    for seed in range(32):
        replies.append("".join(model.generate(1, Sampling(temperature=1, seed=seed))))
        model.rewind(mark)
    assert set(replies) == {"One", "N"}


def test_it_goes_on_from_what_was_appended_and_repeats_without_penalty(model):
    if not model.chat.continues:
        pytest.skip("this model cannot follow the request to go on; a scripted server covers it")
    ask(model)
    model.append("a")
    assert written(model, 8) == "bcabcabc"


def test_a_prompt_past_the_context_is_refused(model):
    with pytest.raises(RealmError, match="context"):
        ask(model, "word " * model.context_size)


def test_no_text_becomes_a_control_token(llama_server):
    parts = _defused([Markup("<|im_start|>"), "a <|im_", "end|> b <|im_start|>"])
    tokens = Connection(llama_server, 30).call(f"{llama_server}/tokenize", {"content": raw_text(parts)})[
        "tokens"
    ]
    assert [token for token in tokens if token < 2] == [0]  # this vocabulary's control tokens come first


def test_ollama_refuses_a_long_prompt_and_does_not_cut_it(ollama):
    endpoint = Ollama(Connection(ollama, 120), ollama, "reciter", 4096)
    with pytest.raises(RealmError, match="context"):
        list(endpoint.reply(["word " * 6000], 2, GREEDY))


def test_a_model_that_opens_its_own_thought_is_known_to_think_on_ollama(ollama):
    assert connect(Settings(model="thinker", server=ollama)).chat.think_tags.opener == "<think>"


def test_a_model_that_opens_its_own_thought_is_known_to_think_on_vllm(tmp_path):
    with stand_in.vllm(LlamaModel(write_reciter(tmp_path / "m.gguf", opening="[THINK]"), 512)) as address:
        assert connect(Settings(server=address)).chat.think_tags.closer == "[/THINK]"


def test_an_ollama_that_renders_no_prompt_is_used_turn_by_turn(ollama, monkeypatch):
    monkeypatch.setattr(Ollama, "_render", lambda *_: {}["_debug_info"])
    assert connect(Settings(model="reciter", server=ollama)).mode == "Ollama, turn by turn"


@pytest.mark.parametrize("server", SERVERS)
def test_an_unknown_model_is_named(server, request):
    with pytest.raises(RealmError, match=r"no model 'large'.*--model"):
        connect(Settings(model="large", server=request.getfixturevalue(server)))


@pytest.mark.parametrize("mode", ["auto", "turns"])
@pytest.mark.parametrize("server", SERVERS)
def test_the_whole_loop_runs_on_a_server(server, mode, request, site):
    if (server, mode) == ("vllm", "turns"):
        pytest.skip("the stand-in has no chat endpoint")
    realm = Realm(site, server=request.getfixturevalue(server), server_mode=mode, model="reciter")
    answer = realm.ask("What is the gate code?")
    assert (answer.status, answer.closest[0].path.name) == ("not_found", "site.md")  # it only ever counts
    assert answer.tokens and answer.model.startswith("reciter at 127.0.0.1")


@pytest.mark.parametrize("mode", ["auto", "turns"])
def test_llama_servers_own_context_is_used(llama_server, mode):
    assert connect(Settings(server=llama_server, server_mode=mode)).context_size == CONTEXT


@pytest.mark.parametrize("mode", ["auto", "turns"])
def test_ollama_is_asked_for_no_more_than_the_default_context(ollama, mode):
    assert connect(Settings(server=ollama, model="reciter", server_mode=mode)).context_size == 8192


def test_the_doctor_tries_the_server(llama_server, site):
    result = CliRunner().invoke(app, ["doctor", "--server", f"{llama_server}/v1", "--index", site, "--json"])
    server = json.loads(result.stdout)["checks"][0]
    assert (result.exit_code, server["status"]) == (0, "ok") and "llama-server" in server["detail"]
