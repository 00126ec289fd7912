"""A GGUF model run in this process by llama.cpp, with its KV cache kept across pauses and rewinds."""

import codecs
import weakref
from collections.abc import Collection, Iterator, Sequence
from typing import Any, get_args

import llama_cpp

from realm_cli.errors import RealmError
from realm_cli.models.chat import OPENING_TOKENS, ChatFormat
from realm_cli.models.cores import speed_of_processor
from realm_cli.models.language import Insight, Token
from realm_cli.models.llama.allocation import load_model, new_context
from realm_cli.models.llama.kv_cache import KVCache, unobserved
from realm_cli.models.llama.prefix_files import PrefixFiles
from realm_cli.models.llama.vocabulary import Vocabulary
from realm_cli.models.llama.watcher import Watcher
from realm_cli.models.parts import Markup, Part
from realm_cli.models.profile import FAST, GREEDY, THINKING, ModelFile, Sampling

_WORTH_KEEPING = 32  # tokens


class LlamaModel:
    """Implements `LanguageModel`. Appended text is read only once something is to be generated from it."""

    gives = frozenset(get_args(Insight))
    samples = 32  # they are all drawn from one evaluation

    def __init__(self, file: ModelFile, context_size: int, gpu_layers: int | None = None) -> None:
        self.name = file.name
        uses_gpu = llama_cpp.llama_supports_gpu_offload() and gpu_layers != 0
        self.speed = FAST if uses_gpu else speed_of_processor()
        self._prompt: list[int] = []
        self._fixed: list[int] = []  # the beginning of the prompt, if it is worth keeping on disk
        self._forks: set[int] = set()
        self._is_writing = False
        self._watcher: Watcher | None = None
        model, context, self.context_size = load_model(file.path, context_size, gpu_layers)
        self._weights = model
        self._contexts: list[Any] = []  # the one in use
        weakref.finalize(self, _free, self._contexts, model)
        self._prefixes = PrefixFiles(file.path)
        self._use_context(context)
        self._vocabulary = Vocabulary(model)
        if not (template := llama_cpp.llama_model_chat_template(model, None)):
            raise RealmError(f"{file.path} has no chat template.", "Choose an instruct or thinking model.")
        self.chat = ChatFormat.from_template(
            template.decode(), self._vocabulary.bos, self._vocabulary.eos, self._opening_words
        )
        self.sampling = THINKING if self.chat.think_tags else GREEDY

    @property
    def tokens_used(self) -> int:
        return self._cache.tokens_read

    @property
    def _context(self) -> Any:
        return self._contexts[0]

    def start(self, parts: Sequence[Part]) -> None:
        self._set_prompt(self._vocabulary.with_bos(self._vocabulary.encode(parts)))
        request = max((at for at, part in enumerate(parts) if not isinstance(part, Markup)), default=0)
        fixed = self._vocabulary.with_bos(self._vocabulary.encode(parts[:request]))
        is_worth_keeping = len(fixed) >= _WORTH_KEEPING and self._prompt[: len(fixed)] == fixed
        self._fixed, self._forks = fixed if is_worth_keeping else [], {len(fixed)}

    def append(self, *parts: Part) -> None:
        self._set_prompt(self._prompt + self._vocabulary.encode(parts))

    def generate(self, max_tokens: int, sampling: Sampling) -> Iterator[str]:
        decoder = codecs.getincrementaldecoder("utf-8")(errors="replace")
        self._is_writing = True
        try:
            for _ in range(min(max_tokens, self.room())):
                if self._vocabulary.ends_turn(token := self._next_token(sampling)):
                    return
                self._prompt.append(token)
                yield decoder.decode(self._vocabulary.piece(token))
        finally:
            self._is_writing = False

    def mark(self) -> int:
        if not self._is_writing:  # a snapshot for every token written would cost more than it saves
            self._forks.add(len(self._prompt) - 1)
        return len(self._prompt)

    def rewind(self, mark: int) -> None:
        del self._prompt[mark:]
        self._forks = {fork for fork in self._forks if fork < mark}
        self._cache.rewind(mark)

    def count(self, *parts: Part) -> int:
        return len(self._vocabulary.encode(parts))

    def room(self) -> int:
        return self.context_size - len(self._prompt)

    def watch(self, insights: Collection[Insight]) -> None:
        had_callback = self._watcher and self._watcher.callback
        self._watcher = Watcher(self._weights, insights) if insights else None
        if had_callback or (self._watcher and self._watcher.callback):
            tokens_read = self._cache.tokens_read
            # llama.cpp takes a callback only when a context is made.
            llama_cpp.llama_free(self._contexts.pop())
            callback = self._watcher and self._watcher.callback
            self._use_context(new_context(self._weights, self.context_size, callback))
            self._cache.tokens_read = tokens_read
        self._cache.around_batch = self._watcher.around_batch if self._watcher else unobserved

    def tokens(self, mark: int) -> list[Token]:
        assert self._watcher
        self._read_prompt()
        texts = [self._vocabulary.piece(token).decode(errors="replace") for token in self._prompt[mark:]]
        return [self._watcher.token_at(at, self._prompt[at], text) for at, text in enumerate(texts, mark)]

    def _opening_words(self, prompt: str) -> str:
        self.start([Markup(prompt)])
        return "".join(self.generate(OPENING_TOKENS, GREEDY))

    def _use_context(self, context: Any) -> None:
        self._contexts.append(context)
        self._cache = KVCache(self._weights, context, self._prefixes)

    def _grow_context(self) -> None:
        """A context with a callback never comes here, since `watch` makes it at its full size."""
        larger = new_context(self._weights, min(2 * len(self._prompt), self.context_size))
        self._cache.move_to(larger)
        llama_cpp.llama_free(self._contexts.pop())
        self._contexts.append(larger)

    def _read_prompt(self) -> None:
        if len(self._prompt) > llama_cpp.llama_n_ctx(self._context):
            self._grow_context()
        self._cache.read_fixed(self._fixed)
        self._cache.read(self._prompt, self._forks)

    def _set_prompt(self, tokens: list[int]) -> None:
        if len(tokens) > self.context_size:
            raise RealmError(
                f"The prompt takes {len(tokens)} tokens, and the context holds {self.context_size}.",
                "Shorten the question, or raise `context` in realm.toml.",
            )
        self._prompt = tokens

    def _next_token(self, sampling: Sampling) -> int:
        self._read_prompt()
        sampler = _new_sampler(sampling, len(self._prompt))
        try:
            token = llama_cpp.llama_sampler_sample(sampler, self._context, -1)
        finally:
            llama_cpp.llama_sampler_free(sampler)
        if self._watcher:
            self._watcher.note_choice(self._context, len(self._prompt), token)
        return token


def _free(contexts: list[Any], model: Any) -> None:
    for context in contexts:
        llama_cpp.llama_free(context)
    llama_cpp.llama_model_free(model)


def _new_sampler(sampling: Sampling, position: int) -> Any:
    if sampling.temperature == 0:
        return llama_cpp.llama_sampler_init_greedy()
    chain = llama_cpp.llama_sampler_chain_init(llama_cpp.llama_sampler_chain_default_params())
    for stage in (
        llama_cpp.llama_sampler_init_top_k(sampling.top_k),
        llama_cpp.llama_sampler_init_top_p(sampling.top_p, 1),
        llama_cpp.llama_sampler_init_temp(sampling.temperature),
        # Seeded by the position, so that a probe uses up none of the reasoning's randomness.
        llama_cpp.llama_sampler_init_dist(hash((position, sampling.seed)) % 2**31),
    ):
        llama_cpp.llama_sampler_chain_add(chain, stage)
    return chain
