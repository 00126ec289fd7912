"""Whether this build of llama.cpp crashes on Intel's AMX unit, as one compiled by an older GCC does.

Such a compiler drops the unit's set-up, and the first quantized product is an illegal instruction.
Nothing in the build shows that, so one small product is tried in a process of its own.
"""

import signal
import subprocess
import sys
from functools import cache
from pathlib import Path

import llama_cpp

COMPILER_FLAGS = "-fno-tree-dse -fno-dse"  # with these, any GCC keeps the set-up

_PROGRAM = """
import sys
from ctypes import CDLL, Structure, c_bool, c_int64, c_size_t, c_void_p
from signal import SIGILL

class Options(Structure):
    _fields_ = [("size", c_size_t), ("buffer", c_void_p), ("no_alloc", c_bool)]

def call(name, *arguments):
    function = library[name]
    function.restype = c_void_p
    return c_void_p(function(*arguments))

library, F32, Q8_0, side = CDLL(sys.argv[1]), 0, 8, c_int64(64)
library.signal(SIGILL, library._exit)  # leaves with the signal's number, and no core file
backend = call("ggml_backend_cpu_init")
if amx := call("_Z28ggml_backend_amx_buffer_typev"):
    stored, computed = (call("ggml_init", Options(1 << 20, None, True)) for _ in range(2))
    weights = call("ggml_new_tensor_2d", stored, Q8_0, side, side)
    product = call("ggml_mul_mat", computed, weights, call("ggml_new_tensor_2d", computed, F32, side, side))
    call("ggml_backend_alloc_ctx_tensors_from_buft", stored, amx)
    call("ggml_backend_alloc_ctx_tensors", computed, backend)
    call("ggml_build_forward_expand", graph := call("ggml_new_graph", computed), product)
    call("ggml_backend_graph_compute", backend, graph)
"""


@cache
def amx_crashes() -> bool:
    return is_built_for_amx() and try_amx() == signal.SIGILL


def is_built_for_amx() -> bool:
    return sys.platform == "linux" and b"AMX_INT8 = 1" in llama_cpp.llama_print_system_info()


def try_amx() -> int:
    """The exit status of the trial."""
    library = Path(llama_cpp.llama_cpp._base_path, "libggml-cpu.so")
    command = [sys.executable, "-I", "-S", "-c", _PROGRAM, str(library)]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=False).returncode
