import runpy
import shutil
from functools import partial

import realm_cli
from realm_cli.api import Realm
from tests.conftest import CHECKOUT
from tests.scripted import ScriptedModel


def test_the_example_in_the_manual_runs(tmp_path, monkeypatch, capsys):
    example, manual = CHECKOUT / "examples" / "stream.py", CHECKOUT / "docs" / "python.md"
    assert example.read_text(encoding="utf-8") in manual.read_text(encoding="utf-8")
    (tmp_path / "sample_corpus").mkdir()
    for name in ("history/berlin-wall-fall.md", "film/titles/driving-miss-daisy.html"):
        shutil.copy(CHECKOUT / "sample_corpus" / name, tmp_path / "sample_corpus")
    model = ScriptedModel("Driving Miss Daisy was directed by Bruce Beresford.", "Bruce Beresford")
    assert realm_cli.Realm is Realm
    monkeypatch.setitem(vars(realm_cli), "Realm", partial(Realm, model=model))
    monkeypatch.chdir(tmp_path)
    runpy.run_path(str(example))
    first, *steps, last = capsys.readouterr().out.splitlines()
    assert first == "berlin-wall-fall.md" and steps and last.startswith("answered Bruce Beresford")
