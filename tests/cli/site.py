"""A one-file folder, and the command line with a scripted model."""

import pytest
from typer.testing import CliRunner

from realm_cli.api import Realm
from realm_cli.cli.main import app
from realm_cli.config import MODEL_AS_CHECKER
from tests.conftest import reading_in_process
from tests.scripted import ScriptedModel

QUESTION = "What is the gate code?"
DOCUMENT = "# Site [bold]notes[/bold]\n\nDogs are welcome.\nThe gate code is 4471 [red]today\x1b[2J.\n"


def realm(*arguments, typed=None):
    return CliRunner().invoke(app, list(map(str, arguments)), input=typed)


@pytest.fixture(name="folder")
def site_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "docs").mkdir()
    (tmp_path / "docs" / "site.md").write_text(DOCUMENT)
    with reading_in_process():
        assert realm("index", "docs").exit_code == 0
    return tmp_path


@pytest.fixture(name="use_model")
def use_model_in_commands(monkeypatch):
    """Gives a model to every Realm that a command makes from then on."""
    make = Realm.__init__
    monkeypatch.setenv("REALM_CHECKER", MODEL_AS_CHECKER)

    def use(model):
        monkeypatch.setattr(Realm, "__init__", lambda *given, **more: make(*given, **more | {"model": model}))
        return model

    return use


@pytest.fixture(name="scripted")
def scripted_model(folder, use_model):
    return use_model(ScriptedModel("The gate code is 4471.", "4471"))
