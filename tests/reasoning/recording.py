"""What a real model counted and wrote in a run, kept under the exact prompts, to be said again without it."""

import hashlib
from collections import Counter
from contextlib import contextmanager
from dataclasses import asdict, replace
from unittest.mock import patch

import numpy as np

from realm_cli.models.chat import ChatFormat
from realm_cli.models.encoders.runtime import _Encoder
from realm_cli.models.parts import raw_text
from realm_cli.models.profile import Sampling

HOW_TO_RECORD = "pytest tests/reasoning/test_recorded.py --record"

_FACTS = ("name", "context_size", "speed", "samples")
_BETWEEN_TOKENS, _BETWEEN_REPLIES = "¦", "‖"
_END = "∎"  # of a reply that ended by itself, and was not broken off


@contextmanager
def recorded_encoders(file, is_recording):
    """Their rounding varies with the processor and the libraries, and changes which passages are shown."""
    outputs, run_one = {} if is_recording else dict(np.load(file)), _Encoder._run_one

    def remembered(encoder, text):
        key = hashlib.sha256(repr((encoder.name, text)).encode()).hexdigest()[:12]
        if key not in outputs:
            outputs[key] = run_one(encoder, text)
        return outputs[key]

    with patch.object(_Encoder, "_run_one", remembered):
        yield
    if is_recording:
        np.savez_compressed(file, **outputs)


class Replay:
    """A `LanguageModel` that knows only what is in the recording."""

    gives = frozenset()
    tokens_used = 0

    def __init__(self, recording):
        self.recording = recording
        self.name, self.context_size, self.speed, self.samples = (recording[fact] for fact in _FACTS)
        self.sampling = Sampling(**recording["sampling"])
        self.chat = ChatFormat(self._render)
        self._parts, self._times_asked = [], Counter()

    def start(self, parts):
        self._parts = list(parts)

    def append(self, *parts):
        self._parts += parts

    def mark(self):
        return len(self._parts)

    def rewind(self, mark):
        del self._parts[mark:]

    def count(self, *parts):
        return self._recorded("counts", _key(parts), parts)

    def room(self):
        return self._recorded("rooms", _key(self._parts), self._parts)

    def generate(self, max_tokens, sampling):
        key = self._key_of_reply(max_tokens, sampling)
        replies = self._recorded("written", key, self._parts).split(_BETWEEN_REPLIES)
        self._times_asked[key] += 1
        if self._times_asked[key] > len(replies):
            raise _out_of_date(self._parts)
        for piece in replies[self._times_asked[key] - 1].split(_BETWEEN_TOKENS):
            if piece == _END:
                return
            self._parts.append(piece)
            yield piece
        raise _out_of_date(self._parts)

    def _render(self, messages, think):
        return self._recorded("markup", _key([messages, think]), ["the chat template"])

    def _key_of_reply(self, max_tokens, sampling):
        """Without the seed, so that the samples of one prompt stand together."""
        return _key([*self._parts, max_tokens, replace(sampling, seed=0)])

    def _recorded(self, table, key, parts):
        if key not in self.recording[table]:
            raise _out_of_date(parts)
        return self.recording[table][key]


class Recorder(Replay):
    """Passes everything on to a real model, and fills the recording with what comes back."""

    def __init__(self, real):
        self._real, self._real_marks, self._replies = real, {}, {}
        facts = {fact: getattr(real, fact) for fact in _FACTS} | {"sampling": asdict(real.sampling)}
        super().__init__(facts | {"markup": {}, "counts": {}, "rooms": {}})

    def finished(self):
        written = {
            key: _BETWEEN_REPLIES.join(map(_BETWEEN_TOKENS.join, replies))
            for key, replies in self._replies.items()
        }
        return self.recording | {"written": written}

    def start(self, parts):
        self._real.start(parts)
        super().start(parts)

    def append(self, *parts):
        self._real.append(*parts)
        super().append(*parts)

    def mark(self):
        self._real_marks[super().mark()] = self._real.mark()
        return super().mark()

    def rewind(self, mark):
        self._real.rewind(self._real_marks[mark])
        super().rewind(mark)

    def count(self, *parts):
        return self.recording["counts"].setdefault(_key(parts), self._real.count(*parts))

    def room(self):
        return self.recording["rooms"].setdefault(_key(self._parts), self._real.room())

    def generate(self, max_tokens, sampling):
        pieces = []
        self._replies.setdefault(self._key_of_reply(max_tokens, sampling), []).append(pieces)
        for piece in self._real.generate(max_tokens, sampling):
            pieces.append(piece)
            self._parts.append(piece)
            yield piece
        pieces.append(_END)

    def _render(self, messages, think):
        """Kept as it came out, since a template may print the year."""
        markup = self._real.chat._render_messages(messages, think)
        return self.recording["markup"].setdefault(_key([messages, think]), markup)


def _key(parts):
    return hashlib.sha256(ascii(list(parts)).encode()).hexdigest()[:10]


def _out_of_date(parts):
    return AssertionError(
        f"The recording has nothing for the text that ends {raw_text(parts)[-300:]!r}.\n"
        f"If that is meant to have changed, record the runs again: {HOW_TO_RECORD}"
    )
