"""A one-file folder, and a scripted model that pauses once over it."""

import pytest
from typer.testing import CliRunner

from realm_cli.api import Realm
from realm_cli.cli.main import app
from realm_cli.models.loading import Loading
from tests.scripted import ScriptedModel

QUESTION = "What is the gate code?"
SCRIPT = "What is the gate code? -> 1234\n 4471\nSo:"
DOCUMENT = "# Site [bold]notes[/bold]\n\nDogs are welcome.\nThe gate code is 4471 [red]today\x1b[2J.\n"


def realm(*arguments, typed=None):
    return CliRunner().invoke(app, arguments, input=typed)


@pytest.fixture(name="folder")
def site_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "site.md").write_text(DOCUMENT)
    assert realm("index", "docs").exit_code == 0
    return tmp_path


@pytest.fixture(name="scripted")
def scripted_model(folder, monkeypatch):
    loading = property(lambda _: Loading("scripted", lambda: ScriptedModel(SCRIPT, "4471")))
    monkeypatch.setattr(Realm, "_loading", loading)
