"""LlamaIndex on the same models: `index FOLDER STORE`, `ask STORE QUERY GGUF`.

Its environment needs llama-index-core, llama-index-embeddings-huggingface and llama-index-llms-llama-cpp.
"""

import sys

import psutil
from llama_index.core import (
    Settings,
    SimpleDirectoryReader,
    StorageContext,
    VectorStoreIndex,
    load_index_from_storage,
)
from llama_index.embeddings.huggingface import HuggingFaceEmbedding


def index(folder: str, store: str) -> None:
    documents = SimpleDirectoryReader(folder, file_metadata=lambda _: {}).load_data()
    Settings.chunk_size, Settings.chunk_overlap = 256, 20
    VectorStoreIndex.from_documents(documents).storage_context.persist(store)


def ask(store: str, query: str, gguf: str) -> None:
    from llama_index.llms.llama_cpp import LlamaCPP

    model = LlamaCPP(
        model_path=gguf,
        temperature=0,
        max_new_tokens=48,
        model_kwargs={"n_threads": psutil.cpu_count(logical=False)},
        completion_to_prompt=lambda text: (
            f"<|im_start|>system\nAnswer in a few words.<|im_end|>\n<|im_start|>user\n{text}<|im_end|>\n"
            "<|im_start|>assistant\n"
        ),
        verbose=False,
    )
    stored = load_index_from_storage(StorageContext.from_defaults(persist_dir=store))
    print(stored.as_query_engine(llm=model, similarity_top_k=5).query(query))


if __name__ == "__main__":
    from huggingface_hub.constants import HF_HUB_CACHE

    Settings.embed_model = HuggingFaceEmbedding(
        "sentence-transformers/all-MiniLM-L6-v2", cache_folder=HF_HUB_CACHE, local_files_only=True
    )
    {"index": index, "ask": ask}[sys.argv[1]](*sys.argv[2:])
