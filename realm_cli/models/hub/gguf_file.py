"""A quick look at whether a file is a GGUF model at all, before llama.cpp is asked to load it."""

from pathlib import Path

from realm_cli.errors import RealmError


def check_gguf(path: Path, label: str, hint: str) -> None:
    try:
        with path.open("rb") as file:
            start = file.read(64)
    except OSError as error:
        raise RealmError(f"Cannot read {label}: {error.strerror}.", "Check its permissions.") from error
    if start.startswith(b"version https://git-lfs"):
        raise RealmError(f"{label} is a Git LFS pointer, not the model.", "Run `git lfs pull` beside it.")
    if not start.startswith(b"GGUF"):
        raise RealmError(f"{label} is not a GGUF model file.", hint)
