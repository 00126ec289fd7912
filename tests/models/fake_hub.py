"""A Hugging Face hub on loopback, for the real client to talk to."""

import hashlib
import json
import threading
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import pytest
from huggingface_hub import constants

from realm_cli.progress import Reporter

GGUF = b"GGUF\x03\x00\x00\x00 weights"
COMMIT = "c" * 40


class FakeHub(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files = {}  # "owner/repo/file": its bytes
        self.statuses = {}  # "owner/repo": the error that it is answered with
        self.silent = False  # accepts requests and never answers
        self.refuses_bodies = False  # answers HEAD, but GET with 403
        self.portions = []  # how many bytes the next downloads get before they break off
        self.stalls = False  # one that breaks off stays open
        self.takes_ranges = True
        self.starts = []  # the byte at which each download began
        self.closing = threading.Event()
        self.requests = []

    def publish(self, repository, folder):
        self.files |= {f"{repository}/{file.name}": file.read_bytes() for file in folder.iterdir()}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, urlsplit(self.path).path
        hub.requests.append(path)
        if hub.silent:
            hub.closing.wait()
            return
        owner, name, action, *rest = [*path.removeprefix("/api/models").strip("/").split("/"), "", ""][:-1]
        repository = f"{owner}/{name}"
        body = hub.files.get("/".join([repository, *rest[1:-1]]))
        if path.startswith("/api/") and action in ("", "revision"):
            files = [file for file in hub.files if file.startswith(repository + "/")]
            siblings = [{"rfilename": file.split("/", 2)[2]} for file in files]
            body = json.dumps({"id": repository, "siblings": siblings}).encode() if files else None
        status = hub.statuses.get(repository, 404 if body is None else 200)
        if hub.refuses_bodies and self.command == "GET":
            status = 403
        body = body if status == 200 else b""
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if hub.takes_ranges and body else 0
        self.send_response(206 if start else status)
        self.send_header("Content-Length", str(len(body) - start))
        self.send_header("ETag", hashlib.sha256(body).hexdigest())
        self.send_header("X-Repo-Commit", COMMIT)
        self.end_headers()
        if self.command == "GET" and body:
            hub.starts.append(start)
            portion = hub.portions.pop(0) if hub.portions else None
            with suppress(ConnectionError):  # the client was interrupted
                self.wfile.write(body[start:][:portion])
            if portion and hub.stalls:
                hub.closing.wait()

    do_HEAD = do_GET

    def log_message(self, *_):
        pass


class RecordingReporter(Reporter):
    def __init__(self):
        self.notices, self.steps = [], []

    def notice(self, message):
        self.notices.append(message)

    def progress(self, task, done, total, *, in_bytes=False):
        self.steps.append((task, done, total, in_bytes))


@pytest.fixture(name="hub")
def hub_fixture(tmp_path, monkeypatch):
    """An empty hub, and a user who has no models and no settings."""
    hub = FakeHub()
    threading.Thread(target=hub.serve_forever, args=(0.01,), daemon=True).start()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REALM_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("REALM_MODEL", raising=False)
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    template = hub.url + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "shared-cache"))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    yield hub
    hub.closing.set()
    hub.shutdown()
    hub.server_close()


def store(entry):
    """Put a stand-in for a catalogue model into the cache."""
    from realm_cli.models.hub.storage import models_directory

    path = models_directory() / entry.repository / entry.file
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(GGUF)
    return path
