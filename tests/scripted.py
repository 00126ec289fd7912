"""A language model that says what it is told to, and records what it was shown."""

import re

from realm_cli.learned.stored import confidence_file
from realm_cli.models.chat import ChatFormat
from realm_cli.models.loading import Loading
from realm_cli.models.parts import Markup
from realm_cli.models.profile import GREEDY
from realm_cli.reasoning import prompts

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)
_TOKEN = re.compile(r" ?\w{1,5}|\n+|.", re.DOTALL)


class ScriptedModel:
    """`script` is one stream of reasoning, read on from wherever the last generation stopped."""

    name = "scripted"
    sampling = GREEDY
    gives = frozenset()

    def __init__(self, script, answer="", *, template=CHATML, confidence="100", query="", context_size=4096):
        self.chat = ChatFormat.from_template(template)
        self.context_size = context_size
        self.tokens_used = 0
        self.prompts = []
        self.markup = []
        self._script = _TOKEN.findall(script)
        self._prompt = []
        self._reply = []
        self._replies = {
            prompts.GUIDED_PROBE: confidence,
            prompts.FREE_PROBE.lstrip(): confidence,
            prompts.FINDING_PROBE.lstrip(): answer,
            f'{prompts.QUERY_PROBE.lstrip()} "': f'{query}"',
            prompts.answer_lead(False): f" {answer}",
            prompts.answer_lead(True): f" {answer}",
            prompts.EXPLAIN: f" {answer}",
            prompts.BEST_GUESS: " a guess",
        }

    def start(self, parts):
        self._prompt = []
        self.append(*parts)

    def append(self, *parts):
        self.markup += [part.text for part in parts if isinstance(part, Markup)]
        self._prompt += _tokens(parts)
        self.tokens_used += self.count(*parts)
        assert self.room() >= 0, "the context overflowed"

    def generate(self, max_tokens, sampling):
        self.prompts.append(prompt := "".join(self._prompt))
        reply = next((reply for lead, reply in self._replies.items() if prompt.endswith(lead)), None)
        if reply is not None:
            self._reply = _TOKEN.findall(reply)
        asked = _TOKEN.findall(prompt.rpartition("\n")[2])
        if prompt.endswith(prompts.ARROW) and self._script[: len(asked)] == asked:
            del self._script[: len(asked)]  # realm has put the sub-question that the script was about to
        is_answering = prompt.endswith("\n") and "Answer:" in prompt.rpartition("assistant")[2][-200:]
        source = self._reply if reply is not None or is_answering else self._script
        assert max_tokens <= self.room(), "it was asked for more than the context holds"
        for _ in range(max_tokens):
            if not source:
                return
            self._prompt.append(source.pop(0))
            self.tokens_used += 1
            yield self._prompt[-1]

    def mark(self):
        return len(self._prompt)

    def rewind(self, mark):
        del self._prompt[mark:]

    def count(self, *parts):
        return len(_tokens(parts))

    def room(self):
        return self.context_size - len(self._prompt)


def _tokens(parts):
    return [token for part in parts for token in _TOKEN.findall(getattr(part, "text", part))]


def run_with(realm, model, question, *, remember=False, **options):
    """With `remember`, what the model said of its confidence in earlier runs counts."""
    realm._loading = Loading(model.name, lambda: model)
    if not remember:
        confidence_file(realm._directory, model.name).unlink(missing_ok=True)
    return list(realm.stream(question, **options))


def of_kind(kind, events):
    return [event for event in events if isinstance(event, kind)]
