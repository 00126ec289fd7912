"""Encoders of less usual shapes, small and random, against sentence-transformers."""

import string

import numpy as np
import pytest

from realm_cli.config import cache_directory
from realm_cli.errors import RealmError
from realm_cli.models.encoders.runtime import load_embedder, load_reranker
from realm_cli.progress import Reporter

pytestmark = pytest.mark.slow

TEXTS = ["a b c", "x y z z y x q", "m"]


@pytest.fixture
def bert(tmp_path, monkeypatch):
    """Saves a random BERT with weights of the given type, and returns its folder."""
    import torch
    import transformers

    def save(kind="float32"):
        tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *string.ascii_lowercase]
        sizes = {"hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
        torch.manual_seed(0)
        model = transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes))
        model.to(getattr(torch, kind)).save_pretrained(folder := str(tmp_path / "bert"))
        vocabulary = {token: number for number, token in enumerate(tokens)}
        transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
        return folder

    monkeypatch.setenv("REALM_HOME", str(tmp_path / "home"))
    return save


@pytest.mark.parametrize("kind", ["float16", "bfloat16"])
def test_sixteen_bit_weights(bert, kind):
    from sentence_transformers import SentenceTransformer

    vectors = load_embedder(folder := bert(kind), Reporter()).embed_passages(TEXTS)
    expected = SentenceTransformer(folder).float().encode(TEXTS, normalize_embeddings=True)
    np.testing.assert_allclose(vectors, expected, atol=0.02)


def test_a_reranker_with_a_head_of_its_own(bert, tmp_path):
    import torch
    from sentence_transformers import CrossEncoder
    from sentence_transformers.sentence_transformer.modules import Dense, Pooling, Transformer

    head = Dense(32, 1, activation_function=torch.nn.Identity(), module_output_name="scores")
    model = CrossEncoder(modules=[Transformer(bert()), Pooling(32), head], activation_fn=torch.nn.Identity())
    model.save(folder := str(tmp_path / "reranker"), create_model_card=False)
    pairs = [("a b", text) for text in TEXTS]
    scores = load_reranker(folder, Reporter()).score(pairs)
    np.testing.assert_allclose(scores, model.predict(pairs).ravel(), atol=0.01)


def test_a_failed_export_is_one_error_and_leaves_nothing(bert, monkeypatch, capfd):
    import torch

    folder = bert()
    monkeypatch.setattr(torch.nn.functional, "gelu", torch.digamma)  # which ONNX lacks
    capfd.readouterr()
    with pytest.raises(RealmError, match="cannot be turned into ONNX"):
        load_embedder(folder, Reporter())
    assert capfd.readouterr().out == "" and not list(cache_directory().glob("encoders/*"))
