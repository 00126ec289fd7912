#!/bin/sh
# Installs every dependency at the lowest version that pyproject.toml allows, and runs the tests on them.
# Further arguments go to pytest.
set -eu
python=$1
shift
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$python" -m venv "$scratch/venv"
python=$scratch/venv/bin/python
# A constraint takes no extras, so "a[b]>=1,<2" becomes "a==1".
grep -o '"[A-Za-z][^" ]*>=[0-9.]*' pyproject.toml | sed 's/^"//; s/\[.*\]//; s/>=/==/' >"$scratch/lowest.txt"
export PIP_CONSTRAINT="$scratch/lowest.txt"
"$python" -m pip install --quiet --no-compile torch
sh scripts/install-engines.sh "$python"
"$python" -m pip install --quiet --no-compile --editable '.[dev,ocr]'
# With a home of its own, the models are exported and converted anew, by these versions.
REALM_HOME="$scratch/home" "$python" -m pytest -q "$@"
