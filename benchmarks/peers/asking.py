"""How both peers run the model: with its own chat template, and on as many threads as realm."""

import os
from collections.abc import Callable

import psutil
from llama_cpp import Llama

CONTEXT = 4096
# With the thought that realm would allow, and the sampling that the models' makers advise for it.
MODES = {
    "think": {"max_tokens": 1024 + 128, "temperature": 0.6, "top_p": 0.95, "seed": 0},
    "no_think": {"max_tokens": 128, "temperature": 0},
}
INSTRUCTIONS = (
    "Answer from the context in one or two sentences, with any conditions. "
    'If it does not hold the answer, reply "Not found".'
)


def replier(gguf: str, mode: str) -> Callable[[str], str]:
    """A mode's name is also the switch that SmolLM3 and Qwen3 take."""
    threads = psutil.cpu_count(logical=False)
    if hasattr(os, "sched_getaffinity"):
        threads = min(threads, len(os.sched_getaffinity(0)))
    model = Llama(gguf, n_ctx=CONTEXT, n_threads=threads, n_threads_batch=threads, verbose=False)
    thinks = "<think>" in model.metadata["tokenizer.chat_template"]
    # Given a system message with more than its switch, SmolLM3 leaves its thought empty.
    switch = [{"role": "system", "content": f"/{mode}"}] if thinks else []

    def reply(request: str) -> str:
        messages = [*switch, {"role": "user", "content": f"{INSTRUCTIONS}\n\n{request}"}]
        completion = model.create_chat_completion(messages, **MODES[mode])
        return completion["choices"][0]["message"]["content"]

    return reply
