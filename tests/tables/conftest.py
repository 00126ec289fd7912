import pytest

from realm_cli.tables import worker
from realm_cli.tables.engine import Engine, Rows


@pytest.fixture
def queries_in_process(monkeypatch):
    """For tests of what a query gives. A process for each would take most of their time."""

    def run(engine, queries, most_rows):
        return [Rows(**reply) for reply in worker.replies(engine._database, queries, most_rows)]

    monkeypatch.setattr(Engine, "run", run)
