# realm for a machine with no compiler: see docs/installing.md.
name: realm
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.11  # the newest for which conda-forge builds hnswlib is taken
  - hnswlib>=0.8
  - pytorch-cpu>=2.6,<2.14
  # llama.cpp is compiled with these, since realm needs one exact release of it.
  - c-compiler
  - cxx-compiler
  - sel(linux): binutils  # for ar, which the compilers do not bring
  - cmake
  - ninja
  - pip
  - pip:
      - .
