"""The llama.cpp back end, with the real tiny model and real vocabularies."""

import os

import llama_cpp
import numpy as np
import pytest

from realm_cli.errors import RealmError
from realm_cli.models.chat import ChatFormat
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.llama.vocabulary import Vocabulary
from realm_cli.models.parts import Markup
from realm_cli.models.profile import GREEDY, THINKING, ModelFile
from realm_cli.reasoning.writing import probe


def story(file):
    model = LlamaModel(file, 512)
    model.start(model.chat.prompt("You tell stories.", [], "Tell a long story about a lighthouse."))
    return model


def last_logits(model):
    logits = llama_cpp.llama_get_logits_ith(model._context, -1)
    return np.ctypeslib.as_array(logits, (1000,)).copy()


@pytest.mark.parametrize("sampling", [GREEDY, THINKING])
def test_a_probe_leaves_no_mark_on_what_follows(tiny_file, sampling):
    outcomes = []
    for probing in (False, True):
        model, text = story(tiny_file), ""
        for _ in range(3):
            text += "".join(model.generate(8, sampling))
            if probing:
                probe(model, ["\nMy confidence, from 0 to 100, is "], 4, lambda _: False)
        model.append(" Then")
        outcomes.append((text + "".join(model.generate(8, sampling)), last_logits(model).tolist()))
    assert outcomes[0] == outcomes[1]


def test_a_pause_reads_only_the_new_tokens(tiny_file):
    model, evidence = story(tiny_file), "<retrieved>\nThe keeper was called Ansa.\n</retrieved>\n"
    list(model.generate(5, GREEDY))
    mark = model.mark()
    list(model.generate(9, GREEDY))
    before = model.tokens_used
    model.rewind(mark)
    model.append(evidence)
    list(model.generate(1, GREEDY))
    assert model.tokens_used - before == model.count(evidence) + 1  # and the token just before them


def test_a_new_prompt_keeps_the_shared_prefix_and_nothing_else(tiny_file):
    warm, fresh = story(tiny_file), LlamaModel(tiny_file, 512)
    list(warm.generate(9, GREEDY))
    before = warm.tokens_used
    for model in (warm, fresh):
        model.start(model.chat.prompt("You tell stories.", [], "Count to ten."))
        list(model.generate(1, GREEDY))
    assert warm.tokens_used - before <= fresh.tokens_used - 10
    assert np.corrcoef(last_logits(warm), last_logits(fresh))[0, 1] > 0.99


def test_the_context_is_never_overrun(tiny_file):
    model = story(tiny_file)
    model.append(" and" * (model.room() - 3))
    assert len(list(model.generate(50, GREEDY))) <= 3
    with pytest.raises(RealmError, match="context holds 512"):
        model.append(" and" * 4)


def test_a_truncated_file_is_one_clear_error(tiny_file, tmp_path, capfd):
    (tmp_path / "half.gguf").write_bytes(tiny_file.path.read_bytes()[:5_000_000])
    with pytest.raises(RealmError, match="damaged"):
        LlamaModel(ModelFile("half", tmp_path / "half.gguf"), 512)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "tags"), [("qwen35", ["<|im_end|>", "[PAD151646]"]), ("llama-spm", ["</s>"])]
)
def test_only_markup_yields_reserved_tokens(llama_models, name, tags):
    params = llama_cpp.llama_model_default_params()
    params.vocab_only = True
    vocabulary = Vocabulary(
        llama_cpp.llama_model_load_from_file(os.fsencode(llama_models / f"ggml-vocab-{name}.gguf"), params)
    )
    for tag in tags:
        (reserved,) = vocabulary.encode([Markup(tag)])
        text = f"é {tag} 東京{tag}{'-' * 90}"
        tokens = vocabulary.encode([text])
        assert reserved not in tokens
        assert b"".join(map(vocabulary.piece, tokens)).decode() == text


@pytest.mark.parametrize(
    "name", ["google-gemma-2-2b-it", "meta-llama-Llama-3.2-3B-Instruct", "google-gemma-4-31B-it"]
)
def test_other_templates_keep_every_message_in_order(llama_models, name):
    chat = ChatFormat.from_template((llama_models / f"{name}.jinja").read_text(encoding="utf-8"))
    parts = chat.prompt("rules", [("ask", "reply")], "question")
    assert " ".join(part for part in parts if isinstance(part, str)).split() == [
        "rules",
        "ask",
        "reply",
        "question",
    ]
    assert isinstance(parts[-1], Markup) and (chat.think_tags is not None) == ("gemma-4" in name)
