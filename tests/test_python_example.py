import os
import shutil
import subprocess
import sys

from tests.conftest import CHECKOUT


def test_the_example_in_the_manual_runs(tmp_path):
    example = CHECKOUT / "examples" / "stream.py"
    assert example.read_text(encoding="utf-8") in (CHECKOUT / "docs" / "python.md").read_text(
        encoding="utf-8"
    )
    for name in ("history/berlin-wall-fall.md", "film/titles/driving-miss-daisy.html"):
        (tmp_path / "sample_corpus").mkdir(exist_ok=True)
        shutil.copy(CHECKOUT / "sample_corpus" / name, tmp_path / "sample_corpus")
    environment = os.environ | {"REALM_MODEL": "small"}
    done = subprocess.run(
        [sys.executable, example], cwd=tmp_path, env=environment, capture_output=True, check=True
    )
    first, *steps, last = done.stdout.decode().splitlines()
    assert first == "berlin-wall-fall.md" and steps and last.startswith("answered Bruce Beresford [")
