"""A classifier of the BERT family reads only its first token, so its last layer need compute no other."""

from functools import partial
from typing import Any

import torch

_PLAIN_ATTENTION = ("BertSelfAttention", "RobertaSelfAttention", "XLMRobertaSelfAttention")


def keep_first_token(model: torch.nn.Module) -> None:
    """For one unpadded text at a time. Other architectures are left as they are."""
    blocks: list[Any] = [module for module in model.modules() if _is_plain(getattr(module, "self", None))]
    if blocks and any(type(each).__name__.endswith("ForSequenceClassification") for each in model.modules()):
        last = blocks[-1]
        last.self.forward = partial(_attend_from_first, last.self)
        last.output.register_forward_pre_hook(lambda _, inputs: (inputs[0], inputs[1][:, :1]))


def _is_plain(attention: Any) -> bool:
    return type(attention).__name__ in _PLAIN_ATTENTION and not attention.is_decoder


def _attend_from_first(attention: Any, states: Any, *_: Any, **__: Any) -> tuple[Any, None]:
    shape = (1, -1, attention.num_attention_heads, attention.attention_head_size)
    parts = attention.query(states[:, :1]), attention.key(states), attention.value(states)
    by_head = [part.view(shape).transpose(1, 2) for part in parts]
    return torch.nn.functional.scaled_dot_product_attention(*by_head).reshape(1, 1, -1), None
