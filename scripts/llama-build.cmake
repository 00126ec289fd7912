# Read by llama.cpp's build (see install-engines.sh). llama-cpp-python forces the large "common" helper
# library on in the CMake cache although it never loads it; a plain variable wins over the cache.
set(LLAMA_BUILD_COMMON OFF)
