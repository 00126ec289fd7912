import pytest

from realm_cli.reasoning.follow_up import reword
from tests.scripted import ScriptedModel

ASKED = "Who leads Project Lark?"
EARLIER = [(ASKED, "Nadia Okoro")]


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("and where does she sit?", "Where does Nadia Okoro sit?"),
        ("tell me more", "Explain in detail who leads Project Lark."),
        ("why?", "Why does Nadia Okoro lead Project Lark?"),
        ("and for part-timers?", "Who leads Project Lark for part-timers?"),
        ("how do pumps clog?", "How do pumps clog?"),
    ],
)
def test_the_model_rewords_a_follow_up_from_the_conversation(typed, written):
    model = ScriptedModel(rewording=f" {written}\nMore")
    assert reword(model, typed, EARLIER) == written
    assert all(text in model.prompts("rewording")[0] for text in (*EARLIER[0], typed))


@pytest.mark.parametrize(
    ("typed", "written", "expected"),
    [
        ("and where does she sit?", "Where does Ines Valdry sit?", f"and where does she sit? ({ASKED})"),
        ("tell me more", "", f"tell me more ({ASKED})"),
        ("Who built Ketter Hall?", "Who built it?", "Who built Ketter Hall?"),
    ],
)
def test_a_rewording_that_loses_or_invents_a_name_does_not_stand(typed, written, expected):
    assert reword(ScriptedModel(rewording=written), typed, EARLIER) == expected


def test_a_long_conversation_never_overflows_the_context():
    earlier = [("Is it a b? " * 170, "No. " * 900)] * 20
    assert (
        reword(ScriptedModel(context_size=2048), "Who built Ketter Hall?", earlier)
        == "Who built Ketter Hall?"
    )
