#!/bin/sh
# Installs the two dependencies for which pip's own choice is poor, into the environment of the given Python.
# What is already there is left alone, so a GPU or prebuilt build that was installed first is kept.
set -eu
python=$1
scripts=$(cd "$(dirname "$0")" && pwd)

installed() { "$python" -m pip show --quiet "$1" 2>/dev/null; }

if [ "$(uname)" = Linux ] && ! installed torch; then
    # On Linux, plain torch brings gigabytes of CUDA. Take a CPU build: one that pip has at hand, or PyTorch's.
    "$python" -m pip install --quiet 'torch==2.13.0+cpu' 2>/dev/null ||
        "$python" -m pip install torch --index-url https://download.pytorch.org/whl/cpu ||
        echo "No CPU build of torch could be had, so pip will take the large default one."
fi

if ! installed llama-cpp-python; then
    echo "Compiling llama.cpp. This takes several minutes, once, and prints little meanwhile."
    CMAKE_ARGS="${CMAKE_ARGS:-} -DLLAVA_BUILD=OFF -DCMAKE_PROJECT_llama.cpp_INCLUDE=$scripts/llama-build.cmake" \
        "$python" -m pip install 'llama-cpp-python>=0.3.32'
fi
