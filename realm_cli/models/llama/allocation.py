"""Finding room for a model's weights and its context: on the GPU as far as they fit, and else on the CPU."""

import logging
import os
from pathlib import Path
from typing import Any

import llama_cpp

from realm_cli.errors import RealmError
from realm_cli.models.cores import usable_cores
from realm_cli.models.llama.amx import amx_crashes

# Ctrl-C is noticed between batches, so on a CPU they are kept to a second or so.
_CPU_BATCH, _GPU_BATCH = 128, 512
# Tried in turn, since the bindings lack llama.cpp's own estimate. A try that does not fit fails early.
_GPU_LAYERS = (999, 48, 32, 24, 16, 8, 0)
# A context takes all its memory when it is made, and most questions need no more than this.
_FIRST_CPU_CONTEXT = 2048


def silence_log() -> None:
    # llama-cpp-python prints llama.cpp's log unless its logger is set above every level.
    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)


def load_model(path: Path, context_size: int, gpu_layers: int | None = None) -> tuple[Any, Any, int]:
    """The weights, a context, and the size that it may grow to: at most what the model was trained for."""
    silence_log()
    llama_cpp.llama_backend_init()
    for layers in _layers_to_try(gpu_layers):
        if not (weights := _load_weights(path, layers)):
            continue
        size = min(context_size, llama_cpp.llama_model_n_ctx_train(weights))
        try:
            return weights, new_context(weights, size if layers else min(size, _FIRST_CPU_CONTEXT)), size
        except RealmError:
            llama_cpp.llama_model_free(weights)
            if not layers:
                raise
    raise RealmError(
        f"llama.cpp cannot load {path}: it is damaged, too large for memory, or of a newer kind.",
        "Fetch it again, or choose another with `realm models`.",
    )


def new_context(weights: Any, size: int, callback: Any = None) -> Any:
    """`callback` is shown each tensor that is computed."""
    params = llama_cpp.llama_context_default_params()
    params.n_ctx = size
    params.n_batch = params.n_ubatch = _GPU_BATCH if llama_cpp.llama_supports_gpu_offload() else _CPU_BATCH
    if not llama_cpp.llama_supports_gpu_offload():  # on a CPU it slows writing more than it speeds reading
        params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
    if callback:  # flash attention never forms the weights
        params.cb_eval, params.flash_attn_type = callback, llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.n_threads = params.n_threads_batch = usable_cores()
    if not (context := llama_cpp.llama_init_from_model(weights, params)):
        raise RealmError(
            f"There is no memory for a context of {size} tokens.", "Lower `context` in realm.toml."
        )
    return context


def _layers_to_try(most: int | None) -> tuple[int, ...]:
    """Metal takes more layers than it has memory for without an error, so the user can set a limit."""
    if not llama_cpp.llama_supports_gpu_offload():
        return (0,)
    return _GPU_LAYERS if most is None else (most, *(layers for layers in _GPU_LAYERS if layers < most))


def _load_weights(path: Path, gpu_layers: int) -> Any:
    params = llama_cpp.llama_model_default_params()
    params.n_gpu_layers = gpu_layers
    params.use_extra_bufts = not amx_crashes()  # there is no switch for AMX alone
    if not gpu_layers:  # for a CPU the weights are rearranged, so a mapped file would be held twice
        params.load_mode = llama_cpp.LLAMA_LOAD_MODE_NONE
    return llama_cpp.llama_model_load_from_file(os.fsencode(path), params)
