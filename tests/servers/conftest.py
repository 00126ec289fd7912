"""Real llama-server and Ollama, on loopback, with the tiny model."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import psutil
import pytest

from realm_cli.models.hub.resolve import resolve_model
from realm_cli.models.llama.model import LlamaModel
from realm_cli.progress import Reporter
from tests.servers import stand_in


def program(name):
    folders = [*map(str, Path(sys.prefix).glob("servers/*/bin")), os.environ["PATH"]]
    return shutil.which(name, path=os.pathsep.join(folders)) or pytest.skip(f"{name} is not installed")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def running(command, ready_at, environment=None):
    process = psutil.Popen(command, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    try:
        for _ in range(600):
            assert process.poll() is None, f"{command[0]} stopped"
            with suppress(httpx2.HTTPError):
                if httpx2.get(ready_at, trust_env=False).status_code == 200:
                    break
            time.sleep(0.2)
        yield
    finally:
        with suppress(psutil.NoSuchProcess):
            for each in (*process.children(recursive=True), process):
                each.kill()
        process.wait()


@pytest.fixture(scope="package")
def tiny_file():
    return resolve_model("tiny", Reporter())


@pytest.fixture(scope="package")
def llama_server(tiny_file):
    address = f"http://127.0.0.1:{(port := free_port())}"
    options = [
        "--port",
        str(port),
        "--alias",
        "tiny",
        "--ctx-size",
        "4096",
        "--parallel",
        "1",
        "--threads",
        "1",
    ]
    with running([program("llama-server"), "--model", tiny_file.path, *options], f"{address}/health"):
        yield address


@pytest.fixture(scope="package")
def ollama(tiny_file, tmp_path_factory):
    home, address = tmp_path_factory.mktemp("ollama"), f"http://127.0.0.1:{free_port()}"
    own = {"HOME": str(home), "OLLAMA_MODELS": str(home), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1"}
    (home / "Modelfile").write_text(f"FROM {tiny_file.path.resolve()}\nPARAMETER num_thread 1\n")
    with running([program("ollama"), "serve"], f"{address}/api/version", os.environ | own):
        create = [program("ollama"), "create", "tiny", "--file", home / "Modelfile"]
        subprocess.run(create, env=os.environ | own, capture_output=True, check=True)
        yield address


@pytest.fixture(scope="package")
def vllm(tiny_file):
    with stand_in.vllm(LlamaModel(tiny_file, 4096)) as address:
        yield address


@pytest.fixture(autouse=True)
def no_waiting(monkeypatch):
    monkeypatch.setattr("realm_cli.models.servers.connection._WAITS", (0, 0, 0))
