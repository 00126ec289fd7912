"""Records a llama.cpp model's token probabilities, attention and hidden states as it reads and writes."""

import ctypes
import signal
import threading
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Any

import llama_cpp
import numpy as np

from realm_cli.models.language import Insight, Token

_HIDDEN_DEPTH = 2 / 3  # Probing-RAG reads the later middle layers


class Watcher:
    def __init__(self, model: Any, insights: Collection[Insight]) -> None:
        looks_inside = "attention" in insights or "hidden states" in insights
        self.callback = llama_cpp.ggml_backend_sched_eval_callback(self._on_tensor) if looks_inside else None
        self._ggml = _ggml()
        self._heads = llama_cpp.llama_model_n_head(model)
        self._vocabulary_size = llama_cpp.llama_vocab_n_tokens(llama_cpp.llama_model_get_vocab(model))
        self._hidden_name = b"l_out-%d" % int(_HIDDEN_DEPTH * (llama_cpp.llama_model_n_layer(model) - 1))
        self._last_attention_layer = 0  # found on the way, since in a hybrid model only some layers have any
        self._batch = range(0)
        self._insights = insights
        # By position. Whatever is read there next takes its place.
        self._choices: dict[int, tuple[int, float, float]] = {}
        self._attention: dict[int, np.ndarray] = {}
        self._hidden: dict[int, np.ndarray] = {}

    @contextmanager
    def around_batch(self, position: int, size: int) -> Iterator[None]:
        self._batch = range(position, position + size)
        if size > 1:  # text that was supplied, so any choices noted there were rewound
            self._choices = {at: choice for at, choice in self._choices.items() if at <= position}
        with _interrupt_deferred():
            yield

    def note_choice(self, context: Any, position: int, token: int) -> None:
        logits = np.ctypeslib.as_array(llama_cpp.llama_get_logits_ith(context, -1), (self._vocabulary_size,))
        chances = np.exp(logits - logits.max(), dtype=np.float64)
        chances /= chances.sum()
        self._choices[position] = token, float(chances[token]), float(-chances @ np.log(chances + 1e-30))

    def token_at(self, position: int, token: int, text: str) -> Token:
        chosen, probability, entropy = self._choices.get(position, (None, 1.0, 0.0))
        odds = (probability, entropy) if chosen == token else (1.0, 0.0)
        return Token(text, *odds, self._attention.get(position), self._hidden.get(position))

    def _on_tensor(self, tensor: int, is_asking: bool, _: Any) -> bool:
        """llama.cpp asks of each tensor whether it is wanted, and then shows those that are."""
        name = self._ggml.ggml_get_name(tensor)
        if name == self._hidden_name and "hidden states" in self._insights:
            if not is_asking:
                rows = self._values(tensor).reshape(len(self._batch), -1)
                self._hidden.update(zip(self._batch, rows, strict=True))
            return True
        kind, _, layer = name.partition(b"-")
        if kind == b"kq_soft_max" and layer.isdigit() and "attention" in self._insights:
            self._last_attention_layer = max(self._last_attention_layer, int(layer))
            if not is_asking:
                rows = self._values(tensor).reshape(self._heads, len(self._batch), -1).mean(axis=0)
                self._attention.update((at, row[: at + 1]) for at, row in zip(self._batch, rows, strict=True))
            return int(layer) == self._last_attention_layer
        return not is_asking

    def _values(self, tensor: int) -> np.ndarray:
        values = np.empty(self._ggml.ggml_nbytes(tensor) // 4, np.float32)
        self._ggml.ggml_backend_tensor_get(tensor, values.ctypes.data, 0, values.nbytes)
        return values


@contextmanager
def _interrupt_deferred() -> Iterator[None]:
    """ctypes would swallow a Ctrl-C that lands in the callback."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    heard: list[int] = []
    usual = signal.signal(signal.SIGINT, lambda number, _: heard.append(number))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, usual)
    if heard:
        signal.raise_signal(signal.SIGINT)


def _ggml() -> ctypes.CDLL:
    """llama-cpp-python binds none of ggml's functions."""
    library = llama_cpp.llama_cpp.load_shared_library("ggml-base", llama_cpp.llama_cpp._base_path)
    pointer, size = ctypes.c_void_p, ctypes.c_size_t
    for function, arguments, result in (
        (library.ggml_get_name, [pointer], ctypes.c_char_p),
        (library.ggml_nbytes, [pointer], size),
        (library.ggml_backend_tensor_get, [pointer, pointer, size, size], None),
    ):
        function.argtypes, function.restype = arguments, result
    return library
