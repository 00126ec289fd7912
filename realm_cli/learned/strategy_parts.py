"""What `realm tune --strategy` keeps beside an index: plain JSON, by model and part."""

import json
from pathlib import Path
from typing import Any

from realm_cli.errors import RealmError

LEARNED_FILE = "strategies.json"
FORMAT_VERSION = 1


def load_learned(index_directory: Path, part: str, model: str, strategy: str) -> Any:
    if (value := _load(index_directory).get(model, {}).get(part)) is None:
        raise untuned(strategy)
    return value


def untuned(strategy: str) -> RealmError:
    return RealmError(
        f"{strategy} is not tuned for this model.", f"With that model, run: realm tune --strategy {strategy}"
    )


def save_learned(index_directory: Path, part: str, model: str, value: Any) -> None:
    models = _load(index_directory)
    models.setdefault(model, {})[part] = value
    partial = index_directory / f"{LEARNED_FILE}.partial"
    partial.write_text(json.dumps({"version": FORMAT_VERSION, "models": models}), encoding="utf-8")
    partial.replace(index_directory / LEARNED_FILE)


def _load(index_directory: Path) -> dict[str, dict[str, Any]]:
    if not (file := index_directory / LEARNED_FILE).is_file():
        return {}
    try:
        data = json.loads(file.read_bytes())
        if data["version"] > FORMAT_VERSION:
            raise RealmError(f"{file} was written by a newer realm.", "Upgrade realm.")
        return {model: dict(parts) for model, parts in data["models"].items()}
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise RealmError(f"{file} is damaged.", "Delete it, and tune the strategies again.") from error
