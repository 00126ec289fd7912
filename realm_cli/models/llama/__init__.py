"""A GGUF model run in this process by llama.cpp."""
