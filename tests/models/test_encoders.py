import numpy as np
import pytest

from realm_cli.config import DEFAULT_EMBEDDER, DEFAULT_RERANKER
from realm_cli.models.encoders.runtime import load_embedder, load_reranker
from realm_cli.progress import Reporter

TEXTS = ["Tides rise twice a day.", "The harbour office opens at nine. " * 20, "Größe: 東京"]


@pytest.mark.slow
def test_the_exported_encoders_agree_with_sentence_transformers():
    from sentence_transformers import CrossEncoder, SentenceTransformer

    vectors = load_embedder(DEFAULT_EMBEDDER, Reporter()).embed_passages(TEXTS)
    assert (vectors * SentenceTransformer(DEFAULT_EMBEDDER).encode(TEXTS)).sum(axis=1).min() > 0.98
    pairs = [("When does the office open?", text) for text in TEXTS]
    scores = load_reranker(DEFAULT_RERANKER, Reporter()).score(pairs)
    assert np.allclose(scores, CrossEncoder(DEFAULT_RERANKER).predict(pairs), atol=0.6)


def test_a_vector_does_not_depend_on_its_batch():
    embedder = load_embedder(DEFAULT_EMBEDDER, Reporter())
    assert np.array_equal(embedder.embed_passages(TEXTS)[0], embedder.embed_passages(TEXTS[:1])[0])
    assert (embedder.max_tokens, embedder.count_tokens("tide " * 999)) == (254, 999)
