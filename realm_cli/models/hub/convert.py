"""Making a GGUF file from a Llama-architecture repository of safetensors."""

import json
import shutil
from pathlib import Path
from typing import Any

import gguf

from realm_cli.errors import RealmError
from realm_cli.models.hub.convert_vocabulary import Unsupported, write_vocabulary
from realm_cli.models.hub.convert_weights import architecture_of, write_shape, write_weights
from realm_cli.models.hub.quantize import quantize
from realm_cli.models.hub.repository import Repository, require_space


def convert_repository(repository: Repository, quantization: str, folder: Path) -> Path:
    """Returns the new file, in `folder`, which the caller clears away."""
    model_name = repository.name.partition("/")[2]
    unquantized, quantized = folder / "unquantized.gguf", folder / "quantized.gguf"
    try:
        _write_unquantized(repository, model_name, unquantized)
    except Unsupported as reason:
        raise RealmError(
            f"realm cannot convert {repository.name}: {reason}.",
            "Name a repository that has a GGUF file of this model.",
        ) from reason
    shutil.rmtree(repository.folder)  # makes room for the last stage
    if quantization == "F16":
        return unquantized
    quantize(unquantized, quantized, quantization, f"Quantizing {model_name}", repository.reporter)
    return quantized


def _write_unquantized(repository: Repository, model_name: str, target: Path) -> None:
    # The small files settle whether the model can be converted, so they come before the weights.
    config = _read_json(repository.download("config.json"))
    writer = gguf.GGUFWriter(target, architecture_of(config))
    try:
        writer.add_name(model_name)
        writer.add_file_type(gguf.LlamaFileType.MOSTLY_F16)
        write_shape(writer, config)
        tokenizer = _read_json(_required(repository, "tokenizer.json"))
        options = _read_json(_required(repository, "tokenizer_config.json"))
        write_vocabulary(writer, config, tokenizer, options)
        writer.add_chat_template(options.get("chat_template") or _separate_template(repository))
        shards = _download_weights(repository)
        require_space(target.parent, sum(shard.stat().st_size for shard in shards), "Converting the model")
        write_weights(writer, config, shards, f"Converting {model_name}", repository.reporter)
    except KeyError as key:
        raise Unsupported(f"its configuration lacks {key}") from key
    finally:
        writer.close()


def _separate_template(repository: Repository) -> str:
    if file := repository.download_if_present("chat_template.jinja"):
        return file.read_text(encoding="utf-8")
    raise Unsupported("it has no chat template, so it is not an instruction-tuned model")


def _download_weights(repository: Repository) -> list[Path]:
    if whole := repository.download_if_present("model.safetensors"):
        return [whole]
    index = _read_json(_required(repository, "model.safetensors.index.json"))
    return [repository.download(shard) for shard in sorted(set(index["weight_map"].values()))]


def _required(repository: Repository, file: str) -> Path:
    if path := repository.download_if_present(file):
        return path
    raise Unsupported(f"it has no {file}")


def _read_json(path: Path) -> dict[str, Any]:
    try:
        return json.loads(path.read_bytes())
    except ValueError as error:
        raise Unsupported(f"its {path.name} is not valid JSON") from error
