# Read by llama.cpp's build (see install-engines.sh).

# llama-cpp-python forces the large "common" helper library on in the CMake cache although it never
# loads it. A plain variable wins over the cache.
set(LLAMA_BUILD_COMMON OFF)

# An older GCC takes the set-up of Intel's AMX unit for dead stores and drops it, so that the first
# quantized product ends in "Illegal instruction".
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
    cmake_language(DEFER CALL set_source_files_properties
        "${CMAKE_CURRENT_SOURCE_DIR}/ggml/src/ggml-cpu/amx/mmq.cpp"
        DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/ggml/src"
        PROPERTIES COMPILE_OPTIONS "-fno-tree-dse;-fno-dse")
endif()
