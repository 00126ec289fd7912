"""A Llama model's dimensions and tensors as llama.cpp wants them."""

import math
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from safetensors import SafetensorError, safe_open

from realm_cli.models.hub.convert_vocabulary import Unsupported
from realm_cli.progress import Reporter

_TENSORS_PER_LAYER = 9
# Each by its name in llama.cpp. SmolLM3 is a Llama without the rotary embedding in every fourth layer.
_ARCHITECTURES = {"llama": "LlamaForCausalLM", "smollm3": "SmolLM3ForCausalLM"}


def write_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads") or config["num_attention_heads"])
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(_rope(config)["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def write_weights(
    writer: gguf.GGUFWriter, config: dict[str, Any], shards: list[Path], task: str, reporter: Reporter
) -> None:
    """Writes the file, holding one tensor in memory at a time."""
    reporter.progress(task, 0, None)  # importing torch, for bfloat16, takes some seconds
    with ExitStack() as stack:
        try:
            files = [stack.enter_context(safe_open(shard, "pt")) for shard in shards]
        except SafetensorError as error:
            raise Unsupported(f"its weights are damaged ({error})") from error
        holders = {name: file for file in files for name in file.keys()}  # noqa: SIM118 (not a dict)
        targets = _target_names(list(holders), config)
        for name, target in targets.items():
            shape = holders[name].get_slice(name).get_shape()
            kind = _stored_type(len(shape))
            writer.add_tensor_info(target, shape, kind, math.prod(shape) * kind.itemsize)
        if (factors := _rope_factors(config)) is not None:
            writer.add_tensor_info("rope_freqs.weight", factors.shape, factors.dtype, factors.nbytes)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for done, name in enumerate(targets, 1):
            writer.write_tensor_data(_converted(name, holders[name].get_tensor(name), _head_size(config)))
            reporter.progress(task, done, len(targets))
        if factors is not None:
            writer.write_tensor_data(factors)


def architecture_of(config: dict[str, Any]) -> str:
    """Its name in llama.cpp. Raises for a model that would not be converted faithfully."""
    kind = config.get("model_type", "unnamed")
    if kind not in _ARCHITECTURES or config.get("architectures") not in (None, [_ARCHITECTURES[kind]]):
        architecture = ", ".join(config.get("architectures") or []) or kind
        raise Unsupported(f"its architecture is {architecture}, not {' or '.join(_ARCHITECTURES.values())}")
    if any(bool(rotates) != bool(n % 4) for n, rotates in enumerate(config.get("no_rope_layers") or (), 1)):
        raise Unsupported("it leaves out the rotary embedding in other layers than every fourth")
    for setting in (
        "quantization_config",
        "attention_bias",
        "mlp_bias",
        "rope_interleaved",
        "use_sliding_window",
    ):
        if config.get(setting):
            raise Unsupported(f"it uses {setting}")
    if config.get("hidden_act", "silu") != "silu":
        raise Unsupported(f"it uses the activation {config['hidden_act']}")
    rope = _rope(config)
    if rope["rope_type"] not in ("default", "llama3"):
        raise Unsupported(f"it uses {rope['rope_type']} rope scaling")
    if (rope.get("partial_rotary_factor") or config.get("partial_rotary_factor") or 1) != 1:
        raise Unsupported("it uses partial_rotary_factor")
    return kind


def _head_size(config: dict[str, Any]) -> int:
    return config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"]


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    """The rotary settings, which transformers has spelt in three ways over the years."""
    given = config.get("rope_scaling") or config.get("rope_parameters") or {}
    return {"rope_theta": config.get("rope_theta", 10_000), "rope_type": given.get("type", "default")} | given


def _rope_factors(config: dict[str, Any]) -> np.ndarray | None:
    """Llama 3.1 slows its long waves by `factor`, leaves its short ones, and blends those in between."""
    rope, size = _rope(config), _head_size(config)
    if rope["rope_type"] != "llama3":
        return None
    wavelengths = 2 * np.pi * float(rope["rope_theta"]) ** (np.arange(0, size, 2) / size)
    turns = rope["original_max_position_embeddings"] / wavelengths
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    kept = np.clip((turns - low) / (high - low), 0, 1)
    return (1 / (kept + (1 - kept) / rope["factor"])).astype(np.float32)


def _target_names(names: list[str], config: dict[str, Any]) -> dict[str, str]:
    layers, tied = config["num_hidden_layers"], bool(config.get("tie_word_embeddings"))
    known = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
    targets = {}
    for name in names:
        if name.endswith("rotary_emb.inv_freq") or (tied and name == "lm_head.weight"):
            continue  # llama.cpp derives both
        if not (target := known.get_name(name, try_suffixes=(".weight",))):
            raise Unsupported(f"its tensor {name} has no place in a Llama model")
        targets[name] = target
    if len(targets) != (expected := layers * _TENSORS_PER_LAYER + (2 if tied else 3)):
        raise Unsupported(f"it has {len(targets)} tensors where its configuration calls for {expected}")
    return targets


def _stored_type(dimensions: int) -> np.dtype:
    return np.dtype(np.float32 if dimensions == 1 else np.float16)


def _converted(name: str, tensor: Any, head_size: int) -> np.ndarray:
    if not tensor.is_floating_point():
        raise Unsupported(f"its tensor {name} is already quantized")
    values = (tensor.float() if tensor.ndim == 1 else tensor.half()).numpy()
    if not np.isfinite(values).all():
        raise Unsupported(f"its tensor {name} does not fit 16-bit floats")
    if name.endswith(("q_proj.weight", "k_proj.weight")):
        # transformers pairs row i of a head with row i + half; llama.cpp pairs neighbours.
        paired = np.arange(head_size).reshape(2, -1).T.ravel()
        values = values[(np.arange(0, len(values), head_size)[:, None] + paired).ravel()]
    return values
