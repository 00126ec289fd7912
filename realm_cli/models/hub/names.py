"""What a model's name stands for: a catalogue entry, a file of the user's, or a hub repository."""

import difflib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from realm_cli.errors import RealmError
from realm_cli.models.hub.catalogue import BY_NAME, CATALOGUE, CatalogueModel

_HUB_ADDRESS = re.compile(r"(?:https?://)?(?:huggingface|hf)\.co/")
# No part begins with a dot, so a name cannot lead out of the cache.
_PART = r"\w[\w.+-]*"
_HUB_NAME = re.compile(rf"({_PART}/{_PART})(?:[/:]({_PART}(?:/{_PART})*))?/?", re.ASCII)
_SPLIT = re.compile(r"-(\d{5})-of-(\d{5})(?=\.gguf$)")
# Small files that only guess ahead for the model beside them. llama.cpp tells them by the same words.
_DRAFT_HEAD = re.compile("(mtp|dflash|dspark|eagle3)-")
_PREFERRED_QUANTIZATIONS = ("q4_k_m", "q4_0", "q4_k", "q5_k_m", "q5_", "q6_k", "q8_0")


@dataclass(frozen=True)
class HubModel:
    repository: str
    wanted: str | None = None  # a file, or a quantization such as Q8_0; None: realm chooses


def parse_name(name: str) -> CatalogueModel | HubModel | Path:
    name = name.strip()
    if entry := BY_NAME.get(name.lower()):
        return entry
    if address := _HUB_ADDRESS.match(name):
        name = re.sub(r"/(?:blob|resolve|tree)/main\b|\?.*", "", name[address.end() :])
    elif name and _is_path(name):
        return _expanded(name).absolute()
    if hub_name := _HUB_NAME.fullmatch(name):
        model = HubModel(*hub_name.groups())
        return next((entry for entry in CATALOGUE if _is_entry(model, entry)), model)
    close = difflib.get_close_matches(name.lower(), BY_NAME, n=1)
    choices = f"Give one of {', '.join(BY_NAME)}, the path of a GGUF file, or owner/repo."
    raise RealmError(f"There is no model called {name!r}.", f"Did you mean {close[0]}?" if close else choices)


def choose_gguf(files: Iterable[str], wanted: str | None) -> str | None:
    """The file that was asked for, or else the best trade of size against quality."""
    models = [file for file in files if is_model_file(file)]
    if wanted in models:
        return wanted
    models = [file for file in models if not _DRAFT_HEAD.search(file.rpartition("/")[2])]
    if wanted:
        ending = re.compile(rf"(^|[-./]){re.escape(wanted)}(\.gguf)?$", re.IGNORECASE)
        models = [file for file in models if ending.search(_SPLIT.sub("", file))]
    return min(models, key=_preference, default=None)


def is_model_file(file: str) -> bool:
    """Vision projectors, importance matrices and a split model's later parts are GGUF files too."""
    is_helper = re.search("mmproj|imatrix[^-]*$", file.rpartition("/")[2], re.IGNORECASE)
    return file.lower().endswith(".gguf") and not is_helper and parts_of(file)[0] == file


def parts_of(file: str) -> list[str]:
    """Every file of a model that was published in numbered parts; for any other, the file itself."""
    if not (split := _SPLIT.search(file)):
        return [file]
    numbers = range(1, max(1, int(split[2])) + 1)
    return [_SPLIT.sub(f"-{number:05}-of-{split[2]}", file) for number in numbers]


def _preference(file: str) -> tuple[list[bool], int, str]:
    return [kind not in file.lower() for kind in _PREFERRED_QUANTIZATIONS], len(file), file


def _expanded(name: str) -> Path:
    try:
        return Path(name).expanduser()
    except RuntimeError:  # ~somebody who has no home here
        return Path(name)


def _is_path(name: str) -> bool:
    if _expanded(name).is_file() or name.startswith(("/", ".", "~")) or "\\" in name:
        return True
    if not name.lower().endswith(".gguf"):
        return False
    # a/b/c.gguf may be either; it is a mistyped path if the folder a is here.
    hub_name = _HUB_NAME.fullmatch(name)
    return not (hub_name and hub_name[2]) or (":" not in name and Path(name.partition("/")[0]).is_dir())


def _is_entry(model: HubModel, entry: CatalogueModel) -> bool:
    same_repository = model.repository.lower() == entry.repository.lower()
    return same_repository and choose_gguf([entry.file], model.wanted) is not None
