"""A GGUF model run in this process by llama.cpp, with its KV cache kept across pauses and rewinds."""

import codecs
import logging
import os
import weakref
from collections.abc import Iterator, Sequence
from typing import Any

import llama_cpp

from realm_cli.errors import RealmError
from realm_cli.models.chat import ChatFormat
from realm_cli.models.cores import usable_cores
from realm_cli.models.language import Part
from realm_cli.models.profile import GREEDY, THINKING, ModelFile, Sampling
from realm_cli.models.vocabulary import Vocabulary

# Ctrl-C is noticed between batches, so on a CPU they are kept to a second or so.
_CPU_BATCH, _GPU_BATCH = 128, 512
_ALL_LAYERS = 999


class LlamaModel:
    """Implements `LanguageModel`. Appended text is read only once something is to be generated from it."""

    def __init__(self, file: ModelFile, context_size: int) -> None:
        self.name = file.name
        self.tokens_used = 0
        self._prompt: list[int] = []
        self._cached: list[int] = []  # the tokens that the KV cache holds
        self._batch_size = _GPU_BATCH if llama_cpp.llama_supports_gpu_offload() else _CPU_BATCH
        model = _load_weights(file)
        self.context_size = min(context_size, llama_cpp.llama_model_n_ctx_train(model))
        self._context = _new_context(model, self.context_size, self._batch_size)
        weakref.finalize(self, _free, self._context, model)
        self._vocabulary = Vocabulary(model)
        if not (template := llama_cpp.llama_model_chat_template(model, None)):
            raise RealmError(f"{file.path} has no chat template.", "Choose an instruct or thinking model.")
        self.chat = ChatFormat(template.decode(), self._vocabulary.bos, self._vocabulary.eos)
        self.sampling = file.sampling or (THINKING if self.chat.think_tags else GREEDY)

    def start(self, parts: Sequence[Part]) -> None:
        self._set_prompt(self._vocabulary.with_bos(self._vocabulary.encode(parts)))

    def append(self, *parts: Part) -> None:
        self._set_prompt(self._prompt + self._vocabulary.encode(parts))

    def generate(self, max_tokens: int, sampling: Sampling) -> Iterator[str]:
        # Seeded by the position, so that a probe uses up none of the reasoning's randomness.
        sampler = _new_sampler(sampling, seed=len(self._prompt))
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        try:
            for _ in range(min(max_tokens, self.room())):
                self._read()
                token = llama_cpp.llama_sampler_sample(sampler, self._context, -1)
                if self._vocabulary.ends_turn(token):
                    return
                self._prompt.append(token)
                yield decoder.decode(self._vocabulary.piece(token))
        finally:
            llama_cpp.llama_sampler_free(sampler)

    def mark(self) -> int:
        return len(self._prompt)

    def rewind(self, mark: int) -> None:
        del self._prompt[mark:]
        # The last token was read in one batch with what followed it, and rounding depends on the batch.
        self._forget_from(max(mark - 1, 0))

    def count(self, *parts: Part) -> int:
        return len(self._vocabulary.encode(parts))

    def room(self) -> int:
        return self.context_size - len(self._prompt)

    def _set_prompt(self, tokens: list[int]) -> None:
        if len(tokens) > self.context_size:
            raise RealmError(
                f"The prompt takes {len(tokens)} tokens, and the context holds {self.context_size}.",
                "Shorten the question, or raise `context` in realm.toml.",
            )
        self._prompt = tokens

    def _read(self) -> None:
        """Bring the cache in line with the prompt, leaving the logits of its last token."""
        # The last token is read even if it is cached, because its logits are not.
        pairs = zip(self._cached, self._prompt[:-1], strict=False)
        shared = next((at for at, (old, new) in enumerate(pairs) if old != new), None)
        self._forget_from(min(len(self._cached), len(self._prompt) - 1) if shared is None else shared)
        while pending := self._prompt[len(self._cached) : len(self._cached) + self._batch_size]:
            tokens = (llama_cpp.llama_token * len(pending))(*pending)
            if llama_cpp.llama_decode(self._context, llama_cpp.llama_batch_get_one(tokens, len(pending))):
                raise RealmError(
                    "llama.cpp could not run the model.", "Free some memory, or lower `context`."
                )
            self._cached += pending
            self.tokens_used += len(pending)

    def _forget_from(self, position: int) -> None:
        memory: Any = llama_cpp.llama_get_memory(self._context)
        if llama_cpp.llama_memory_seq_pos_max(memory, 0) < position:
            return
        if not llama_cpp.llama_memory_seq_rm(memory, 0, position, -1):
            llama_cpp.llama_memory_clear(memory, True)  # a recurrent state cannot be cut short
            position = 0
        del self._cached[position:]


def _load_weights(file: ModelFile) -> Any:
    # llama-cpp-python prints llama.cpp's log unless its logger is set above every level.
    logging.getLogger("llama-cpp-python").setLevel(logging.CRITICAL + 1)
    llama_cpp.llama_backend_init()
    params = llama_cpp.llama_model_default_params()
    params.n_gpu_layers = _ALL_LAYERS if llama_cpp.llama_supports_gpu_offload() else 0
    if not (model := llama_cpp.llama_model_load_from_file(os.fsencode(file.path), params)):
        raise RealmError(
            f"llama.cpp cannot load {file.path}: it is damaged, too large for memory, or of a newer kind.",
            "Fetch it again, or choose another with `realm models`.",
        )
    return model


def _new_context(model: Any, size: int, batch_size: int) -> Any:
    params = llama_cpp.llama_context_default_params()
    params.n_ctx = size
    params.n_batch = params.n_ubatch = batch_size
    if not llama_cpp.llama_supports_gpu_offload():  # on a CPU it reads no faster and writes a third slower
        params.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.n_threads = params.n_threads_batch = usable_cores()
    if not (context := llama_cpp.llama_init_from_model(model, params)):
        llama_cpp.llama_model_free(model)
        raise RealmError(
            f"There is no memory for a context of {size} tokens.", "Lower `context` in realm.toml."
        )
    return context


def _free(context: Any, model: Any) -> None:
    llama_cpp.llama_free(context)
    llama_cpp.llama_model_free(model)


def _new_sampler(sampling: Sampling, seed: int) -> Any:
    if sampling.temperature == 0:
        return llama_cpp.llama_sampler_init_greedy()
    chain = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
    for stage in (
        llama_cpp.llama_sampler_init_top_k(sampling.top_k),
        llama_cpp.llama_sampler_init_top_p(sampling.top_p, 1),
        llama_cpp.llama_sampler_init_temp(sampling.temperature),
        llama_cpp.llama_sampler_init_dist(seed),
    ):
        llama_cpp.llama_sampler_chain_add(chain, stage)
    return chain
