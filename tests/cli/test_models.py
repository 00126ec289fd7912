import json

import pytest
from typer.testing import CliRunner

from realm_cli import config
from realm_cli.cli.models import app
from realm_cli.models.hub.catalogue import SMALL
from realm_cli.models.hub.storage import models_directory
from tests.models.fake_hub import GGUF, hub_fixture, store  # noqa: F401

pytestmark = pytest.mark.usefixtures("hub")


def models(*arguments):
    return CliRunner().invoke(app, arguments)


def listed():
    return {model["name"]: model for model in json.loads(models("--json").stdout)["models"]}


def in_use():
    return [name for name, model in listed().items() if model["in_use"]]


def test_the_list_shows_what_is_on_disk_without_the_network(hub):
    assert in_use() == ["qwen3-4b"]
    path = store(SMALL)
    assert in_use() == ["small"]
    assert (listed()["small"]["path"], listed()["tiny"]["path"]) == (str(path), None)
    assert any(line.startswith("*  small") and "yes" in line for line in models().stdout.splitlines())
    assert hub.requests == []


def test_pull_use_and_remove(hub):
    hub.files["acme/fox/fox.gguf"] = GGUF
    assert json.loads(models("pull", "acme/fox", "--json").stdout)["model"] == "acme/fox/fox.gguf"
    assert in_use() == ["qwen3-4b"]
    assert models("use", "acme/fox").exit_code == 0
    assert in_use() == ["acme/fox/fox.gguf"]
    removed = models("remove", "acme/fox/fox.gguf")
    assert removed.exit_code == 0 and "still the chosen model" in removed.stderr
    assert list(models_directory().iterdir()) == []


def test_a_users_file_is_recorded_absolute_and_never_deleted(tmp_path):
    (tmp_path / "[red]mine.gguf").write_bytes(GGUF)
    assert "[red]mine.gguf" in models("use", "[red]mine.gguf").stdout
    assert in_use() == [str(tmp_path / "[red]mine.gguf")]
    result = models("remove", "[red]mine.gguf")
    assert result.exit_code == 2 and "your own file" in result.stderr
    assert (tmp_path / "[red]mine.gguf").exists()


def test_use_says_when_another_setting_wins(monkeypatch):
    store(SMALL)
    monkeypatch.setenv("REALM_MODEL", "tiny")
    assert "still chooses tiny" in models("use", "small").stderr


def test_the_list_survives_a_mistyped_choice(monkeypatch):
    monkeypatch.setenv("REALM_MODEL", "smal")
    assert listed()["smal"]["description"] == "No such model"


@pytest.mark.parametrize("arguments", [("use", "default"), ("pull", "nonesuch"), ("remove", "small")])
def test_a_failure_is_one_line_and_changes_nothing(arguments):
    result = models(*arguments)
    assert result.exit_code == 2 and result.stderr.splitlines()[-1].startswith("error: ")
    assert set(json.loads(models("--json", *arguments).stdout)) == {"error", "hint"}
    assert not config.user_settings_file().exists()
