"""Finding passages and cutting them down to evidence, with no language model."""
