import pytest

from realm_cli.reasoning.follow_up import reword
from tests.scripted import ScriptedModel

EARLIER = [("Who leads Project Lark?", "Nadia Okoro")]


@pytest.mark.parametrize(
    ("typed", "written", "expected"),
    [
        ("and where does she sit?", " Where does Nadia Okoro sit?\n", "Where does Nadia Okoro sit?"),
        (
            "and where does she sit?",
            " Where does Ines Valdry sit?\n",
            "and where does she sit? (Nadia Okoro)",
        ),
        ("is she in Brindle?", " Where is Nadia Okoro?\n", "is she in Brindle? (Nadia Okoro)"),
        ("Who built Ketter Hall?", " Did Nadia Okoro build Ketter Hall?\n", "Who built Ketter Hall?"),
        ("how do pumps clog?", "", "how do pumps clog?"),
    ],
)
def test_a_rewording_stands_only_if_it_neither_loses_nor_invents_a_name(typed, written, expected):
    assert reword(ScriptedModel(written), typed, EARLIER) == expected
