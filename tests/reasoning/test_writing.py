from hypothesis import given, settings
from hypothesis import strategies as st

from realm_cli.models.profile import GREEDY
from realm_cli.reasoning.writing import write
from tests.scripted import ScriptedModel

STOPS = ("</think>", " ->")


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from([*STOPS, "<", "</", "think", " -", ">", "word", " ", "\n"])).map("".join))
def test_the_stream_and_the_prompt_both_end_just_before_the_first_stop(script):
    model = ScriptedModel(script)
    streamed = "".join(event.text for event in write(model, 999, GREEDY, STOPS))
    list(model.generate(0, GREEDY))
    expected = script[: min((script.index(stop) for stop in STOPS if stop in script), default=None)]
    assert streamed == model.prompts[-1] == expected
