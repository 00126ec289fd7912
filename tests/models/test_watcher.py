"""What is read from inside llama.cpp, against the same model in transformers."""

import signal

import numpy as np
import pytest

from realm_cli.models.hub.catalogue import TINY
from realm_cli.models.hub.resolve import resolve_model
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.profile import GREEDY
from realm_cli.progress import Reporter
from realm_cli.reasoning.writing import probe
from tests.models.reciter import REPLY, write_reciter


@pytest.mark.slow
def test_probabilities_attention_and_hidden_states_are_the_models_own():
    import torch  # not at the top, where every run would wait for it
    from transformers import AutoModelForCausalLM

    model = LlamaModel(resolve_model("tiny", Reporter()), 512)
    model.watch(model.gives)
    model.start(model.chat.prompt("You tell stories.", [], "Tell of a lighthouse."))
    probe(model, ["A thing to forget: "], 5, lambda _: False)
    mark = model.mark()
    text = "".join(model.generate(8, GREEDY))
    tokens = model.tokens(mark)
    assert "".join(token.text for token in tokens) == text and len(tokens) == 8

    reference = AutoModelForCausalLM.from_pretrained(
        TINY.repository, revision=TINY.revision, attn_implementation="eager"
    )
    with torch.no_grad():
        out = reference.float()(
            torch.tensor([model._prompt]), output_attentions=True, output_hidden_states=True
        )
    for at, token in enumerate(tokens, mark):
        chances = out.logits[0, at - 1].softmax(0)
        assert abs(token.probability - chances[model._prompt[at]]) < 0.1
        assert abs(token.entropy - torch.special.entr(chances).sum()) < 0.4
        assert np.abs(token.attention - out.attentions[-1][0, :, at, : at + 1].mean(0).numpy()).max() < 0.05
        assert np.corrcoef(token.hidden, out.hidden_states[20][0, at])[0, 1] > 0.99


def test_ctrl_c_inside_the_callback_stops_the_run_and_the_model_goes_on_unwatched(tmp_path):
    model = LlamaModel(write_reciter(tmp_path / "m.gguf"), 512)
    model.watch({"attention"})
    values = model._watcher._values
    model._watcher._values = lambda tensor: signal.raise_signal(signal.SIGINT) or values(tensor)
    model.start(model.chat.prompt("Be brief.", [], "Count."))
    with pytest.raises(KeyboardInterrupt):
        list(model.generate(9, GREEDY))
    model.watch(())
    assert "".join(model.generate(12, GREEDY)) == REPLY
