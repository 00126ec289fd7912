"""The encoders for a folder that is not in English."""

from realm_cli.config import DEFAULT_RERANKER

MULTILINGUAL_EMBEDDER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MULTILINGUAL_RERANKER = "cross-encoder/mmarco-mMiniLMv2-L12-H384-v1"


def reranker_for(embedder: str, setting: str) -> str:
    """The default reranker reads English only, so it gives way when the index is multilingual."""
    return (
        MULTILINGUAL_RERANKER if (embedder, setting) == (MULTILINGUAL_EMBEDDER, DEFAULT_RERANKER) else setting
    )
