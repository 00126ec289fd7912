"""The real encoders would take a third of the tests' time, so each is loaded once and reads a text once.

Their outputs are kept in pytest's cache, for one version of the model, of ONNX Runtime and of the code
that runs them. `pytest --cache-clear` forgets them.
"""

import hashlib
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from realm_cli.models.encoders import runtime
from realm_cli.models.encoders.runtime import _Encoder

_RUNNER = (
    version("onnxruntime"),
    version("tokenizers"),
    hashlib.sha256(Path(runtime.__file__).read_bytes()).digest(),
)


@pytest.fixture(scope="session", autouse=True)
def encoders_loaded_once():
    load, loaded = _Encoder.__init__, {}

    def share(encoder, name, directory):
        identity = name, directory.resolve(), (directory / "model.onnx").stat().st_mtime_ns
        if identity not in loaded:
            load(encoder, name, directory)
            loaded[identity] = vars(encoder) | {"identity": identity}
            if isinstance(encoder, runtime.Embedder):
                loaded[identity]["count_tokens"] = encoder.count_tokens
        vars(encoder).update(loaded[identity], _directory=directory)

    with patch.object(_Encoder, "__init__", share):
        yield


@pytest.fixture(scope="session")
def kept_outputs(pytestconfig):
    with closing(
        sqlite3.connect(pytestconfig.cache.mkdir("encoders") / "outputs.sqlite", timeout=60)
    ) as file:
        file.execute("CREATE TABLE IF NOT EXISTS outputs (key PRIMARY KEY, output)")
        outputs = dict(file.execute("SELECT * FROM outputs"))
        known = len(outputs)
        yield outputs
        with file:
            file.executemany("INSERT OR IGNORE INTO outputs VALUES (?, ?)", list(outputs.items())[known:])


@pytest.fixture(autouse=True)
def texts_encoded_once(kept_outputs):
    run_one = _Encoder._run_one

    def remembered(encoder, text):
        key = hashlib.sha256(ascii((_RUNNER, encoder.identity, text)).encode()).digest()
        if key not in kept_outputs:
            kept_outputs[key] = run_one(encoder, text).tobytes()
        return np.frombuffer(kept_outputs[key], np.float32)

    with patch.object(_Encoder, "_run_one", remembered):
        yield
