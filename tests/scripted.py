"""A language model that says just what it was told, and records what it was shown."""

import re

from realm_cli.api import Realm
from realm_cli.config import MODEL_AS_CHECKER
from realm_cli.models.chat import ChatFormat
from realm_cli.models.language import Token
from realm_cli.models.parts import Markup
from realm_cli.models.profile import GREEDY
from realm_cli.reasoning import prompts
from realm_cli.reasoning.scaffold.examples import CONCLUSION
from realm_cli.text.wording import terms
from realm_cli.text.words import share_held

CHATML = (
    "{% for m in messages %}<|im_start|>{{ m.role }}\n{{ m.content }}<|im_end|>\n{% endfor %}"
    "<|im_start|>assistant\n"
)
THINKING_CHATML = CHATML + "{% if not enable_thinking %}<think>\n\n</think>\n\n{% endif %}"

_TOKEN = re.compile(r" ?\w{1,5}|\n+|.", re.DOTALL)


def _pattern_of(*templates):
    """Matches any of these, whatever fills their fields."""
    patterns = [re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*)", re.escape(template)) for template in templates]
    return re.compile("|".join(patterns), re.DOTALL)


_BY_INSTRUCTIONS = {"rewording": prompts.REWORD, "by_reason": prompts.BY_THE_REASON}
_BY_REQUEST = {
    "confidence": _pattern_of(
        prompts.VOTE, prompts.VOTE_BEFOREHAND, prompts.VOTE_AFTER_A_NO, prompts.ESTIMATE
    ),
    "missing": _pattern_of(prompts.WHAT_IS_MISSING),
    "judgement": _pattern_of(prompts.JUDGE),
    "note": _pattern_of(prompts.PICK_OUT),
}


def by_shared_words(prompt):
    """A judge that can say no: a claim holds if the text has most of its words."""
    asked = _BY_REQUEST["judgement"].search(prompt)
    return float(share_held(terms(asked["claim"]), terms(asked["premise"])) >= 0.7)


def number_of(words, prompt):
    """That of the first piece of evidence in the prompt that holds these words."""
    assert words in prompt, f"the model was not shown {words!r}"
    return int(re.findall(r"^\[(\d+)\] ", prompt[: prompt.index(words)], re.MULTILINE)[-1])


class ScriptedModel:
    """Told what to say to each kind of request. It thinks unless it is given `template=CHATML`.

    reply       its reply: an answer, or request lines. By default `answer` and, on the next line, `reason`
    thought     one stream, free or in guided steps, read on from wherever it was last stopped
    confidence  the share of its samples that say the evidence is enough
    missing     the request lines that it writes when it is asked what is missing
    judgement   the share of its samples that say a claim holds, where it is the checker
    by_reason   the share that say Yes to the question, given only the answer's reasons
    note        what it picks out of one part of a long document
    rewording   of a follow-up
    replies     to anything else, by the words with which the request ends

    But for the thought, each may be a list, said in turn and the last from then on, or a function of the
    prompt. In each, `[@some words]` stands for the number of the evidence that holds those words.
    """

    sampling = GREEDY
    speed = 1.0
    samples = 4
    gives = frozenset()

    def __init__(
        self,
        reason="",
        answer="",
        *,
        thought="",
        replies=None,
        name="scripted",
        template=THINKING_CHATML,
        context_size=8192,
        **told,
    ):
        usual = {"reply": f"{answer}\n{reason}".strip(), "confidence": 1, "judgement": by_shared_words}
        usual |= {"missing": "NOTHING", "by_reason": "", "note": "NOTHING", "rewording": ""}
        assert told.keys() <= usual.keys()
        self.name, self.chat, self.context_size = name, ChatFormat.from_template(template), context_size
        self.tokens_used = 0
        self.calls = []  # the kind and the prompt of each request; the samples of one reply count once
        self._endings = list(replies or ())
        self._told = usual | told | (replies or {})
        self._thought = _TOKEN.findall(thought)
        self._prompt = []

    @property
    def prompt(self):
        return "".join(getattr(token, "text", token) for token in self._prompt)

    def prompts(self, kind):
        return [prompt for asked, prompt in self.calls if asked == kind]

    def start(self, parts):
        self._prompt = []
        self.append(*parts)

    def append(self, *parts):
        self._prompt += _tokens(parts)
        self.tokens_used += self.count(*parts)
        assert self.room() >= 0, "the context overflowed"

    def generate(self, max_tokens, sampling):
        kind = self.kind_asked()
        if not sampling.seed:
            self.calls.append((kind, self.prompt))
        pieces = self._pieces(kind, sampling)
        for _ in range(min(max_tokens, self.room(), len(pieces))):
            self._prompt.append(pieces.pop(0))
            self.tokens_used += 1
            yield self._prompt[-1]

    def mark(self):
        return len(self._prompt)

    def rewind(self, mark):
        assert mark <= len(self._prompt), "that mark is of another prompt"
        del self._prompt[mark:]

    def count(self, *parts):
        return len(_tokens(parts))

    def room(self):
        return self.context_size - len(self._prompt)

    def kind_asked(self):
        """Told from realm's constants and the shape of the prompt, so that its wording is free to change."""
        prompt, marks = self.prompt, [at for at, t in enumerate(self._prompt) if isinstance(t, Markup)]
        if len(marks) < 2:
            return "thought"
        request, reply = ("".join(self._prompt[a + 1 : b]) for a, b in (marks[-2:], (marks[-1], None)))
        kinds = {ending: (reply or request).endswith(ending) for ending in self._endings}
        kinds |= {kind: instructions in prompt for kind, instructions in _BY_INSTRUCTIONS.items()}
        kinds |= {kind: not reply and pattern.search(request) for kind, pattern in _BY_REQUEST.items()}
        is_in_thought = self.chat.think_tags and self._prompt[marks[-1]] == self.chat.reply(think=True)
        is_in_steps = prompts.SCAFFOLD in prompt and CONCLUSION not in reply
        return next((kind for kind in kinds if kinds[kind]), None) or (
            "thought" if is_in_thought or is_in_steps else "reply"
        )

    def _pieces(self, kind, sampling):
        if kind == "thought":
            return self._thought
        said = self._told[kind]
        if isinstance(said, list):
            said = said[min(len(self.prompts(kind)), len(said)) - 1]
        if callable(said):
            said = said(self.prompt)
        if not isinstance(said, str):
            said = "Yes" if sampling.seed < said * self.samples else "No"
        said = re.sub(r"\[@(.*?)\]", lambda mark: f"[{number_of(mark[1], self.prompt)}]", said)
        return _TOKEN.findall(said)


class Watched(ScriptedModel):
    """`insight` describes a token, from its text and the prompt up to it."""

    gives = frozenset({"token probabilities", "attention", "hidden states"})

    def __init__(self, *said, insight=None, **told):
        super().__init__(*said, **told)
        self.insight, self.watched = insight or (lambda text, prompt: {}), []

    def watch(self, insights):
        self.watched.append(set(insights))

    def tokens(self, mark):
        texts = [getattr(token, "text", token) for token in self._prompt]
        return [
            Token(texts[at], **self.insight(texts[at], texts[: at + 1])) for at in range(mark, len(texts))
        ]


def _tokens(parts):
    return [t for part in parts for t in ([part] if isinstance(part, Markup) else _TOKEN.findall(part))]


def run_with(realm, model, question, **options):
    """The events of a run on that Realm's index. `options` are settings, or those of `Realm.stream`.

    The model is also the checker, which is quick, unless `checker` names a real one.
    """
    settings = vars(realm.settings) | {"checker": MODEL_AS_CHECKER, "model": model}
    settings |= {name: options.pop(name) for name in options.keys() & settings.keys()}
    return list(Realm(realm._directory, **settings).stream(question, **options))


def of_kind(kind, events):
    return [event for event in events if isinstance(event, kind)]
