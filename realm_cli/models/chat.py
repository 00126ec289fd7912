"""A model's chat template, taken apart so that a prompt can be built, and continued, a piece at a time."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from jinja2 import TemplateError
from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from realm_cli.errors import RealmError
from realm_cli.models.language import Markup, Part

_SLOT = re.compile(r"@@(\d+)@@")


@dataclass(frozen=True)
class ThinkTags:
    opener: str
    closer: str


_KNOWN_THINK_TAGS = (ThinkTags("<think>", "</think>"), ThinkTags("<|channel>thought", "<channel|>"))


class ChatFormat:
    """The template only ever sees placeholders, so nothing in a message can pass for its markup."""

    def __init__(self, template: str, bos: str = "", eos: str = "") -> None:
        try:
            self._formatter = Jinja2ChatFormatter(template, eos_token=eos, bos_token=bos)
            turns = self._render(("user", "assistant", "user"), think=False)
            _, self._before_reply, self._between_turns, plain_reply = _SLOT.split(turns)[::2]
            free_reply = _SLOT.split(self._render(("user",), think=True))[-1]
        except (TemplateError, ValueError, TypeError) as error:
            raise RealmError(
                f"The model's chat template cannot be used ({error}).",
                "Choose an instruct or thinking model.",
            ) from error
        self.think_tags = next((tags for tags in _KNOWN_THINK_TAGS if tags.closer in template), None)
        self._plain_reply = self._thinking_reply = plain_reply
        if tags := self.think_tags:
            # Some templates open the thought and some leave that to the model; realm always opens it,
            # and closes it at once for a plain reply if the template has no switch of its own.
            self._thinking_reply = f"{free_reply.partition(tags.opener)[0]}{tags.opener}\n"
            if tags.closer not in plain_reply:
                self._plain_reply = f"{self._thinking_reply}\n{tags.closer}\n\n"
            elif not plain_reply.endswith("\n"):
                self._plain_reply += "\n\n"

    def prompt(
        self, instructions: str, examples: Sequence[tuple[str, str]], request: str, *, think: bool = False
    ) -> list[Part]:
        """A conversation that ends where the reply begins: with `think`, inside an open thought."""
        first, *later = [*(text for example in examples for text in example), request]
        parts = self._opening(instructions, first, think)
        for number, text in enumerate(later):
            parts += [Markup(self._between_turns if number % 2 else self._before_reply), text]
        return [*parts, Markup(self._thinking_reply if think else self._plain_reply)]

    def end_of_thought(self) -> Part:
        return Markup(f"\n{self.think_tags.closer}\n\n") if self.think_tags else "\n\n"

    def _opening(self, instructions: str, request: str, think: bool) -> list[Part]:
        try:
            start, middle, _ = _SLOT.split(self._render(("system", "user"), think))[::2]
        except (TemplateError, ValueError):  # the template refuses or drops a system message
            start = _SLOT.split(self._render(("user",), think))[0]
            return [Markup(start), f"{instructions}\n\n{request}"]
        return [Markup(start), instructions, Markup(middle), request]

    def _render(self, roles: Sequence[str], think: bool) -> str:
        messages: list = [{"role": role, "content": f"@@{number}@@"} for number, role in enumerate(roles)]
        return self._formatter(messages=messages, enable_thinking=think).prompt
