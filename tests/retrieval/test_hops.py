import numpy as np
import pytest

from realm_cli.api import Realm
from realm_cli.errors import RealmError
from realm_cli.retrieval.hops.leads import find_leads
from realm_cli.retrieval.hops.treehop import TreeHop
from realm_cli.text.mentions import find_mentions

DISTRACTORS = {
    f"other{n}.md": f"# Kiln {n}\n\nThe builder of the {name} kiln was born in a town."
    for n, name in enumerate("north south east west old new brick lime tall round".split())  # noqa: SIM905
}
QUESTION = "in which town was the builder of the zorvan kiln born"


@pytest.mark.parametrize(
    ("kind", "source", "name", "target"),
    [
        ("name", "Edda Quill", "t.md", "Edda M. Quill (born 1901 in Thane) was a mason."),
        ("identifier", "mason_41", "t.md", "mason_41 was born in Thane."),
        ("title", "the stone warden", "t.md", "# Stone Warden\n\nShe was born in Thane."),
        (
            "link",
            "[her](people/t.md#early-life)",
            "people/t.md",
            "# E\n\nNo.\n\n## Early life\n\nBorn in Thane.",
        ),
        ("link", "[[EQ Notes]]", "deep/eq notes.md", "She was born in Thane."),
    ],
)
def test_a_hop_follows_what_the_first_passage_mentions(indexed, kind, source, name, target):
    realm = indexed(
        DISTRACTORS | {"s.md": f"# Zorvan kiln\n\nThe Zorvan kiln was built by {source}.", name: target}
    )
    assert name not in [result.relative for result in realm.search(QUESTION, hops=0)]
    (reached,) = [result for result in realm.search(QUESTION) if "Thane" in result.text]
    assert reached.hop.source.relative == "s.md"
    # Several leads may reach one passage, and the route names only the most promising.
    leads = find_leads(realm._searcher.lookup(QUESTION), reached.hop.source, None)
    assert kind in [lead.hop.kind for lead in leads if reached.stored.id in lead.targets]
    assert name not in [result.relative for result in realm.search(QUESTION, paths=["s.md", "other*"])]


def test_plain_words_are_a_lead_though_a_weak_one(indexed):
    source = "# Zorvan kiln\n\nThe Zorvan kiln was built by our resident stonemason."
    realm = indexed(DISTRACTORS | {"s.md": source, "t.md": "Edda, resident stonemason, was born in Thane."})
    (reached,) = [result for result in realm.search(QUESTION, k=12) if result.relative == "t.md"]
    assert (reached.hop.kind, reached.hop.text) == ("term", "resident stonemason")


def test_a_covered_question_makes_no_hop(sample_index):
    assert not any(
        "pair" in result.scores for result in Realm(sample_index).search("who leads project dipper")
    )


def test_a_second_hop_goes_on_from_the_first(sample_index):
    question = "In which town is the supplier of the part that caused the Skerrow Point outage based?"
    routes = {r.path.name: r.route() for r in Realm(sample_index).search(question, hops=2)}
    assert [hop.text for hop in routes["tarnwick-polymers.md"]] == ["gs-114", "Tarnwick Polymers"]


def test_treehop_prunes_and_without_hops_is_plain_vector_search(sample_index):
    realm = Realm(sample_index, hop_method="treehop")
    question = "Where does the leader of Project Dipper work?"
    searcher = realm._searcher
    nearest = searcher.index.nearest(searcher.embedder.embed_query(question), 5)
    assert [result.stored.id for result in realm.search(question, hops=0)] == nearest
    results = realm.search(question, k=20, hops=2)
    assert len({result.stored.id for result in results}) == 20
    assert 0 < np.bincount([len(result.route()) for result in results])[1:].max() <= 3


def test_treehop_is_refused_for_another_embedder():
    with pytest.raises(RealmError, match="was trained on"):
        TreeHop.shipped("intfloat/e5-small-v2")


def test_mentions():
    text = (
        "Later, The Bank of the West hired J. R. Smith's firm in 1989 for SKU-8847. Maybe I set max_wal_size."
    )
    assert [mention.text for mention in find_mentions(text) if not mention.doubtful] == [
        "Bank of the West",
        "J. R. Smith",
        "1989",
        "SKU-8847",
        "max_wal_size",
    ]
