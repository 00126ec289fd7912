import json
from dataclasses import replace

import numpy as np
import pytest

from realm_cli.evaluation.questions import Question
from realm_cli.learned.query_adapter import QueryAdapter
from realm_cli.tuning.query_side import Turn, fit_adapter, make_triples, reciprocal_rank

TOWNS = ["Pellwick", "Corvane", "Eskerby", "Marlow", "Dunmore", "Ketter", "Ashby", "Norrow"]
FILES = {
    "kestrel.md": "# Project Kestrel\n\nOdo Brell leads Project Kestrel.",
    "odo.md": "# Odo Brell\n\nOdo Brell works in Quarrendon.",
    "quarrendon.md": "# Weather\n\nIt often snows in Quarrendon.",
    "lunch.md": "# Lunch\n\nSoup is served at noon.",
    **{f"{town}-fees.md": f"{town} invoices are due in {40 + n} days." for n, town in enumerate(TOWNS)},
    **{f"{town}-birds.md": f"Pelicans nest on the {town} cliffs." for town in TOWNS},
}
TWO_HOP = Question(
    "q", "Where does the leader of Project Kestrel work?", ("Quarrendon",), ("kestrel.md", "odo.md")
)


@pytest.fixture(scope="module")
def searcher(indexed):
    return indexed(FILES)._searcher


def slang_turns(towns):
    """In this office a bill is a "pelican", which the embedder cannot know."""
    return [
        Turn(text, "", Question(text, text, (f"{40 + TOWNS.index(town)} days",), (f"{town}-fees.md",)))
        for town in towns
        for text in (f"{town} pelican?", f"How long for a {town} pelican?", f"When are {town} pelicans up?")
    ]


def test_each_hop_gets_the_passage_that_it_was_after(searcher):
    turns = [Turn("Who leads Project Kestrel?", "", TWO_HOP), Turn("Where does Odo Brell work?", "", TWO_HOP)]
    triples = make_triples(searcher, turns + turns)
    assert [triple.positive.relative for triple in triples] == ["kestrel.md", "odo.md"]
    negatives = {stored.relative for triple in triples for stored in triple.negatives}
    assert negatives and not negatives & {"kestrel.md", "odo.md", "quarrendon.md"}


def test_without_sources_the_answer_picks_the_positive(searcher):
    (triple,) = make_triples(searcher, [Turn("Where does Odo Brell work?", "", replace(TWO_HOP, sources=()))])
    assert triple.positive.relative == "odo.md"


@pytest.mark.parametrize(
    "turn",
    [
        Turn("When is soup served?", "", TWO_HOP),
        Turn(TWO_HOP.text, "", replace(TWO_HOP, answers=())),
        Turn(TWO_HOP.text, "", replace(TWO_HOP, answers=None)),
        Turn(TWO_HOP.text, "", replace(TWO_HOP, answers=("Atlantis",), sources=())),
        Turn(TWO_HOP.text, "", replace(TWO_HOP, sources=("deleted.md",))),
    ],
)
def test_a_turn_without_a_sure_positive_is_dropped(searcher, turn):
    assert make_triples(searcher, [turn]) == []


def test_the_reasoning_is_embedded_with_the_query(searcher):
    turn = Turn("Where does he work?", "The leader is Odo Brell.", TWO_HOP)
    (triple,) = make_triples(searcher, [turn])
    assert np.allclose(triple.vector, searcher.embedder.embed_query(f"{turn.query}\n{turn.reasoning}"))


def test_what_is_learned_carries_over_to_other_questions_and_into_search(searcher, monkeypatch):
    seen, held_back = (make_triples(searcher, slang_turns(towns)) for towns in (TOWNS[:6], TOWNS[6:]))
    adapter = QueryAdapter.from_json(json.loads(json.dumps(fit_adapter(seen).to_json())))
    before = reciprocal_rank(searcher, held_back, None)
    assert reciprocal_rank(searcher, held_back, adapter) > before + 0.2

    def vector_rank():
        results = searcher.search("How long for a Norrow pelican?", 20, hops=0)
        return next(r.scores["vector_rank"] for r in results if r.relative == "Norrow-fees.md")

    plain = vector_rank()
    monkeypatch.setattr(searcher, "query_adapter", adapter)
    assert vector_rank() < plain
    # A second round of tuning starts from the embedder's own vectors.
    assert reciprocal_rank(searcher, make_triples(searcher, slang_turns(TOWNS[6:])), None) == before


def test_fitting_is_repeatable_and_one_triple_changes_little(searcher):
    triples = make_triples(searcher, slang_turns(TOWNS[:1]))[:1]
    adapter = fit_adapter(triples)
    assert adapter.to_json() == fit_adapter(triples).to_json()
    other = searcher.embedder.embed_query("When is soup served?")
    assert adapter(other) @ other > 0.99
    assert np.linalg.norm(adapter(triples[0].vector)) == pytest.approx(1)


@pytest.mark.parametrize(
    "data",
    [
        None,
        {"down": [[1.0]]},
        {"down": [["x"]], "up": [[1.0]]},
        {"down": [[1.0], [2.0]], "up": [[1.0]]},
        {"down": [[None]], "up": [[1.0]]},
    ],
)
def test_a_damaged_adapter_is_refused(data):
    with pytest.raises(ValueError, match="query adapter"):
        QueryAdapter.from_json(data)
