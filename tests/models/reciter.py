"""A real GGUF model whose weights are set so that it says the same on any machine and in any server.

Its layers are zero, so the last token alone decides the next. After a line break it counts to ten and ends
its turn or, if it is sampled, says "N" nearly as often. After "a" it writes "bca" for ever. After anything
else it ends its turn.
"""

from itertools import pairwise

import gguf
import numpy as np
from tokenizers.pre_tokenizers import ByteLevel

from realm_cli.models.profile import ModelFile

WORDS = ("One", " two", " three", " four", " five", " six", " seven", " eight", " nine", " ten")
REPLY = "".join(WORDS)
CONTEXT = 16_384  # it reads a byte a token
CHATML = (
    "{% for message in messages %}"
    "{{'<|im_start|>' + message['role'] + '\n' + message['content'] + '<|im_end|>' + '\n'}}"
    "{% endfor %}{% if add_generation_prompt %}{{ '<|im_start|>assistant\n' }}{% endif %}"
)

_CONTROLS = ["<|im_start|>", "<|im_end|>"]
_WIDTH = 64
_LINE_BREAK, _SPACE = "Ċ", "Ġ"  # as a byte-level vocabulary spells them


def write_reciter(path, opening=None, template=CHATML):
    """`opening` is one more token, with which its reply begins."""
    reply = [word.replace(" ", _SPACE) for word in ([opening] if opening else []) + list(WORDS)]
    tokens = [*_CONTROLS, *sorted(ByteLevel.alphabet()), _SPACE * 2, *reply]
    writer = gguf.GGUFWriter(path, "llama")
    _add_shape(writer)
    _add_vocabulary(writer, tokens, template)
    _add_weights(writer, tokens, dict([*pairwise([_LINE_BREAK, *reply]), *pairwise("abca")]))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return ModelFile(path.stem, path)


def _add_shape(writer):
    writer.add_file_type(gguf.LlamaFileType.ALL_F32)
    writer.add_context_length(2 * CONTEXT)
    writer.add_embedding_length(_WIDTH)
    writer.add_feed_forward_length(_WIDTH)
    writer.add_block_count(1)
    writer.add_head_count(1)
    writer.add_head_count_kv(1)
    writer.add_layer_norm_rms_eps(1e-5)


def _add_vocabulary(writer, tokens, template):
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("gpt-2")
    writer.add_token_list(tokens)
    writer.add_token_types([gguf.TokenType["CONTROL" if each in _CONTROLS else "NORMAL"] for each in tokens])
    writer.add_token_merges([f"{_SPACE} {_SPACE}"])  # llama.cpp wants at least one
    writer.add_bos_token_id(0)
    writer.add_eos_token_id(1)
    writer.add_add_bos_token(False)
    writer.add_chat_template(template)


def _add_weights(writer, tokens, successors):
    """Each token that has a successor gets a dimension of its own. The others share the first."""
    embedding, output = np.zeros((2, len(tokens), _WIDTH), np.float32)
    dimensions = {token: number for number, token in enumerate(successors, start=1)}
    for row, token in enumerate(tokens):
        dimension = dimensions.get(token, 0)
        embedding[row, dimension] = 1
        output[tokens.index(successors.get(token, "<|im_end|>")), dimension] = 3
    output[tokens.index("N"), dimensions[_LINE_BREAK]] = 2.98
    writer.add_tensor("token_embd.weight", embedding)
    writer.add_tensor("output.weight", output)
    for name in ("output_norm", "blk.0.attn_norm", "blk.0.ffn_norm"):
        writer.add_tensor(f"{name}.weight", np.ones(_WIDTH, np.float32))
    for name in ("attn_q", "attn_k", "attn_v", "attn_output", "ffn_gate", "ffn_up", "ffn_down"):
        writer.add_tensor(f"blk.0.{name}.weight", np.zeros((_WIDTH, _WIDTH), np.float32))
