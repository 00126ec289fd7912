"""For a server that only takes whole turns: the reply so far is sent back, and the model asked to go on."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing

from realm_cli.errors import RealmError
from realm_cli.models.chat import ChatFormat, Messages
from realm_cli.models.parts import Markup, Part
from realm_cli.models.profile import Sampling
from realm_cli.models.servers.connection import Connection, ServerError
from realm_cli.models.servers.remote import NO_PENALTIES, Reply
from realm_cli.models.think_tags import CLOSER, OPENER

_GO_ON = (
    "Continue your last message from exactly where it stops, in the same form. Write only what comes next."
)
_LAST_LINE = "Continue your last message. Write this line again, and complete it:\n{line}"
_TRIFLE = "What is two and two? Answer in one word."
_MOST_EVENTS = 16_000  # a hidden thought has no other bound


class Turns:
    def __init__(self, server: str, converse: Callable[[Messages, Sampling], Reply]) -> None:
        self.mode = f"{server}, turn by turn"
        self.context_size: int | None = None
        self.chat = ChatFormat(_with_roles_as_markup)
        self._converse = converse
        # Some templates open the thought themselves, so that only its end shows it to have been one.
        self._thinks_untagged: bool | None = None
        self._was_cut_off = False

    def reply(self, parts: Sequence[Part], max_tokens: int, sampling: Sampling) -> Reply:
        messages: Messages = []
        for part in parts:
            if isinstance(part, Markup):
                messages.append({"role": part.text, "content": ""})
            else:
                messages[-1]["content"] += part
        begun = messages.pop()["content"]
        line = begun.rpartition("\n")[2]
        if begun:
            request = _LAST_LINE.format(line=line) if line.strip() else _GO_ON
            messages += [{"role": "assistant", "content": begun}, {"role": "user", "content": request}]
        with closing(self._texts(messages, sampling)) as texts:
            text, ran_on = self._opening(texts, line.strip(), max_tokens + len(line))
            if not ran_on or self._thinks_untagged is not None:
                yield _continuation(text, line)
                yield from texts
                if self._was_cut_off:  # and the caller wants more, so what it has must not pass for the whole
                    raise RealmError(
                        "The server cut the model's reply off at a limit of its own.",
                        "Raise its context or its limit on a reply's length; a thinking model needs room.",
                    )
                return False
        trial = self._converse([{"role": "user", "content": _TRIFLE}], sampling)
        self._thinks_untagged = bool(CLOSER.search("".join(trial)))
        return (yield from self.reply(parts, max_tokens, sampling))

    def _texts(self, messages: Messages, sampling: Sampling) -> Generator[str, None, None]:
        self._was_cut_off = False
        self._was_cut_off = yield from self._converse(messages, sampling)

    def _opening(self, texts: Iterator[str], echo: str, most: int) -> tuple[str, bool]:
        """The reply's first words after any thought, and whether it ran on for more than `most` pieces."""
        text, is_thinking = "", bool(self._thinks_untagged)
        for piece in filter(None, texts):
            *thoughts, text = CLOSER.split(text + piece)
            text = text.lstrip()
            is_thinking = not thoughts and (is_thinking or bool(OPENER.match(text)))
            if echo and text.startswith(echo) and text != echo:
                break
            if (most := most - (not is_thinking)) < 0:
                return text, True
        is_all_thought = OPENER.match(text) or (is_thinking and self._was_cut_off)
        return "" if is_all_thought else text, False


def _with_roles_as_markup(messages: Messages, think: bool) -> str:
    return "".join(message["role"] + message["content"] for message in messages) + "assistant"


def _continuation(text: str, line: str) -> str:
    """The text without the unfinished line, which the model was asked to say again."""
    if not (echo := line.strip()):
        return text
    text = text.replace("**", "").replace("→", "->")
    ending = echo.split()[-1]
    if echo in text or (ending.endswith((":", "->")) and ending in text):
        rest = text.partition(echo if echo in text else ending)[2]
    else:
        rest = "" if echo.startswith(text) else f" {text}"
    return rest.lstrip(" ") if line.endswith(" ") else rest


class ChatCompletions:
    """Any OpenAI-compatible endpoint."""

    def __init__(self, connection: Connection, api: str, model: str) -> None:
        self._connection, self._api, self._model = connection, api, model
        self._refused: set[str] = set()

    def __call__(self, messages: Messages, sampling: Sampling) -> Reply:
        while True:
            try:
                return (yield from self._stream(messages, sampling))
            except ServerError as error:  # some reasoning models take no sampling options but their own
                named = {word for word in ("temperature", "penalty") if word in error.message.lower()}
                if error.status != 400 or named <= self._refused:
                    raise
                self._refused |= named

    def _stream(self, messages: Messages, sampling: Sampling) -> Reply:
        # No limit on tokens is sent, since a hidden thought would use it up. realm hangs up instead.
        body = {"model": self._model, "messages": messages, "stream": True}
        body |= {} if "temperature" in self._refused else {"temperature": sampling.temperature}
        body |= {} if "penalty" in self._refused else NO_PENALTIES
        for count, event in enumerate(self._connection.stream(f"{self._api}/chat/completions", body)):
            choice = (event.get("choices") or [{}])[0]
            content = (choice.get("delta") or {}).get("content") or ""
            yield content if isinstance(content, str) else "".join(part.get("text", "") for part in content)
            if choice.get("finish_reason") or event.get("done") or count > _MOST_EVENTS:
                return choice.get("finish_reason") == "length"
        raise self._connection.cut_short()
