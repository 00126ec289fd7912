import pytest

from realm_cli.config import DEFAULT_EMBEDDER
from realm_cli.models import cores
from realm_cli.models.encoders import bulk_embedder
from realm_cli.progress import Reporter


@pytest.mark.parametrize(("quota", "expected"), [("150000 100000\n", 2), ("max 100000\n", 8)])
def test_threads_keep_within_a_containers_share(tmp_path, monkeypatch, quota, expected):
    (tmp_path / "cpu.max").write_text(quota)
    monkeypatch.setattr(cores, "_QUOTA_FILE", tmp_path / "cpu.max")
    monkeypatch.setattr(cores.os, "sched_getaffinity", lambda _: range(16), raising=False)
    monkeypatch.setattr(cores.psutil, "cpu_count", lambda logical: 8)
    assert cores.usable_cores() == expected


def test_a_long_run_moves_to_torch_and_its_vectors_match_those_before(monkeypatch):
    monkeypatch.setattr(bulk_embedder, "_WORTH_A_GPU", 2)
    monkeypatch.setattr(bulk_embedder, "gpu_device", lambda: "cpu")  # torch's own stand-in for one
    embedder = bulk_embedder.BulkEmbedder(DEFAULT_EMBEDDER, Reporter())
    texts = ["The bilge pump stops when its filter clogs.", "Invoices are paid monthly. " * 90]
    before, after = embedder.embed_passages(texts), embedder.embed_passages(texts)
    assert (before != after).any() and (before * after).sum(axis=1).min() > 0.98
