"""A folder that an earlier release indexed, asked and tuned opens whole, with the same flags and keys."""

import json
import tarfile

import pytest
import typer
from typer.testing import CliRunner

from realm_cli.cli.main import app
from tests.models.reciter import CONTEXT, write_reciter


@pytest.fixture(params=["0.2.1"])
def contract(request, shared, tmp_path, monkeypatch):
    with tarfile.open(shared / "released" / f"{request.param}.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    monkeypatch.chdir(tmp_path)
    return json.loads((tmp_path / "contract.json").read_text())


def keys_in(value):
    """Dotted, as in the contract."""
    if isinstance(value, list):
        return set().union(*map(keys_in, value))
    if not isinstance(value, dict):
        return set()
    return {*value, *(f"{key}.{inner}" for key in value for inner in keys_in(value[key]))}


def printed(contract, command, *arguments):
    result = CliRunner().invoke(app, [command, *arguments, "--json"])
    assert result.exit_code in (0, 1), result.output
    output = json.loads(result.stdout)
    promised = {key for key in contract["keys"][command] if output.get(key.partition(".")[0]) != []}
    assert promised <= keys_in(output)
    return output


def test_every_flag_is_still_taken(contract):
    for name, flags in contract["flags"].items():
        command = typer.main.get_command(app)
        for word in name.split():
            command = command.commands[word]
        taken = {flag for option in command.params for flag in (*option.opts, *option.secondary_opts)}
        assert set(flags) <= taken, name


def test_its_index_settings_and_trace_open(contract):
    assert printed(contract, "search", "mooring fee")["results"][0]["path"].endswith("harbour.md")
    assert printed(contract, "status")["files"] == 2
    assert printed(contract, "config")["settings"]["max_pauses"]["value"] == 2
    assert "135 crowns" in printed(contract, "trace")["answer"]
    assert "135 crowns" in CliRunner().invoke(app, ["trace", "--show-steps"]).stdout
    assert printed(contract, "models")["models"]
    refreshed = printed(contract, "index")
    assert (refreshed["updated"] + refreshed["unchanged"], refreshed["removed"]) == (2, 0)


def test_it_can_be_asked_and_keeps_the_old_trace(contract, tmp_path, monkeypatch):
    monkeypatch.setenv("REALM_CONTEXT", str(CONTEXT))
    model = str(write_reciter(tmp_path / "reciter.gguf").path)
    answer = printed(contract, "ask", "What is the mooring fee?", "--model", model)
    assert (answer["trace_id"], answer["sources"][0]) == ("2", "harbour.md")
    assert "135 crowns" in printed(contract, "trace", "1")["answer"]
