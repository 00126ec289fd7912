"""A GGUF of Qwen3.5's hybrid architecture, with a few random weights and one token for each byte."""

import gguf
import numpy as np
from tokenizers.pre_tokenizers import ByteLevel

from tests.scripted import CHATML

WIDTH, HEADS, HEAD = 64, 2, 32
CONVOLVED = 3 * WIDTH  # queries, keys and values
SHARED = {
    "attn_norm.weight": (WIDTH,),
    "post_attention_norm.weight": (WIDTH,),
    **{f"ffn_{name}.weight": (WIDTH, WIDTH) for name in ("gate", "up", "down")},
}
ATTENTION = {
    "attn_q.weight": (2 * WIDTH, WIDTH),
    **{f"attn_{name}.weight": (WIDTH, WIDTH) for name in ("k", "v", "output")},
    **{f"attn_{name}_norm.weight": (HEAD,) for name in "qk"},
}
RECURRENT = {
    "attn_qkv.weight": (CONVOLVED, WIDTH),
    "attn_gate.weight": (WIDTH, WIDTH),
    "ssm_conv1d.weight": (CONVOLVED, 4),
    "ssm_dt.bias": (HEADS,),
    "ssm_beta.weight": (HEADS, WIDTH),
    "ssm_alpha.weight": (HEADS, WIDTH),
    "ssm_norm.weight": (HEAD,),
    "ssm_out.weight": (WIDTH, WIDTH),
}


def write_random_hybrid(path):
    writer, rng = gguf.GGUFWriter(path, "qwen35"), np.random.default_rng(0)
    numbers = {
        "context_length": 4096,
        "embedding_length": WIDTH,
        "feed_forward_length": WIDTH,
        "block_count": 4,  # three recurrent layers and one of attention
        "attention.head_count": HEADS,
        "rope.dimension_count": HEAD,
        "ssm.conv_kernel": 4,
        "ssm.inner_size": WIDTH,
        "ssm.state_size": HEAD,
        "ssm.time_step_rank": HEADS,
        "ssm.group_count": HEADS,
    }
    for name, number in numbers.items():
        writer.add_uint32(f"qwen35.{name}", number)
    writer.add_layer_norm_rms_eps(1e-6)
    writer.add_rope_dimension_sections([6, 5, 5, 0])
    tokens = [*sorted(ByteLevel.alphabet()), "ab", "<|im_start|>", "<|im_end|>"]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("qwen2")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType.NORMAL] * 257 + [gguf.TokenType.CONTROL] * 2)
    writer.add_token_merges(["a b"])
    writer.add_bos_token_id(257)
    writer.add_eos_token_id(258)
    writer.add_chat_template(CHATML)

    shapes = {f"{name}.weight": (len(tokens), WIDTH) for name in ("token_embd", "output")}
    shapes["output_norm.weight"] = (WIDTH,)
    for layer in range(4):
        shapes |= {
            f"blk.{layer}.{n}": s for n, s in (SHARED | (RECURRENT if layer < 3 else ATTENTION)).items()
        }
    for name, shape in shapes.items():
        values = np.ones(shape) if "norm" in name else rng.normal(0, 0.2, shape)
        if name == "output.weight":
            values[256:] = 0  # so that it never ends its turn
        writer.add_tensor(name, values.astype(np.float32))
    for layer in range(3):
        writer.add_tensor(f"blk.{layer}.ssm_a", np.full(HEADS, -0.02, np.float32))  # a long memory
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
