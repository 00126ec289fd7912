"""vLLM: its tokenizer's endpoints render the template, and /v1/completions continues a raw prompt."""

from collections.abc import Sequence

from realm_cli.models.chat import ChatFormat, Messages
from realm_cli.models.parts import Part
from realm_cli.models.profile import Sampling
from realm_cli.models.servers.connection import Connection
from realm_cli.models.servers.remote import Reply, raw_text


class Vllm:
    mode = "vLLM, continuing the raw prompt"

    def __init__(self, connection: Connection, root: str, model: str) -> None:
        self._connection, self._root, self._model = connection, root, model
        self.context_size: int | None = None
        self.chat = ChatFormat(self._render)

    def reply(self, parts: Sequence[Part], max_tokens: int, sampling: Sampling) -> Reply:
        body = {
            "model": self._model,
            "prompt": raw_text(parts),
            "max_tokens": max_tokens,
            "stream": True,
            "add_special_tokens": False,  # the template has written them
            "skip_special_tokens": False,  # the end of a thought may be one
            **sampling.as_options(),
        }
        for event in self._connection.stream(f"{self._root}/v1/completions", body):
            for choice in event.get("choices") or []:
                yield choice.get("text") or ""
                if reason := choice.get("finish_reason"):
                    return reason == "length"
        raise self._connection.cut_short()

    def _render(self, messages: Messages, think: bool) -> str:
        body = {
            "model": self._model,
            "messages": messages,
            "chat_template_kwargs": {"enable_thinking": think},
        }
        tokenized = self._connection.call(f"{self._root}/tokenize", body)
        self.context_size = tokenized.get("max_model_len")
        body = {"model": self._model, "tokens": tokenized["tokens"]}
        return self._connection.call(f"{self._root}/detokenize", body)["prompt"]
