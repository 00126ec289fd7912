#!/bin/sh
# Installs realm from a wheel and from git (the last commit), and runs the main job with each, outside the checkout.
set -eu
python=$1
checkout=$(cd "$(dirname "$0")/.." && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

"$python" -m build --wheel --outdir "$scratch/dist" "$checkout"
"$python" -m venv "$scratch/venv"
sh "$checkout/scripts/install-engines.sh" "$scratch/venv/bin/python"

for source in "$scratch"/dist/*.whl "git+file://$checkout"; do
    "$scratch/venv/bin/python" -m pip uninstall --quiet --yes realm-cli
    "$scratch/venv/bin/python" -m pip install --quiet "$source"
    folder=$(mktemp -d "$scratch/user.XXXXXX")
    cp -R "$checkout/sample_corpus" "$folder/docs"
    (
        cd "$folder"
        "$scratch/venv/bin/realm" index docs
        "$scratch/venv/bin/realm" search "Who directed Driving Miss Daisy?" | grep -q Beresford
        # What so small a model says is chance, so "not found" (status 1) will do.
        "$scratch/venv/bin/realm" ask --model tiny "Who directed Driving Miss Daisy?" || [ $? = 1 ]
        "$scratch/venv/bin/realm" trace --json | grep -Eq '"status": "(answered|not_found)"'
    )
    echo "Works: $source"
done
