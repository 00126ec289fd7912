"""Downloads that break, stall, arrive damaged or do not fit."""

import shutil
import socket
import subprocess
import sys
import threading
from pathlib import Path
from random import Random
from types import SimpleNamespace

import huggingface_hub
import pytest

from realm_cli.config import cache_directory
from realm_cli.errors import RealmError
from realm_cli.models.encoders.weights import fetch_weights
from realm_cli.models.hub.catalogue import DEFAULT, FALLBACK
from realm_cli.models.hub.failures import ANSWER_WAIT, TRANSFER_WAIT, patience
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.progress import Reporter
from tests.models.fake_hub import GGUF, RecordingReporter, hub_fixture  # noqa: F401

NAME = "acme/fox/fox.gguf"
BODY = GGUF + Random(0).randbytes(10_000)


def fetched():
    return resolve_model(NAME, Reporter()).path.read_bytes()


def break_off(hub):
    """Leaves the first 4,000 bytes on disk."""
    hub.files[NAME], hub.portions = BODY, [4000, 0]
    with pytest.raises(RealmError, match="try again") as error:
        fetched()
    assert "\n" not in str(error.value)
    hub.starts.clear()


def test_a_second_try_resumes_and_leaves_only_the_model(hub):
    break_off(hub)
    assert (fetched(), hub.starts) == (BODY, [4000])
    assert not list(cache_directory().glob("gguf-incoming/*"))


@pytest.mark.parametrize("seed", range(3))
def test_a_connection_that_keeps_dropping_is_opened_again(hub, seed):
    hub.files[NAME], hub.portions = BODY, Random(seed).choices(range(1, 1000), k=8)
    assert fetched() == BODY
    assert hub.starts == sorted(set(hub.starts)) and len(hub.starts) == 9


def test_a_server_that_ignores_the_range_still_gives_the_right_file(hub):
    break_off(hub)
    hub.takes_ranges = False
    assert fetched() == BODY


def test_a_file_that_has_changed_is_not_joined_to_the_old_one(hub):
    break_off(hub)
    hub.files[NAME] = changed = GGUF + bytes(10_000)
    assert fetched() == changed


def test_a_damaged_start_is_noticed_and_not_used_again(hub):
    break_off(hub)
    (draft,) = cache_directory().rglob("*.part")
    draft.write_bytes(GGUF + bytes(100))
    with pytest.raises(RealmError, match="damaged"):
        fetched()
    assert fetched() == BODY


def test_what_has_arrived_needs_no_more_space(hub, monkeypatch):
    break_off(hub)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=5000))
    with pytest.raises(RealmError, match="REALM_HOME"):
        fetched()
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=7000))
    assert fetched() == BODY


def test_ctrl_c_keeps_the_download_and_so_does_another_models_refusal(hub):
    class Impatient(Reporter):
        def progress(self, task, done, total, *, in_bytes=False):
            if done:
                raise KeyboardInterrupt

    hub.files[NAME] = body = GGUF + bytes(6_000_000)
    with pytest.raises(KeyboardInterrupt, match="kept"):
        resolve_model(NAME, Impatient())
    with pytest.raises(RealmError, match="404"):
        resolve_model("default", Reporter())
    assert fetched() == body and hub.starts[-1] > 0


def test_a_stalled_download_names_the_variable_that_lengthens_the_wait(hub, monkeypatch):
    monkeypatch.setenv(TRANSFER_WAIT, "1")
    hub.files[NAME], hub.portions, hub.stalls = BODY, [4000], True
    with pytest.raises(RealmError, match=TRANSFER_WAIT):
        fetched()


def test_a_name_look_up_that_hangs_is_not_waited_for(hub, monkeypatch):
    released = threading.Event()
    monkeypatch.setenv(ANSWER_WAIT, "1")
    monkeypatch.setattr(socket, "getaddrinfo", lambda *_, **__: released.wait(60) and [])
    with pytest.raises(RealmError, match=ANSWER_WAIT):
        resolve_model("acme/fox", Reporter())
    released.set()


@pytest.mark.parametrize(("value", "seconds"), [("", 3), ("soon", 3), ("0", 3), ("300", 300)])
def test_the_users_own_wait_wins(monkeypatch, value, seconds):
    monkeypatch.setenv(ANSWER_WAIT, value)
    assert patience(ANSWER_WAIT) == seconds


def test_an_encoders_weights_resume_into_the_place_where_the_hubs_client_looks(hub):
    hub.files["acme/fox/model.safetensors"], hub.portions = BODY, [4000, 0]
    with pytest.raises(RealmError, match="try again"):
        fetch_weights("acme/fox", "embedder", Reporter())
    fetch_weights("acme/fox", "embedder", Reporter())
    hub.refuses_bodies = True
    assert Path(huggingface_hub.hf_hub_download("acme/fox", "model.safetensors")).read_bytes() == BODY
    assert hub.starts == [0, 4000, 4000]
    hub.requests.clear()
    fetch_weights("acme/fox", "embedder", Reporter())
    assert hub.requests == []


@pytest.mark.parametrize("name", ["acme/unknown", "no such/name/at all"])
def test_an_encoder_that_is_not_found_is_left_to_its_loader(hub, name):
    fetch_weights(name, "embedder", Reporter())
    assert hub.starts == []


def test_with_no_network_an_encoder_fails_before_torch_is_imported(hub, tmp_path, monkeypatch):
    hub.shutdown(), hub.server_close()
    monkeypatch.setenv("HF_ENDPOINT", hub.url)
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "empty"))
    program = """
import sys
from realm_cli.models.encoders.runtime import RealmError, Reporter, load_embedder
try:
    load_embedder("acme/fox", Reporter())
except RealmError as error:
    print("torch" in sys.modules, error.hint)
"""
    output = subprocess.check_output([sys.executable, "-c", program], text=True)
    assert output.startswith("False Check the network")


def test_a_repository_that_cannot_be_listed_is_not_retried_in_the_background(hub):
    hub.shutdown(), hub.server_close()
    with pytest.raises(RealmError, match="refused"):  # and not "no answer in 3 seconds"
        resolve_model("acme/fox", Reporter())


def test_the_demos_notice_gives_the_catalogues_sizes(hub):
    reporter = RecordingReporter()
    with pytest.raises(RealmError):
        resolve_model(None, reporter)
    makefile = (Path(__file__).parents[2] / "Makefile").read_text(encoding="utf-8")
    for size in (f"{DEFAULT.size / 1e9:.1f} GB", f"{FALLBACK.download_size / 1e9:.1f} GB"):
        assert size in makefile and size in " ".join(reporter.notices)
