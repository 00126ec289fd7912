"""Finds out what kind of server is at an address, and which of its models is meant."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import quote, urlsplit

from realm_cli.config import Settings
from realm_cli.errors import RealmError
from realm_cli.models.servers.connection import Connection, ServerError
from realm_cli.models.servers.llama_server import LlamaServer
from realm_cli.models.servers.ollama import Ollama
from realm_cli.models.servers.remote import Endpoint, RemoteModel
from realm_cli.models.servers.turns import ChatCompletions, Turns
from realm_cli.models.servers.vllm import Vllm

_MOST_NAMED = 8
# By the owner that a server gives for its models.
_CONTINUING: dict[str, Callable[[Connection, str, str], Endpoint]] = {"llamacpp": LlamaServer, "vllm": Vllm}
_SWAPPER = "llama-swap"


def connect(settings: Settings) -> RemoteModel:
    assert settings.server
    connection = Connection(settings.server, settings.server_timeout)
    api, listed = _listing(connection, settings.server)
    root, wants_raw = api.removesuffix("/v1"), settings.server_mode == "auto"
    owner = _owner(listed)
    model = _chosen(settings.model, [str(entry["id"]) for entry in listed], owner in _CONTINUING)
    endpoint: Endpoint = Turns("a chat endpoint", ChatCompletions(connection, api, model))
    if owner in (*_CONTINUING, _SWAPPER):
        if wants_raw:
            with suppress(LookupError), _unless_withheld():
                endpoint = _continuing(connection, root, model, owner)
    elif _is_ollama(connection, root):
        endpoint = ollama = Ollama(connection, root, model, settings.context)
        if not (wants_raw and ollama.learn_template()):
            endpoint = Turns("Ollama", ollama.converse)
            endpoint.context_size = ollama.context_size
    return RemoteModel(f"{model} at {urlsplit(root).netloc}", endpoint, settings.context)


def _continuing(connection: Connection, root: str, model: str, owner: str) -> Endpoint:
    """Raises LookupError if this server cannot continue a raw prompt after all."""
    if owner == _SWAPPER:  # it starts a server for each model, and passes any path on to it
        root = f"{root}/upstream/{quote(model)}"
        _, listed = _listing(connection, f"{root}/v1")
        owner, model = _owner(listed), listed[0]["id"]
    return _CONTINUING[owner](connection, root, model)


def _owner(listed: list[dict[str, Any]]) -> str:
    return str(listed[0].get("owned_by")) if listed else ""


@contextmanager
def _unless_withheld() -> Iterator[None]:
    """A gateway, or a narrow key, may allow nothing but chat."""
    try:
        yield
    except ServerError as error:
        if error.status not in (403, 404, 405):
            raise


def _listing(connection: Connection, address: str) -> tuple[str, list[dict[str, Any]]]:
    """The address under which the OpenAI paths lie, and its models. People give it with or without /v1."""
    bases = [address] * bool(urlsplit(address).path) + [f"{address}/v1"] * (not address.endswith("/v1"))
    for api in bases:
        with _unless_withheld():
            if "data" in (listing := connection.offers(f"{api}/models")):
                return api, [
                    each for each in listing["data"] or [] if isinstance(each, dict) and "id" in each
                ]
    return bases[0], []


def _is_ollama(connection: Connection, root: str) -> bool:
    try:  # other servers have a version at that path too
        return "version" in connection.offers(f"{root}/api/version") and "models" in connection.offers(
            f"{root}/api/tags"
        )
    except RealmError:  # a gateway may refuse any path that it does not know
        return False


def _chosen(model: str | None, names: list[str], must_be_listed: bool) -> str:
    if model is None and len(names) == 1:
        return names[0]
    if model is not None and (model in names or not must_be_listed):
        return model
    fault = "No model is named for the server." if model is None else f"The server has no model {model!r}."
    choice = f"one of {', '.join(names[:_MOST_NAMED])}" if names else "its name, and check the address"
    raise RealmError(fault, f"Give --model {choice}.")
