"""Nothing is read twice: not by a hybrid model after a rewind, nor by a new process, nor by a rollout."""

import random

import llama_cpp
import numpy as np
import pytest

from realm_cli.models.llama import allocation
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.llama.remembering import RememberingModel
from realm_cli.models.profile import GREEDY, THINKING, ModelFile
from realm_cli.reasoning.writing import probe
from tests.models.random_hybrid import write_random_hybrid

RULES = "Answer from the documents, and say so when they do not hold the answer."


@pytest.fixture(scope="module")
def hybrid(tmp_path_factory):
    write_random_hybrid(path := tmp_path_factory.mktemp("hybrid") / "hybrid.gguf")
    return ModelFile("hybrid", path)


@pytest.fixture(autouse=True)
def kept_prompts(tmp_path, monkeypatch):
    monkeypatch.setenv("REALM_HOME", str(tmp_path))
    return tmp_path / "cache" / "prompts"


def begin(model, question="Who keeps the key?"):
    model.start(model.chat.prompt(RULES, [], question))
    return model


def next_logits(model):
    model._next_token(GREEDY)
    return np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(model._context, -1), (256,)).copy()


def assert_as_if_fresh(model, file):
    fresh = LlamaModel(file, 4096)
    fresh._prompt = list(model._prompt)
    np.testing.assert_allclose(next_logits(model), next_logits(fresh), atol=0.02)


def assert_grows_and_reads_nothing_again(file, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(allocation, "_FIRST_CPU_CONTEXT", 256)
        model = begin(LlamaModel(file, 1024))
    list(model.generate(3, GREEDY))
    step, before = model.mark(), model.tokens_used
    model.append(evidence := " 7" * (600 // model.count(" 7")))
    assert llama_cpp.llama_n_ctx(model._context) == 256
    assert_as_if_fresh(model, file)
    assert llama_cpp.llama_n_ctx(model._context) == 1024
    assert model.tokens_used - before <= model.count(evidence) + 1
    model.rewind(step)
    model.append("Other evidence.")
    assert_as_if_fresh(model, file)


def test_a_hybrid_grows_its_context(hybrid, monkeypatch):
    assert_grows_and_reads_nothing_again(hybrid, monkeypatch)


def test_a_real_model_grows_its_context(tiny_file, monkeypatch):
    assert_grows_and_reads_nothing_again(tiny_file, monkeypatch)


def test_a_hybrid_goes_back_through_a_snapshot(hybrid):
    model = begin(LlamaModel(hybrid, 4096))
    list(model.generate(5, GREEDY))
    step = model.mark()
    list(model.generate(20, GREEDY))
    assert probe(model, ["How sure? "], 3, lambda _: False)
    before = model.tokens_used
    assert_as_if_fresh(model, hybrid)
    assert model.tokens_used - before == 1
    model.rewind(step)
    model.append("Evidence.")
    assert_as_if_fresh(model, hybrid)
    assert model.tokens_used - before == 1 + 1 + len("Evidence.")


@pytest.mark.parametrize("seed", range(5))
def test_any_path_to_a_prompt_gives_the_logits_of_a_fresh_run(hybrid, seed):
    model, lot, marks = begin(LlamaModel(hybrid, 4096)), random.Random(seed), []
    for _ in range(25):
        match lot.choice(["append", "write", "write", "mark", "rewind", "begin"]):
            case "append":
                model.append("xyz" * lot.randint(1, 60))
            case "write":
                marks += [model.mark() for _ in model.generate(lot.randint(1, 6), GREEDY)][:1]
            case "mark":
                marks.append(model.mark())
            case "rewind" if marks:
                del marks[lot.randrange(len(marks)) + 1 :]
                model.rewind(marks[-1])
                assert_as_if_fresh(model, hybrid)
            case "begin":
                marks = []
                begin(model, f"Question {lot.random()}?")
    assert_as_if_fresh(model, hybrid)


@pytest.mark.parametrize("fate", ["kept", "deleted", "cut short", "overwritten"])
def test_the_fixed_prompt_comes_from_disk_if_it_is_whole(hybrid, kept_prompts, fate):
    first = begin(LlamaModel(hybrid, 4096))
    next_logits(first)
    (file,) = kept_prompts.iterdir()
    if fate == "deleted":
        file.unlink()
    elif fate != "kept":
        file.write_bytes(file.read_bytes()[:-100] if fate == "cut short" else b"something else")
    second = begin(LlamaModel(hybrid, 4096))
    assert_as_if_fresh(second, hybrid)
    assert (first.tokens_used - second.tokens_used > len(RULES)) is (fate == "kept")


def test_no_question_reaches_the_disk(hybrid, kept_prompts):
    stored = []
    for question in ("One secret?", "Quite another secret?"):
        next_logits(begin(LlamaModel(hybrid, 4096), question))
        (file,) = kept_prompts.iterdir()
        stored.append(file.read_bytes())
        file.unlink()
    assert stored[0] == stored[1]


@pytest.mark.parametrize("sampling", [GREEDY, THINKING])
def test_a_remembered_rollout_costs_nothing_and_counts_the_same(hybrid, tmp_path, sampling):
    def rollout(model):
        text = "".join(begin(model).generate(6, sampling)) + probe(model, ["Sure?"], 2, lambda _: False)
        model.append("And?")
        return text + "".join(model.generate(6, sampling)), model.tokens_used

    first, again = (RememberingModel(hybrid, 4096, tmp_path / "tokens.sqlite") for _ in range(2))
    assert rollout(first) == rollout(again) == rollout(LlamaModel(hybrid, 4096))
    assert again._cache.tokens_read == 0 < first._cache.tokens_read
