"""Converted models are checked against transformers, which reads the same safetensors."""

import json
from types import SimpleNamespace

import huggingface_hub
import llama_cpp
import numpy as np
import pytest
import tokenizers
from tokenizers import pre_tokenizers

from realm_cli import config
from realm_cli.errors import RealmError
from realm_cli.models.hub.convert_vocabulary import _LLAMA_3_SPLIT
from realm_cli.models.hub.quantize import quantize
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.progress import Reporter
from tests.models.fake_hub import RecordingReporter, hub_fixture  # noqa: F401

pytestmark = pytest.mark.slow

TEXT = "The Wall fell in 1989; it'S 36 years ago.\n\n  Größe: 12345 km²,\tnaïve 日本語 (they've won)!"
BYTES = pre_tokenizers.ByteLevel(add_prefix_space=False)
SPLITTERS = {
    "gpt-2": BYTES,
    "smollm": pre_tokenizers.Sequence([pre_tokenizers.Digits(individual_digits=True), BYTES]),
    "llama-bpe": pre_tokenizers.Sequence(
        [
            pre_tokenizers.Split(tokenizers.Regex(_LLAMA_3_SPLIT), "isolated"),
            pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False),
        ]
    ),
}
LLAMA_3_ROPE = {
    "rope_type": "llama3",
    "rope_theta": 500.0,
    "factor": 8.0,
    "low_freq_factor": 1.0,
    "high_freq_factor": 4.0,
    "original_max_position_embeddings": 64,
}


def make_llama(folder, splitter="smollm", shard_size="1GB", kind="Llama", **settings):
    """A random two-layer model, saved as a publisher would."""
    import torch  # not at the top, where every run would wait for it
    import transformers

    tokenizer = tokenizers.Tokenizer(tokenizers.models.BPE(ignore_merges=splitter == "llama-bpe"))
    tokenizer.pre_tokenizer = SPLITTERS[splitter]
    trainer = tokenizers.trainers.BpeTrainer(
        vocab_size=310, special_tokens=["<s>", "</s>"], initial_alphabet=BYTES.alphabet(), show_progress=False
    )
    tokenizer.train_from_iterator([TEXT], trainer)
    if splitter == "llama-bpe":
        begin = tokenizers.processors.TemplateProcessing("<s> $A", special_tokens=[("<s>", 0)])
        tokenizer.post_processor = begin
    torch.manual_seed(0)
    sizes = {"vocab_size": 320, "hidden_size": 64, "intermediate_size": 96, "num_hidden_layers": 2}
    heads = {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.2}
    config = getattr(transformers, f"{kind}Config")(**sizes | heads | settings)
    model = getattr(transformers, f"{kind}ForCausalLM")(config)
    model.save_pretrained(folder, max_shard_size=shard_size)
    tokenizer.save(str(folder / "tokenizer.json"))
    (folder / "tokenizer_config.json").write_text(json.dumps({"bos_token": "<s>", "eos_token": "</s>"}))
    (folder / "chat_template.jinja").write_text("{{ messages[0].content }}")
    return model, tokenizer


def cached_files():
    return [
        path.name for path in config.cache_directory().rglob("*") if path.is_file() and path.stat().st_size
    ]


@pytest.mark.parametrize(
    "options",
    [
        {"splitter": "smollm", "tie_word_embeddings": True},
        {"splitter": "gpt-2", "shard_size": "100KB", "head_dim": 32},
        {"splitter": "llama-bpe", "rope_parameters": LLAMA_3_ROPE},
        {"splitter": "llama-bpe", "kind": "SmolLM3", "num_hidden_layers": 4, "pad_token_id": 0},
    ],
    ids=lambda options: options.get("kind", options["splitter"]),
)
def test_tokens_and_logits_match_the_original(hub, tmp_path, options):
    import torch

    original, tokenizer = make_llama(tmp_path / "source", **options)
    hub.publish("acme/fox", tmp_path / "source")
    path = resolve_model("acme/fox:F16", Reporter()).path
    converted = llama_cpp.Llama(str(path), logits_all=True, n_threads=1, n_threads_batch=1, verbose=False)
    tokens = tokenizer.encode(TEXT + "</s>").ids
    assert converted.tokenize((TEXT + "</s>").encode(), special=True) == tokens
    assert converted.token_eos() == tokens[-1]
    assert converted.metadata["tokenizer.chat_template"] == "{{ messages[0].content }}"
    converted.eval(tokens)
    expected = original(torch.tensor([tokens])).logits[0].detach().numpy()
    np.testing.assert_allclose(converted.scores[: len(tokens)], expected, atol=0.05)


def test_quantizing_is_quiet_and_leaves_one_file(hub, tmp_path, capfd):
    make_llama(tmp_path / "source")
    hub.publish("acme/fox", tmp_path / "source")
    capfd.readouterr()
    reporter = RecordingReporter()
    model = resolve_model("acme/fox", reporter)
    assert capfd.readouterr() == ("", "")
    assert cached_files() == ["fox-Q4_0.gguf"]
    assert reporter.steps[-1] == ("Quantizing fox", 21, 21, False)
    file_type = llama_cpp.Llama(str(model.path), verbose=False).metadata["general.file_type"]
    assert int(file_type) == llama_cpp.LLAMA_FTYPE_MOSTLY_Q4_0


@pytest.mark.parametrize("task", ["Converting fox", "Quantizing fox"])
def test_an_interrupted_conversion_leaves_only_downloads(hub, tmp_path, task):
    class Impatient(Reporter):
        def progress(self, name, done, total, *, in_bytes=False):
            if (name, done) == (task, 5):
                raise KeyboardInterrupt

    make_llama(tmp_path / "source")
    hub.publish("acme/fox", tmp_path / "source")
    with pytest.raises(KeyboardInterrupt, match="goes on from there"):
        resolve_model("acme/fox", Impatient())
    assert not any(name.endswith(".gguf") for name in cached_files())


def test_a_conversion_that_cannot_fit_is_refused_before_the_weights(hub, tmp_path, monkeypatch):
    make_llama(tmp_path / "source", shard_size="100KB")
    hub.publish("acme/fox", tmp_path / "source")
    weights = sum(file.stat().st_size for file in tmp_path.glob("source/*.safetensors"))
    monkeypatch.setattr("shutil.disk_usage", lambda _: SimpleNamespace(free=1.2 * weights))
    with pytest.raises(RealmError, match=r"Converting fox needs.*REALM_HOME"):
        resolve_model("acme/fox", Reporter())
    assert all(hub.requests.count(path) == 1 for path in hub.requests if path.endswith(".safetensors"))


def test_a_disk_that_fills_meanwhile_is_one_line_and_the_download_is_kept(hub, tmp_path, monkeypatch):
    def fill(*_):
        raise OSError("4096 requested and 0 written")

    make_llama(tmp_path / "source")
    hub.publish("acme/fox", tmp_path / "source")
    monkeypatch.setattr("gguf.GGUFWriter.write_tensor_data", fill)
    with pytest.raises(RealmError, match=r"Converting fox stopped.*Free some space"):
        resolve_model("acme/fox", Reporter())
    assert "model.safetensors" in cached_files() and "unquantized.gguf" not in cached_files()


@pytest.mark.parametrize("shard_size", ["100KB", "1GB"])
def test_offline_a_model_in_the_shared_cache_is_converted(hub, tmp_path, monkeypatch, shard_size):
    make_llama(tmp_path / "source", shard_size=shard_size)
    hub.publish("acme/fox", tmp_path / "source")
    for file in (tmp_path / "source").iterdir():
        huggingface_hub.hf_hub_download("acme/fox", file.name)
    monkeypatch.setattr(huggingface_hub.constants, "HF_HUB_OFFLINE", True)
    assert resolve_model("acme/fox:F16", Reporter()).path.name == "fox-F16.gguf"


@pytest.mark.parametrize(
    ("file", "change", "words"),
    [
        ("config.json", {"model_type": "qwen3", "architectures": ["Qwen3ForCausalLM"]}, "Qwen3ForCausalLM"),
        ("config.json", {"rope_scaling": {"type": "yarn", "factor": 4}}, "yarn rope scaling"),
        ("config.json", {"attention_bias": True}, "attention_bias"),
        ("config.json", {"no_rope_layers": [1, 0]}, "every fourth"),
        ("config.json", {"vocab_size": 100}, "more tokens"),
        ("tokenizer.json", {"pre_tokenizer": {"type": "Whitespace"}}, "pre-tokenizer"),
        ("tokenizer.json", {"normalizer": {"type": "NFC"}}, "byte-level BPE"),
        ("chat_template.jinja", None, "no chat template"),
    ],
)
def test_what_cannot_be_converted_is_refused_before_the_weights(hub, tmp_path, file, change, words):
    make_llama(tmp_path / "source")
    hub.publish("acme/fox", tmp_path / "source")
    content = hub.files.pop(f"acme/fox/{file}")
    if change:
        hub.files[f"acme/fox/{file}"] = json.dumps(json.loads(content) | change).encode()
    with pytest.raises(RealmError, match=words):
        resolve_model("acme/fox", Reporter())
    assert not any("safetensors" in request for request in hub.requests)


def test_damaged_weights_are_refused(hub, tmp_path):
    make_llama(tmp_path / "source")
    hub.publish("acme/fox", tmp_path / "source")
    hub.files["acme/fox/model.safetensors"] = hub.files["acme/fox/model.safetensors"][:5000]
    with pytest.raises(RealmError, match="damaged"):
        resolve_model("acme/fox", Reporter())
    assert cached_files() == []


def test_a_failure_in_llama_cpp_is_one_line(tmp_path):
    with pytest.raises(RealmError, match="could not quantize") as error:
        quantize(tmp_path / "missing.gguf", tmp_path / "out.gguf", "Q4_0", "Quantizing", Reporter())
    assert "\n" not in str(error.value)
