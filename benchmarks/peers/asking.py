"""How both peers run the model: with its own chat template, on as many threads as realm, and no thinking."""

import os
from collections.abc import Callable

import psutil
from llama_cpp import Llama

CONTEXT, ANSWER_TOKENS = 4096, 128
INSTRUCTIONS = (
    "Answer from the context in one or two sentences, with any conditions. "
    'If it does not hold the answer, reply "Not found".'
)
NO_THINKING = "/no_think"  # the switch of SmolLM3 and Qwen3


def replier(gguf: str) -> Callable[[str], str]:
    threads = psutil.cpu_count(logical=False)
    if hasattr(os, "sched_getaffinity"):
        threads = min(threads, len(os.sched_getaffinity(0)))
    model = Llama(gguf, n_ctx=CONTEXT, n_threads=threads, n_threads_batch=threads, verbose=False)
    thinks = "<think>" in model.metadata["tokenizer.chat_template"]
    system = {"role": "system", "content": f"{INSTRUCTIONS} {NO_THINKING}" if thinks else INSTRUCTIONS}

    def reply(request: str) -> str:
        messages = [system, {"role": "user", "content": request}]
        completion = model.create_chat_completion(messages, max_tokens=ANSWER_TOKENS, temperature=0)
        return completion["choices"][0]["message"]["content"].rpartition("</think>")[2].strip()

    return reply
