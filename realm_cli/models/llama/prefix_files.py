"""The KV state of realm's fixed prompts, on disk. It holds no text of the user's, and is safe to delete."""

import ctypes
import hashlib
import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

import llama_cpp

from realm_cli.config import cache_directory

_FILES_KEPT = 12  # a file takes up to 200 kB a token


class PrefixFiles:
    def __init__(self, model_file: Path) -> None:
        status = model_file.stat()
        build = (llama_cpp.__version__, llama_cpp.llama_print_system_info())
        self._identity = repr((model_file.resolve(), status.st_size, status.st_mtime_ns, build))
        self._directory = cache_directory() / "prompts"

    def load(self, context: Any, prefix: list[int]) -> bool:
        with suppress(OSError):  # another process may have removed it meanwhile
            for file in self._directory.glob(f"{self._key(prefix)}-*.kv"):
                if file.stem.endswith(_checksum(file)):  # llama.cpp aborts the process on a damaged state
                    os.utime(file)  # so that the files in use are the ones kept
                    tokens, count = (llama_cpp.llama_token * len(prefix))(), ctypes.c_size_t()
                    arguments = (os.fsencode(file), 0, tokens, len(prefix), ctypes.byref(count))
                    return llama_cpp.llama_state_seq_load_file(context, *arguments) > 0
        return False

    def save(self, context: Any, prefix: list[int]) -> None:
        partial = self._directory / f"{os.getpid()}-{id(self)}.partial"
        tokens = (llama_cpp.llama_token * len(prefix))(*prefix)
        with suppress(OSError):  # a full disk only means reading the prompt again next time
            self._directory.mkdir(parents=True, exist_ok=True)
            size = llama_cpp.llama_state_seq_save_file(context, os.fsencode(partial), 0, tokens, len(prefix))
            if size == partial.stat().st_size:
                partial.replace(self._directory / f"{self._key(prefix)}-{_checksum(partial)}.kv")
            partial.unlink(missing_ok=True)
            for stale in sorted(self._directory.iterdir(), key=os.path.getmtime)[:-_FILES_KEPT]:
                stale.unlink()

    def _key(self, prefix: list[int]) -> str:
        return hashlib.sha256(f"{self._identity}{prefix}".encode()).hexdigest()[:32]


def _checksum(file: Path) -> str:
    value = 0
    with file.open("rb") as content:
        while chunk := content.read(1 << 20):
            value = zlib.crc32(chunk, value)
    return f"{value:08x}"
