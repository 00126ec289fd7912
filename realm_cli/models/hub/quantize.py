"""Quantizing a GGUF file with llama.cpp.

It is one long C call that logs every tensor. In a process of its own, Ctrl-C can stop it and the log
becomes a progress bar.
"""

import re
import subprocess
import sys
from pathlib import Path

from realm_cli.errors import RealmError
from realm_cli.progress import Reporter

_PROGRAM = """
import ctypes, os, sys
import llama_cpp

source, target, kind = sys.argv[1:]
options = llama_cpp.llama_model_quantize_default_params()
options.ftype = getattr(llama_cpp, "LLAMA_FTYPE_MOSTLY_" + kind)
sys.exit(llama_cpp.llama_model_quantize(os.fsencode(source), os.fsencode(target), ctypes.byref(options)))
"""
_TENSOR_LINE = re.compile(r"\[ *(\d+)/ *(\d+)\]")


def quantize(source: Path, target: Path, kind: str, task: str, reporter: Reporter) -> None:
    command = [sys.executable, "-P", "-c", _PROGRAM, str(source), str(target), kind]
    last_line, total = "", 1
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8", errors="replace"
    ) as process:
        try:
            for line in process.stdout or ():
                last_line = line.strip() or last_line
                if begun := _TENSOR_LINE.match(line):
                    total = int(begun[2])
                    reporter.progress(task, int(begun[1]) - 1, total)
        except BaseException:
            process.kill()
            raise
    if process.returncode:
        raise RealmError(
            f"llama.cpp could not quantize the model (exit {process.returncode}): {last_line.rstrip('.')}.",
            "Check the free disk space and memory, or name a repository that has a GGUF file of it.",
        )
    reporter.progress(task, total, total)
