"""A GPU that is too small, played by refusing llama.cpp's allocations. The model then runs on the CPU."""

import llama_cpp
import pytest

from realm_cli.errors import RealmError
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.profile import GREEDY
from tests.models.reciter import REPLY, write_reciter


def small_gpu(monkeypatch, most_with_weights, most_with_context):
    """Returns the numbers of layers that are tried."""
    tried, load, open_context = [], llama_cpp.llama_model_load_from_file, llama_cpp.llama_init_from_model

    def load_if_it_fits(path, params):
        tried.append(params.n_gpu_layers)
        return load(path, params) if tried[-1] <= most_with_weights else None

    def open_if_it_fits(*arguments):
        return open_context(*arguments) if tried[-1] <= most_with_context else None

    monkeypatch.setattr(llama_cpp, "llama_supports_gpu_offload", lambda: True)
    monkeypatch.setattr(llama_cpp, "llama_model_load_from_file", load_if_it_fits)
    monkeypatch.setattr(llama_cpp, "llama_init_from_model", open_if_it_fits)
    return tried


@pytest.mark.parametrize(("weights", "context", "layers"), [(999, 999, 999), (30, 20, 16), (0, 0, 0)])
def test_as_many_layers_as_fit_go_to_the_gpu(tmp_path, monkeypatch, weights, context, layers):
    tried = small_gpu(monkeypatch, weights, context)
    model = LlamaModel(write_reciter(tmp_path / "m.gguf"), 512)
    model.start(model.chat.prompt("", [], "Count."))
    assert (tried[-1], "".join(model.generate(20, GREEDY))) == (layers, REPLY)


def test_a_context_that_fits_nowhere_is_not_blamed_on_the_file(tmp_path, monkeypatch):
    small_gpu(monkeypatch, 999, -1)
    with pytest.raises(RealmError, match="no memory for a context"):
        LlamaModel(write_reciter(tmp_path / "m.gguf"), 512)
