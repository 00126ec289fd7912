"""Text to llama.cpp tokens and back, such that only `Markup` can yield a control token."""

import ctypes
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import llama_cpp

from realm_cli.models.parts import Markup, Part

_RESERVED = llama_cpp.LLAMA_TOKEN_ATTR_CONTROL | llama_cpp.LLAMA_TOKEN_ATTR_USER_DEFINED


class Vocabulary:
    def __init__(self, model: Any) -> None:
        self._vocab: Any = llama_cpp.llama_model_get_vocab(model)
        self._bos = llama_cpp.llama_vocab_bos(self._vocab)
        self.bos = self._spelling(self._bos)
        self.eos = self._spelling(llama_cpp.llama_vocab_eos(self._vocab))
        # SentencePiece puts a space before each text, which is wrong for a piece of a longer one. There,
        # a piece is tokenized behind a line break, whose tokens are then dropped.
        is_sentencepiece = llama_cpp.llama_vocab_type(self._vocab) == llama_cpp.LLAMA_VOCAB_TYPE_SPM
        self._lead = self._tokenize("\n", special=False) if is_sentencepiece else []

    def encode(self, parts: Sequence[Part]) -> list[int]:
        tokens: list[int] = []
        for is_markup, run in groupby(parts, key=lambda part: isinstance(part, Markup)):
            text = "".join(part.text if isinstance(part, Markup) else part for part in run)
            tokens += self._tokenize(text, special=True) if is_markup else self._encode_plain(text)
        return tokens

    def with_bos(self, tokens: list[int]) -> list[int]:
        wanted = llama_cpp.llama_vocab_get_add_bos(self._vocab) and tokens[:1] != [self._bos]
        return [self._bos, *tokens] if wanted else tokens

    def piece(self, token: int) -> bytes:
        size = -llama_cpp.llama_token_to_piece(self._vocab, llama_cpp.llama_token(token), None, 0, 0, True)
        buffer = ctypes.create_string_buffer(max(size, 0))
        llama_cpp.llama_token_to_piece(self._vocab, llama_cpp.llama_token(token), buffer, size, 0, True)
        return buffer.raw

    def ends_turn(self, token: int) -> bool:
        return llama_cpp.llama_vocab_is_eog(self._vocab, token)

    def _encode_plain(self, text: str) -> list[int]:
        # Even with special parsing off, llama.cpp matches added tokens such as Qwen's </think>.
        tokens: list[int] = []
        for token in self._tokenize_piece(text):
            reserved = llama_cpp.llama_vocab_get_attr(self._vocab, token) & _RESERVED
            spelling = self._spelling(token) if reserved else ""
            if len(spelling.strip()) > 1:
                tokens += self._tokenize_piece(spelling[0]) + self._encode_plain(spelling[1:])
            else:
                tokens.append(token)
        return tokens

    def _tokenize_piece(self, text: str) -> list[int]:
        if (
            self._lead
            and (tokens := self._tokenize("\n" + text, special=False))[: len(self._lead)] == self._lead
        ):
            return tokens[len(self._lead) :]
        return self._tokenize(text, special=False)

    def _tokenize(self, text: str, *, special: bool) -> list[int]:
        data = text.encode(errors="replace")
        buffer = (llama_cpp.llama_token * (3 * len(data) + 8))()  # SentencePiece spells a space in 3 bytes
        count = llama_cpp.llama_tokenize(self._vocab, data, len(data), buffer, len(buffer), False, special)
        return buffer[:count]

    def _spelling(self, token: int) -> str:
        return self.piece(token).decode(errors="replace") if token >= 0 else ""
