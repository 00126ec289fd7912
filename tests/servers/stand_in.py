"""A server on loopback that answers as it is told to, and one that speaks vLLM's protocol."""

import json
import socket
import threading
from contextlib import closing, contextmanager, nullcontext, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from realm_cli.models.parts import Markup
from realm_cli.models.profile import Sampling


@contextmanager
def serving(respond):
    """`respond(path, body, headers)` gives an object, a series of events, or (status, object, headers)."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "null")
            reply = respond(self.path, body, self.headers)
            status, content, headers = reply if isinstance(reply, tuple) else (200, reply, {})
            self.connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 131_072)
            with suppress(ConnectionError), closing(_texts(content)) as texts:
                self.send_response(status)
                for name, value in headers.items():
                    self.send_header(name, value)
                self.end_headers()
                for text in texts:
                    self.wfile.write(text.encode())

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:  # left running on a closed socket, its thread would spin and slow every later test
            server.shutdown()


def _texts(content):
    if isinstance(content, str | dict):
        yield content if isinstance(content, str) else json.dumps(content)
        return
    yield ": ping\n\n"
    with closing(content) if hasattr(content, "close") else nullcontext():
        yield from (f"data: {json.dumps(event, ensure_ascii=False)}\n\n" for event in content)


NOT_FOUND = (404, {"detail": "Not Found"}, {})


def chat_events(*texts, finish="stop", field="content"):
    events = [{"choices": [{"delta": {field: text}}]} for text in texts]
    return [*events, {"choices": [{"delta": {}, "finish_reason": finish}]}] if finish else events


def thought_events(*texts, field="reasoning_content"):
    return chat_events(*texts, finish=None, field=field)


def scripted(*replies, **listed):
    """A chat endpoint that gives these replies in turn, and the bodies of the requests that it gets."""
    waiting, bodies = list(replies), []
    return chat_endpoint(lambda body, _: bodies.append(body) or waiting.pop(0), **listed), bodies


def chat_endpoint(converse, **listed):
    def respond(path, body, headers):
        if path == "/v1/models":
            return {"data": [{"id": "talker", **listed}]}
        return converse(body, headers) if path == "/v1/chat/completions" else NOT_FOUND

    return serving(respond)


def vllm(model, root=""):
    """Its fields and defaults are those of vLLM's protocol.py. With a `root`, it stands behind llama-swap."""
    turn = threading.Lock()

    def respond(path, body, headers):
        if root and path == "/v1/models":
            return {"data": [{"id": "reciter", "owned_by": "llama-swap"}]}
        if not path.startswith(root):
            return {"version": "1"} if path == "/api/version" else NOT_FOUND
        path = path.removeprefix(root)
        if path == "/v1/models":
            return {"data": [{"id": "reciter", "owned_by": "vllm", "max_model_len": model.context_size}]}
        if path == "/tokenize":
            text = body.get("prompt") or model.chat._render_messages(
                body["messages"], body["chat_template_kwargs"]["enable_thinking"]
            )
            return {"tokens": model._vocabulary.encode([Markup(text)]), "max_model_len": model.context_size}
        if path == "/detokenize":
            return {"prompt": b"".join(map(model._vocabulary.piece, body["tokens"])).decode()}
        if path != "/v1/completions":
            return NOT_FOUND
        assert body["add_special_tokens"] is False and body["skip_special_tokens"] is False
        assert (body["repetition_penalty"], body["presence_penalty"], body["frequency_penalty"]) == (1, 0, 0)
        limit = body.get("max_tokens", 16)
        if model.count(Markup(body["prompt"])) + limit > model.context_size:
            return 400, {"error": {"message": "This model's maximum context length is exceeded."}}, {}
        with turn:
            model.start([Markup(body["prompt"])])
            pieces = list(model.generate(limit, Sampling(body["temperature"], seed=body["seed"])))
        end = {"choices": [{"text": "", "finish_reason": "length" if len(pieces) == limit else "stop"}]}
        return [*({"choices": [{"text": piece, "finish_reason": None}]} for piece in pieces), end]

    return serving(respond)
