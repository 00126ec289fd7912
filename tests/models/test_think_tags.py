import pytest

from realm_cli.models.chat import ChatFormat
from realm_cli.models.llama.model import LlamaModel
from realm_cli.models.think_tags import ThinkTags
from tests.models.reciter import CHATML, write_reciter

THINK = ThinkTags("<think>", "</think>")


@pytest.mark.parametrize(("opening", "tags"), [(None, None), ("<think>", THINK)])
def test_where_the_template_only_mentions_a_tag_the_model_decides(tmp_path, opening, tags):
    template = CHATML.replace("message['content']", "message['content'].split('</think>')[-1]")
    assert LlamaModel(write_reciter(tmp_path / "m.gguf", opening, template), 512).chat.think_tags == tags


@pytest.mark.parametrize(
    ("name", "opening", "tags"),
    [
        ("Qwen-Qwen3-0.6B", None, THINK),
        ("HuggingFaceTB-SmolLM3-3B", None, THINK),
        ("Qwen-Qwen2.5-7B-Instruct", None, None),
        ("LFM2.5-Instruct", "17 times 23 is", None),
        ("Kimi-K2-Thinking", "<think>The user", THINK),
        ("mistralai-Ministral-3-14B-Reasoning-2512", "[THINK]Let me", ThinkTags("[THINK]", "[/THINK]")),
        ("ByteDance-Seed-OSS", "\n<seed:think>So", ThinkTags("<seed:think>", "</seed:think>")),
    ],
)
def test_published_templates(llama_models, name, opening, tags):
    """With no opening, the template says enough and the model must not be asked."""
    template = (llama_models / f"{name}.jinja").read_text(encoding="utf-8")
    chat = ChatFormat.from_template(template, opening_words=lambda _: opening or pytest.fail("it was asked"))
    assert chat.think_tags == tags
    assert not tags or chat.reply(think=True).text.endswith(f"{tags.opener}\n")
