"""What a real model wrote in a run, kept so that it can be said again without that model.

A recording holds no prompts, so it outlives a change of wording: it shows what realm makes of real output,
and not what the model would write today. It no longer plays once realm asks for something that it lacks.
"""

from tests.scripted import ScriptedModel

_BETWEEN = "¦"  # the tokens of a reply, or the samples of a one-word reply


class Recorder(ScriptedModel):
    """Passes everything on to a real model. Its own copy of the prompt only tells what is being asked."""

    def __init__(self, real):
        super().__init__(name=real.name, context_size=real.context_size)
        self.chat, self.sampling, self.speed, self.samples = (
            real.chat,
            real.sampling,
            real.speed,
            real.samples,
        )
        self._real, self._real_marks, self._written = real, {}, []
        self._real_count = self._own_count = 0

    def recording(self):
        return {
            "name": self.name,
            "speed": self.speed,
            "samples": self.samples,
            "token_share": round(self._real_count / self._own_count, 2),
            "written": [f"{kind}: {_BETWEEN.join(pieces)}" for kind, pieces in self._written],
        }

    def start(self, parts):
        self._real.start(parts)
        self._prompt = []
        super().append(*parts)

    def append(self, *parts):
        self._real.append(*parts)
        super().append(*parts)

    def generate(self, max_tokens, sampling):
        if not sampling.seed:
            self._written.append((self.kind_asked(), []))
        pieces = self._written[-1][1]
        for piece in self._real.generate(max_tokens, sampling):
            pieces.append(piece)
            self._prompt.append(piece)
            yield piece
        if max_tokens == 1 and len(pieces) <= sampling.seed:
            pieces.append("")

    def mark(self):
        self._real_marks[super().mark()] = self._real.mark()
        return super().mark()

    def rewind(self, mark):
        self._real.rewind(self._real_marks[mark])
        super().rewind(mark)

    def count(self, *parts):
        self._real_count += (count := self._real.count(*parts))
        self._own_count += super().count(*parts)
        return count

    def room(self):
        return self._real.room()


class Replay(ScriptedModel):
    """Each kind of request gets the replies that were recorded for it, in their order."""

    def __init__(self, recording):
        super().__init__(name=recording["name"])
        self.speed, self.samples = recording["speed"], recording["samples"]
        self._recording = recording

    def count(self, *parts):
        """About what the real model counted, so that about the same evidence fits the budget."""
        return round(super().count(*parts) * self._recording["token_share"])

    def _pieces(self, kind, sampling):
        lines = (line.partition(": ") for line in self._recording["written"])
        replies = [text for asked, _, text in lines if asked == kind]
        asked = len(self.prompts(kind))
        assert asked <= len(replies), f"no {kind} is left: record the runs again"
        return [piece for piece in replies[asked - 1].split(_BETWEEN)[sampling.seed :] if piece]
