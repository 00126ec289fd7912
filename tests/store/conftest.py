import pytest

from tests.store.stand_in import Project, StandIn


@pytest.fixture
def model(monkeypatch):
    return StandIn().install(monkeypatch)


@pytest.fixture
def project(tmp_path, model):
    return Project(tmp_path / "project")


@pytest.fixture
def settled(monkeypatch):
    """Files count as old enough for their stamps to be trusted."""
    monkeypatch.setattr("realm_cli.store.stamps._COARSEST_TICK_NS", 0)
