#!/bin/sh
# Installs all of realm but llama.cpp, which may take minutes to compile and which only answers need.
set -eu
python=$1
cd "$(dirname "$0")/.."
export PIP_COMPILE=0 # Python compiles the few modules that are used, when they are

install() {
    if command -v uv >/dev/null; then
        uv pip install --quiet --python "$python" "$@"
    else
        "$python" -m pip install --quiet "$@"
    fi
}

libraries=$("$python" -c '
import tomllib
with open("pyproject.toml", "rb") as file:
    print(*tomllib.load(file)["project"]["dependencies"], sep="\n")' | grep -v llama-cpp-python)

sh scripts/install-torch.sh "$python"
if ! echo "$libraries" | install --requirement /dev/stdin; then
    command -v "${CXX:-c++}" >/dev/null || echo "hnswlib needs a C++ compiler. docs/installing.md gives a way without one." >&2
    exit 1
fi
install --no-deps --editable .
