"""The checks of `realm doctor`. None of them fetches or mends anything."""

import shutil
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from importlib.metadata import requires
from pathlib import Path
from typing import Literal

import psutil

from realm_cli.config import Settings, cache_directory
from realm_cli.errors import RealmError
from realm_cli.installer import install_command
from realm_cli.progress import Reporter

_GB = 1e9
_BESIDE_WEIGHTS = 0.6 * _GB  # the encoders, the index and Python
_CACHE_BYTES_A_TOKEN = 200_000  # of the KV cache, at most, for the catalogue's models


@dataclass(frozen=True)
class Finding:
    check: str
    status: Literal["ok", "warning", "problem"]
    detail: str
    fix: str = ""


def run_checks(directory: Path, load: Callable[[], Settings], reporter: Reporter) -> Iterator[Finding]:
    try:
        settings = load()
    except RealmError as error:
        yield Finding("settings", "problem", error.message, error.hint)
        settings = Settings()
    checks = {"server": _server} if settings.server else {"llama.cpp": _engine, "model": _model}
    for name, check in (checks | {"index": partial(_index, directory, reporter)}).items():
        try:
            yield from check(settings)
        except RealmError as error:
            yield Finding(name, "problem", error.message, error.hint)
        except OSError as error:
            yield Finding(name, "problem", f"{error}.", "Check the path and its permissions.")


def _engine(settings: Settings) -> Iterator[Finding]:
    from realm_cli.models.cores import usable_cores

    (pinned,) = (each for each in requires("realm-cli") or () if each.startswith("llama-cpp-python"))
    rebuild = install_command(f"--force-reinstall --no-cache-dir --no-deps {pinned}")
    try:
        import llama_cpp
    except (ImportError, RuntimeError, OSError) as error:
        raise RealmError(f"llama-cpp-python cannot be loaded: {error}.", f"Run: {rebuild}") from error
    from realm_cli.models.llama.allocation import silence_log
    from realm_cli.models.llama.amx import COMPILER_FLAGS, amx_crashes

    silence_log()
    if amx_crashes():
        fault = "An older GCC has broken this build's AMX code, so realm runs without it, and slowly."
        yield Finding("llama.cpp", "warning", fault, f"Run: CXXFLAGS='{COMPILER_FLAGS}' {rebuild}")
    else:
        detail = f"llama-cpp-python {llama_cpp.__version__}, {usable_cores()} threads"
        yield Finding("llama.cpp", "ok", detail)
    features = llama_cpp.llama_print_system_info().decode()
    if llama_cpp.llama_supports_gpu_offload():
        yield Finding("GPU", "ok", "as much of the model as fits runs on it")
    elif shutil.which("nvidia-smi"):
        fix = f"Set CMAKE_ARGS=-DGGML_CUDA=on, and run: {rebuild}"
        yield Finding("GPU", "warning", "There is an NVIDIA driver, but this build cannot use it.", fix)
    elif not any(f"{name} = 1" in features for name in ("AVX2", "NEON")):
        fix = f"Compile it on this machine: {rebuild}"
        yield Finding("GPU", "warning", "This build uses neither a GPU nor AVX2 or NEON, so it is slow.", fix)
    else:
        yield Finding("GPU", "ok", "none is used; the model runs on the CPU")


def _model(settings: Settings) -> Iterator[Finding]:
    from realm_cli.models.hub.catalogue import BY_NAME
    from realm_cli.models.hub.gguf_file import check_gguf
    from realm_cli.models.hub.listing import list_models
    from realm_cli.models.hub.names import parse_name

    is_own_file = settings.model is not None and isinstance(parse_name(settings.model), Path)
    model = next(listed for listed in list_models(settings.model) if listed.in_use)
    size = model.size or 0
    if model.path:
        check_gguf(model.path, str(model.path), "Fetch it again, or choose another with `realm models`.")
        yield Finding("model", "ok", f"{model.name}, {size / _GB:.1f} GB")
    elif is_own_file:
        raise RealmError(f"There is no model file {model.name}.", "Choose another with `realm models use`.")
    else:
        fix = f"The first question fetches it, or run: realm models pull {model.name}"
        yield Finding("model", "warning", f"{model.name} is not on disk.", fix)
        cache = next(folder for folder in (cache_directory(), *cache_directory().parents) if folder.exists())
        space = BY_NAME[model.name].space_to_fetch if model.name in BY_NAME else 0
        if (free := shutil.disk_usage(cache).free) < space:
            detail = f"Fetching it needs {space / _GB:.1f} GB, and {free / _GB:.1f} are free."
            yield Finding("disk", "problem", detail, "Free some, or set REALM_HOME to another disk.")
    needed, memory = (
        size + settings.local_context * _CACHE_BYTES_A_TOKEN + _BESIDE_WEIGHTS,
        psutil.virtual_memory(),
    )
    detail = f"a question may take {needed / _GB:.1f} GB, and {memory.available / _GB:.1f} GB are free"
    if needed <= memory.available:
        yield Finding("memory", "ok", detail)
    else:
        fix = "Close other programs, lower `context`, or choose a smaller model with `realm models`."
        yield Finding("memory", "problem" if needed > memory.total else "warning", detail, fix)


def _server(settings: Settings) -> Iterator[Finding]:
    from realm_cli.models.servers.connect import connect

    model = connect(settings)
    model.start(model.chat.prompt("Be brief.", [], "Say hello."))
    list(model.generate(2, model.sampling))
    yield Finding("server", "ok", f"{model.name} ({model.mode}), context {model.context_size:,}")
    if model.context_size < settings.local_context:
        fix = f"Start it with {settings.local_context:,} tokens or more for each request."
        yield Finding("context", "warning", "The server's context is smaller than realm's.", fix)


def _index(directory: Path, reporter: Reporter, settings: Settings) -> Iterator[Finding]:
    from realm_cli.learned.stored import Tuned
    from realm_cli.store.index import Index
    from realm_cli.store.status import index_status

    with closing(Index.open(directory, reporter)) as index:
        index.require_embedder(settings.embedder)
        found = index_status(index)
    detail = f"{found.files:,} files and {found.passages:,} passages at {directory}"
    yield Finding("index", "warning" if found.unfinished else "ok", detail, found.unfinished or "")
    for folder in found.folders:
        if folder.missing:
            fix = f"Put it back, or run: realm index --remove {folder.path}"
            yield Finding("folder", "warning", f"{folder.path} is missing.", fix)
    if found.skipped:
        yield Finding("files", "warning", f"Skipped: {len(found.skipped):,}.", "`realm status` says why.")
    Tuned.load(directory)
