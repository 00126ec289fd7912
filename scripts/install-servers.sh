#!/bin/sh
# Installs llama-server and Ollama from conda-forge into the given folder, for the tests.
set -eu
folder=$1

if ! command -v micromamba >/dev/null; then
    echo "Without micromamba, the tests on real servers run only if llama-server and ollama are on the PATH."
    exit 0
fi
# Apart, since Ollama crashes if it finds llama.cpp's libraries beside its own.
[ -x "$folder/llama/bin/llama-server" ] || micromamba create -qy -p "$folder/llama" -c conda-forge 'llama.cpp=*=cpu*'
[ -x "$folder/ollama/bin/ollama" ] || micromamba create -qy -p "$folder/ollama" -c conda-forge 'ollama=*=cpu*'
