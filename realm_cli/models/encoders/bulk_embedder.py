"""The embedder of an index run, which moves to a GPU once the run has proved long enough to pay for torch."""

import platform
import shutil
from collections.abc import Sequence
from functools import cached_property
from importlib.metadata import version
from typing import Any

import numpy as np

from realm_cli.models.encoders.runtime import Embedder, exported
from realm_cli.progress import Reporter

_WORTH_A_GPU = 1500  # passages: they take a CPU about as long as importing torch does


class BulkEmbedder(Embedder):
    def __init__(self, name: str, reporter: Reporter) -> None:
        super().__init__(name, exported(name, "embedder", reporter))
        self._reporter = reporter
        self._embedded = 0

    def _run(self, inputs: Sequence[Any]) -> list[np.ndarray]:
        self._embedded += len(inputs)
        if self._embedded > _WORTH_A_GPU and self._on_gpu:
            try:
                return list(self._on_gpu.encode(list(inputs), prompt="", show_progress_bar=False))
            except RuntimeError as error:  # a model server may hold all of its memory
                self._reporter.notice(f"The GPU failed ({type(error).__name__}), so the CPU goes on.")
                self._on_gpu = None
        return super()._run(inputs)

    @cached_property
    def _on_gpu(self) -> Any:
        if not (device := gpu_device()):
            return None
        from sentence_transformers import SentenceTransformer

        try:
            model = SentenceTransformer(self.name, device=device, local_files_only=True)
        except (OSError, RuntimeError):  # the ONNX form outlives the download that it was made from
            return None
        model.max_seq_length = self._details["max_length"]
        self._reporter.notice(f"Embedding on the GPU ({device}).")
        return model


def gpu_device() -> str | None:
    """torch is imported only where it may well find one."""
    is_apple = (platform.system(), platform.machine()) == ("Darwin", "arm64")
    has_driver = shutil.which("nvidia-smi") or shutil.which("rocm-smi")
    if not is_apple and (not has_driver or version("torch").endswith("+cpu")):
        return None
    import torch

    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None
