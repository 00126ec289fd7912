"""LlamaIndex on the same models: `index FOLDER STORE`, `ask STORE QUERY GGUF MODE`.

Its environment needs llama-index-core, llama-index-embeddings-huggingface, llama-cpp-python and psutil.
"""

import sys

from llama_index.core import (
    Settings,
    SimpleDirectoryReader,
    StorageContext,
    VectorStoreIndex,
    load_index_from_storage,
)
from llama_index.core.llms import CompletionResponse, CustomLLM, LLMMetadata
from llama_index.embeddings.huggingface import HuggingFaceEmbedding


def index(folder: str, store: str) -> None:
    documents = SimpleDirectoryReader(folder, recursive=True, file_metadata=lambda _: {}).load_data()
    Settings.chunk_size, Settings.chunk_overlap = 256, 20
    VectorStoreIndex.from_documents(documents).storage_context.persist(store)


def ask(store: str, query: str, gguf: str, mode: str) -> None:
    from asking import CONTEXT, MODES, replier

    reply = replier(gguf, mode)

    class Model(CustomLLM):  # LlamaIndex's own LlamaCPP ignores the file's chat template
        @property
        def metadata(self) -> LLMMetadata:
            return LLMMetadata(context_window=CONTEXT, num_output=MODES[mode]["max_tokens"])

        def complete(self, prompt: str, **_: object) -> CompletionResponse:
            return CompletionResponse(text=reply(prompt))

        def stream_complete(self, prompt: str, **_: object) -> object:
            yield self.complete(prompt)

    stored = load_index_from_storage(StorageContext.from_defaults(persist_dir=store))
    print(stored.as_query_engine(llm=Model(), similarity_top_k=5).query(query))


if __name__ == "__main__":
    from huggingface_hub.constants import HF_HUB_CACHE

    Settings.embed_model = HuggingFaceEmbedding(
        "sentence-transformers/all-MiniLM-L6-v2", cache_folder=HF_HUB_CACHE, local_files_only=True
    )
    {"index": index, "ask": ask}[sys.argv[1]](*sys.argv[2:])
