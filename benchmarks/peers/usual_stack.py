"""The usual retrieval stack, written plainly.

It takes `index FOLDER STORE`, `search STORE QUERY` or `ask STORE QUERY GGUF MODE`.
"""

import pickle
import re
import sys
from pathlib import Path

import hnswlib
import numpy as np
from rank_bm25 import BM25Okapi
from sentence_transformers import CrossEncoder, SentenceTransformer

EMBEDDER, RERANKER = "sentence-transformers/all-MiniLM-L6-v2", "cross-encoder/ms-marco-MiniLM-L6-v2"
CHUNK = re.compile(r"\S.{0,999}(?= |$)|\S{1000}")  # 1,000 characters: about what the embedder reads


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text.lower())


def read(file: Path) -> str:
    if file.suffix == ".html":
        from lxml import html

        return " ".join(html.fromstring(file.read_bytes()).itertext())
    if file.suffix.lower() == ".pdf":
        from pypdfium2 import PdfDocument

        return " ".join(page.get_textpage().get_text_bounded() for page in PdfDocument(file))
    return file.read_text(encoding="utf-8", errors="replace")


def index(folder: str, store: str) -> None:
    chunks = []
    for file in sorted(filter(Path.is_file, Path(folder).rglob("*"))):
        chunks += CHUNK.findall(" ".join(read(file).split()))
    vectors = SentenceTransformer(EMBEDDER, local_files_only=True).encode(chunks, normalize_embeddings=True)
    graph = hnswlib.Index("ip", vectors.shape[1])
    graph.init_index(len(chunks))
    graph.add_items(vectors)
    Path(store).mkdir(parents=True, exist_ok=True)
    graph.save_index(f"{store}/graph")
    Path(store, "text").write_bytes(pickle.dumps((chunks, BM25Okapi([words(chunk) for chunk in chunks]))))


def passages(store: str, query: str) -> list[str]:
    chunks, bm25 = pickle.loads(Path(store, "text").read_bytes())
    vector = SentenceTransformer(EMBEDDER, local_files_only=True).encode(query, normalize_embeddings=True)
    graph = hnswlib.Index("ip", len(vector))
    graph.load_index(f"{store}/graph")
    graph.set_ef(100)
    found = {
        *graph.knn_query(vector, 12)[0][0].tolist(),
        *np.argsort(-bm25.get_scores(words(query)))[:12].tolist(),
    }
    ranked = CrossEncoder(RERANKER, local_files_only=True).rank(
        query, [chunks[at] for at in found], top_k=5, return_documents=True
    )
    return [each["text"] for each in ranked]


def search(store: str, query: str) -> None:
    print("\n".join(passages(store, query)))


def ask(store: str, query: str, gguf: str, mode: str) -> None:
    from asking import replier

    context = "\n\n".join(passages(store, query))
    print(replier(gguf, mode)(f"{context}\n\nQuestion: {query}"))


if __name__ == "__main__":
    {"index": index, "search": search, "ask": ask}[sys.argv[1]](*sys.argv[2:])
