"""What llama.cpp has read so far, and the cheapest way from there to another prompt."""

import ctypes
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import llama_cpp

from realm_cli.errors import RealmError
from realm_cli.models.llama.prefix_files import PrefixFiles

_SNAPSHOTS_KEPT = 4  # besides the fixed prompt's; each takes about 50 MB for a 4B model
_RECURRENT_PART = llama_cpp.LLAMA_STATE_SEQ_FLAGS_PARTIAL_ONLY


def shared_length(one: list[int], other: list[int]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def unobserved(position: int, size: int) -> AbstractContextManager[None]:
    return nullcontext()


class KVCache:
    def __init__(self, model: Any, context: Any, prefixes: PrefixFiles) -> None:
        self.tokens_read = 0
        self.around_batch: Callable[[int, int], AbstractContextManager[None]] = unobserved
        self._context = context
        self._memory: Any = llama_cpp.llama_get_memory(context)
        self._prefixes = prefixes
        self._tokens: list[int] = []
        self._has_logits = False
        # A recurrent state cannot be cut short, only put back as it was.
        self._is_recurrent = llama_cpp.llama_model_is_hybrid(model) or llama_cpp.llama_model_is_recurrent(
            model
        )
        self._snapshots: dict[int, Any] = {}

    def read_fixed(self, prefix: list[int]) -> None:
        """Hold the part of a prompt that every question shares, from disk if it has been read before."""
        if self._tokens[: len(prefix)] == prefix:
            return
        self._clear()
        if self._prefixes.load(self._context, prefix):
            self._tokens = list(prefix)
        else:
            self._clear()  # a file that llama.cpp refused may have been half loaded
            self.read(prefix)
            self._prefixes.save(self._context, prefix)
        self._take_snapshot()

    def read(self, prompt: list[int], forks: Collection[int] = ()) -> None:
        """Leave the logits of the prompt's last token. `forks` are lengths that may be gone back to."""
        if prompt == self._tokens and self._has_logits:
            return
        self.forget_from(min(shared_length(self._tokens, prompt), len(prompt) - 1))
        batch_size = llama_cpp.llama_n_batch(self._context)
        forks = forks if self._is_recurrent else ()
        while (held := len(self._tokens)) < len(prompt):
            if held in forks:
                self._take_snapshot()
            pending = prompt[held : min([held + batch_size, *(fork for fork in forks if fork > held)])]
            with self.around_batch(held, len(pending)):
                _decode(self._context, pending, held)
            self._tokens += pending
            self.tokens_read += len(pending)
        self._has_logits = True

    def move_to(self, context: Any) -> None:
        """Go on in another context, with all that has been read."""
        state = (ctypes.c_uint8 * llama_cpp.llama_state_seq_get_size(self._context, 0))()
        llama_cpp.llama_state_seq_get_data(self._context, state, len(state), 0)
        self._context, self._memory, self._has_logits = context, llama_cpp.llama_get_memory(context), False
        if not llama_cpp.llama_state_seq_set_data(context, state, len(state), 0):
            self._clear()

    def rewind(self, length: int) -> None:
        # The last token kept was read in one batch with what followed it, and rounding depends on the batch.
        if len(self._tokens) > length:
            self.forget_from(max(length - 1, 0))

    def forget_from(self, position: int) -> None:
        if llama_cpp.llama_memory_seq_pos_max(self._memory, 0) < position:
            return
        if self._is_recurrent:
            self._snapshots = {at: state for at, state in self._snapshots.items() if at <= position}
            if position := max(self._snapshots, default=0):
                state = self._snapshots[position]
                llama_cpp.llama_state_seq_set_data_ext(self._context, state, len(state), 0, _RECURRENT_PART)
        if llama_cpp.llama_memory_seq_rm(self._memory, 0, position, -1):
            del self._tokens[position:]
            self._has_logits = False
        else:
            self._clear()

    def _take_snapshot(self) -> None:
        if not self._is_recurrent or not self._tokens or len(self._tokens) in self._snapshots:
            return
        size = llama_cpp.llama_state_seq_get_size_ext(self._context, 0, _RECURRENT_PART)
        state = self._snapshots[len(self._tokens)] = (ctypes.c_uint8 * size)()
        llama_cpp.llama_state_seq_get_data_ext(self._context, state, size, 0, _RECURRENT_PART)
        for stale in sorted(self._snapshots)[1:-_SNAPSHOTS_KEPT]:
            del self._snapshots[stale]

    def _clear(self) -> None:
        llama_cpp.llama_memory_clear(self._memory, False)
        self._tokens, self._snapshots, self._has_logits = [], {}, False


def _decode(context: Any, tokens: list[int], start: int) -> None:
    """Read the tokens from the position `start` on, leaving the last one's logits."""
    batch: Any = llama_cpp.llama_batch_ext_init(context)
    try:
        for position, token in enumerate(tokens, start):
            entry = llama_cpp.llama_batch_ext_add_token(batch, 0, token)
            llama_cpp.llama_batch_ext_set_pos(batch, entry, ctypes.pointer(llama_cpp.llama_pos(position)))
        llama_cpp.llama_batch_ext_set_output_logits(batch, len(tokens) - 1, True)
        if llama_cpp.llama_process(context, llama_cpp.LLAMA_PROCESS_TYPE_DECODE, batch):
            raise RealmError("llama.cpp could not run the model.", "Free some memory, or lower `context`.")
    finally:
        llama_cpp.llama_batch_ext_free(batch)
