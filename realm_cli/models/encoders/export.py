"""Turns a sentence-transformers model into int8 ONNX, once. Importing this takes seconds: it brings torch."""

import json
import logging
import re
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest.mock import patch

import onnx
import torch
import transformers
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import CrossEncoder, SentenceTransformer

from realm_cli.errors import RealmError
from realm_cli.models.encoders.first_token import keep_first_token

_LONGEST_INPUT = 512


class _Traceable(torch.nn.Module):
    """The whole model, with its pooling and any head, over one unpadded text."""

    def __init__(self, model: Any, role: str) -> None:
        super().__init__()
        self.model = model
        self.output = "sentence_embedding" if role == "embedder" else "scores"

    def forward(self, input_ids: Any, token_type_ids: Any = None) -> Any:
        features = {"input_ids": input_ids}  # a mask of ones would only add work
        if token_type_ids is not None:
            features["token_type_ids"] = token_type_ids
        return self.model(features)[self.output]


def export_encoder(name: str, role: str, directory: Path) -> None:
    directory.parent.mkdir(parents=True, exist_ok=True)
    with _quiet(), tempfile.TemporaryDirectory(dir=directory.parent) as scratch:
        model = _load(name, role)
        staged = Path(scratch, "encoder")
        staged.mkdir()
        try:
            _write_onnx(model, role, Path(scratch, "full.onnx"))
        except (RuntimeError, TypeError, ValueError, KeyError) as error:
            raise RealmError(
                f"The {role} {name} cannot be turned into ONNX ({type(error).__name__}).",
                "Name a BERT-like sentence-transformers model.",
            ) from error
        # Seven-bit weights: processors without VNNI overflow on the full eight.
        quantize_dynamic(
            Path(scratch, "full.onnx"),
            staged / "model.onnx",
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
            use_external_data_format=True,  # such weights are mapped, and not held twice while they load
            nodes_to_exclude=_sensitive_nodes(Path(scratch, "full.onnx")) if role == "checker" else [],
            extra_options={"MatMulConstBOnly": True},
        )
        model.tokenizer.backend_tokenizer.save(str(staged / "tokenizer.json"))
        (staged / "encoder.json").write_text(json.dumps(_details(model, name, role)), encoding="utf-8")
        with suppress(OSError):  # another process was quicker, with the same result
            staged.rename(directory)


def _load(name: str, role: str) -> Any:
    loader = SentenceTransformer if role == "embedder" else CrossEncoder
    options = {"device": "cpu", "model_kwargs": {"attn_implementation": "eager", "dtype": torch.float32}}
    try:
        with suppress(OSError, ValueError):
            return loader(name, local_files_only=True, **options)
        return loader(name, **options)
    except Exception as error:  # the hub's client and transformers raise many unrelated kinds
        raise RealmError(
            f"The {role} {name} could not be fetched or loaded ({type(error).__name__}).",
            "Check its name, and that huggingface.co can be reached this once.",
        ) from error


def _write_onnx(model: Any, role: str, target: Path) -> None:
    sample = model.tokenizer("A short text.", "And a second one.", return_tensors="pt")
    names = [name for name in ("input_ids", "token_type_ids") if name in sample]
    keep_first_token(model)
    torch.onnx.export(
        _Traceable(model, role).eval(),
        tuple(sample[name] for name in names),
        str(target),
        input_names=names,
        dynamic_axes={name: {1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )


def _sensitive_nodes(file: Path) -> list[str]:
    """Each layer's last product. A few of its inputs are huge, and in eight bits they drown a "not"."""
    return [
        node.name for node in onnx.load(file).graph.node if re.search(r"\d/output/dense/MatMul", node.name)
    ]


def _details(model: Any, name: str, role: str) -> dict[str, Any]:
    details: dict[str, Any] = {"max_length": min(model.max_seq_length or _LONGEST_INPUT, _LONGEST_INPUT)}
    if role == "embedder":
        # The E5 family was trained with prefixes that its configuration files do not state.
        query, passage = ("query: ", "passage: ") if re.search(r"\be5\b", name.lower()) else ("", "")
        details |= {
            "dimensions": len(model.encode("A short text.")),
            "query_prefix": model.prompts.get("query") or query,
            "passage_prefix": model.prompts.get("document") or model.prompts.get("passage") or passage,
        }
    if role == "checker":
        details["labels"] = [label.lower() for _, label in sorted(model.model.config.id2label.items())]
    return details


@contextmanager
def _quiet() -> Iterator[None]:
    transformers.logging.disable_progress_bar()
    logging.disable(logging.WARNING)
    try:
        # When an export fails, torch writes the whole graph to standard output, and has no switch for that.
        with warnings.catch_warnings(action="ignore"), patch("torch._C._jit_onnx_log", create=True):
            yield
    finally:
        logging.disable(logging.NOTSET)
