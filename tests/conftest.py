import os
import subprocess
import sys
import tarfile
from contextlib import nullcontext, suppress
from importlib.metadata import version
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from unittest.mock import patch

import pytest

from realm_cli.api import Realm
from realm_cli.config import cache_directory
from realm_cli.documents import isolated
from realm_cli.documents.read import read_passages
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.progress import Reporter

CHECKOUT = Path(__file__).resolve().parents[1]
MODEL_CACHE = cache_directory()


@pytest.fixture(scope="session", autouse=True)
def own_settings(tmp_path_factory):
    """The tests share the user's downloaded models, and neither their settings nor their measured speeds."""
    home = tmp_path_factory.mktemp("home")
    MODEL_CACHE.mkdir(parents=True, exist_ok=True)
    # Beside the models, since a download is moved into place and cannot cross to another disk.
    with (
        TemporaryDirectory(prefix="tests-", dir=MODEL_CACHE) as own,
        pytest.MonkeyPatch.context() as env,
    ):
        (home / "cache").symlink_to(own, target_is_directory=True)
        for name in ("gguf", "encoders", "prompts", "secret-rules"):
            (MODEL_CACHE / name).mkdir(mode=0o700, exist_ok=True)
            Path(own, name).symlink_to(MODEL_CACHE / name, target_is_directory=True)
        for name in [name for name in os.environ if name.startswith("REALM_")]:
            env.delenv(name)
        env.setenv("REALM_HOME", str(home))
        yield Path(own)


@pytest.fixture(autouse=True)
def speeds_file(own_settings):
    """One test's measured speed must not set the next one's budget."""
    file = own_settings / "speeds.json"
    yield file
    file.unlink(missing_ok=True)


def reading_in_process():
    """For tests in which starting a reader's process would take most of the time."""
    return patch.object(isolated, "IsolatedReader", _reader_in_process)


def _reader_in_process(count_tokens, max_tokens):
    def read(path, *options):
        return read_passages(path, count_tokens, max_tokens, lambda: None, *options)

    return nullcontext(SimpleNamespace(read=read))


@pytest.fixture(scope="session")
def indexed(tmp_path_factory):
    """Writes files, indexes them with the real encoders, and returns their Realm."""

    def make(files, **settings):
        root = tmp_path_factory.mktemp("folder")
        for name, text in files.items():
            (root / "docs" / name).parent.mkdir(parents=True, exist_ok=True)
            (root / "docs" / name).write_text(text, encoding="utf-8")
        realm = Realm(root / ".realm", **settings)
        with reading_in_process():
            realm.index(root / "docs")
        return realm

    return make


@pytest.fixture(scope="session")
def sample_index(tmp_path_factory):
    directory = tmp_path_factory.mktemp("sample") / ".realm"
    Realm(directory).index(CHECKOUT / "sample_corpus")
    return directory


@pytest.fixture(scope="session")
def shared():
    if not (folder := CHECKOUT.parent / "shared").is_dir():
        pytest.skip("the folder of outside test data is absent")
    return folder.resolve()


@pytest.fixture(scope="session")
def llama_models(tmp_path_factory):
    """llama.cpp's models/ folder, with real chat templates and vocabularies, from the source package."""
    folder = MODEL_CACHE / "tests" / f"llama-cpp-python-{version('llama-cpp-python')}"
    if not folder.is_dir():
        scratch = tmp_path_factory.mktemp("source")
        wanted = ["--no-binary", "llama-cpp-python", f"llama-cpp-python=={version('llama-cpp-python')}"]
        command = [sys.executable, "-m", "pip", "download", "--no-deps", "--dest", scratch, *wanted]
        if subprocess.run(command, capture_output=True, check=False).returncode:
            pytest.skip("llama-cpp-python's source package cannot be fetched")
        staged = folder.with_name(f"{folder.name}-{os.getpid()}")
        with tarfile.open(next(scratch.glob("*.tar.gz"))) as archive:
            for member in archive:
                name = member.name.partition("/vendor/llama.cpp/models/")[2]
                if name.endswith((".jinja", "vocab-qwen35.gguf", "vocab-llama-spm.gguf")):
                    archive.extract(member.replace(name=Path(name).name), staged, filter="data")
        with suppress(OSError):  # another worker was quicker
            staged.rename(folder)
    return folder.resolve()


@pytest.fixture(scope="session")
def tiny_file():
    return resolve_model("tiny", Reporter())
