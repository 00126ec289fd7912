"""A byte-level BPE tokenizer as llama.cpp wants it described."""

from typing import Any

import gguf

_LLAMA_3_SPLIT = (
    r"(?i:'s|'t|'re|'ve|'m|'ll|'d)|[^\r\n\p{L}\p{N}]?\p{L}+|\p{N}{1,3}"
    r"| ?[^\s\p{L}\p{N}]+[\r\n]*|\s*[\r\n]+|\s+(?!\S)|\s+"
)
_BYTES = {"type": "ByteLevel", "add_prefix_space": False}
# llama.cpp has its ways of splitting text built in, by name. Under the wrong one a model still runs, only
# worse, so a tokenizer must match one of these in every setting given.
_PRE_TOKENIZERS: dict[str, list[dict[str, Any]]] = {
    "gpt-2": [_BYTES | {"use_regex": True}],
    "smollm": [{"type": "Digits", "individual_digits": True}, _BYTES | {"use_regex": True}],
    "llama-bpe": [
        {"type": "Split", "pattern": {"Regex": _LLAMA_3_SPLIT}, "behavior": "Isolated", "invert": False},
        _BYTES | {"use_regex": False},
    ],
}


class Unsupported(Exception):
    """Why a model cannot be converted faithfully, worded to follow a colon."""


def write_vocabulary(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any], options: dict[str, Any]
) -> None:
    """From the contents of config.json, tokenizer.json and tokenizer_config.json."""
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_pre_tokenizer_name(tokenizer))
    tokens, kinds = _token_table(tokenizer, config["vocab_size"])
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    merges = tokenizer["model"]["merges"]
    writer.add_token_merges([merge if isinstance(merge, str) else " ".join(merge) for merge in merges])

    begin, end = (_token_id(role, tokens, config, options) for role in ("bos", "eos"))
    if end is None:
        raise Unsupported("it names no end-of-text token")
    writer.add_eos_token_id(end)
    writer.add_bos_token_id(end if begin is None else begin)
    writer.add_add_bos_token(begin is not None and _adds_begin_token(tokenizer, options))


def _pre_tokenizer_name(tokenizer: dict[str, Any]) -> str:
    model, splitter = tokenizer["model"], tokenizer.get("pre_tokenizer") or {}
    if model.get("type") != "BPE" or model.get("byte_fallback") or tokenizer.get("normalizer"):
        raise Unsupported("its tokenizer is not plain byte-level BPE")
    stages = splitter.get("pretokenizers", [splitter])
    for name, expected in _PRE_TOKENIZERS.items():
        alike = len(stages) == len(expected) and all(
            stage.get(setting, True) == value
            for stage, wanted in zip(stages, expected, strict=True)
            for setting, value in wanted.items()
        )
        # Under this name alone, llama.cpp takes a word that is in the vocabulary whole.
        if alike and bool(model.get("ignore_merges")) == (name == "llama-bpe"):
            return name
    raise Unsupported("its pre-tokenizer is not that of GPT-2, SmolLM or Llama 3")


def _token_table(tokenizer: dict[str, Any], size: int) -> tuple[list[str], list[gguf.TokenType]]:
    known = {number: (text, gguf.TokenType.NORMAL) for text, number in tokenizer["model"]["vocab"].items()}
    for token in tokenizer.get("added_tokens", []):
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        known[token["id"]] = (token["content"], kind)
    if max(known) >= size:
        raise Unsupported("its tokenizer has more tokens than the model")
    # Embedding tables are often padded to a round size.
    table = [known.get(number, (f"[PAD{number}]", gguf.TokenType.UNUSED)) for number in range(size)]
    return [text for text, _ in table], [kind for _, kind in table]


def _token_id(role: str, tokens: list[str], config: dict[str, Any], options: dict[str, Any]) -> int | None:
    # The tokenizer's word comes first: a chat model's config.json often keeps its base model's end token.
    named = options.get(f"{role}_token")
    if (text := named.get("content") if isinstance(named, dict) else named) in tokens:
        return tokens.index(str(text))
    number = config.get(f"{role}_token_id")
    return number[-1] if isinstance(number, list) else number


def _adds_begin_token(tokenizer: dict[str, Any], options: dict[str, Any]) -> bool:
    finisher = tokenizer.get("post_processor") or {}
    templates = [stage["single"] for stage in finisher.get("processors", [finisher]) if stage.get("single")]
    return bool(options.get("add_bos_token")) or any("SpecialToken" in pieces[0] for pieces in templates)
