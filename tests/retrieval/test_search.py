import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from realm_cli.retrieval.compression import SentenceBM25
from realm_cli.store.fulltext import any_of

NEAR_MISSES = {
    "v10.md": "Shipped in 2026.4.10 with a new icon.",
    "v1.md": "Release 2026.4.1 is the version released in April 2026, build 10, for 2026 4 10 users.",
    "v100.md": "Release version 2026.4.100 fixes the release.",
    "sku.md": "Bolts are SKU-8847.",
    "sku2.md": "SKU 8847 is not a SKU. See SKU-8848 and SKU-88470.",
    "cpp.md": "Ann writes C++ at night.",
    "c.md": "C is a language. The C language and C# are written in C.",
    "wal.md": "Raise max_wal_size for bulk loads.",
    "wal2.md": "The max WAL size is the max size of the WAL, see min_wal_size.",
    "phrase.md": "He called it the red door of spring.",
    "phrase2.md": "A door, red. Red doors. The door is red.",
    "cafe.md": "Le CAFÉ de Zoë à Łódź, Hauptstraße.",
    "zh.md": "我们的总部位于北京市中心。",
    "zh2.md": "京都以北有很多山。",
    "ja.md": "会議は東京の本社で行われます。",
}


@pytest.fixture(scope="module")
def realm(indexed):
    return indexed(NEAR_MISSES)


def found(realm, query, **options):
    return [result.relative for result in realm.search(query, **options)]


@pytest.mark.parametrize(
    ("query", "file"),
    [
        ("2026.4.10", "v10.md"),
        ("what is in release version 2026.4.10?", "v10.md"),
        ("sku-8847", "sku.md"),
        ("C++", "cpp.md"),
        ("c++ language", "cpp.md"),
        ("MAX_WAL_SIZE", "wal.md"),
        ('"red door"', "phrase.md"),
        ("“Red Door”", "phrase.md"),
        ("cafe zoe", "cafe.md"),
        ("LODZ", "cafe.md"),
        ("hauptstrasse", "cafe.md"),
        ("北京", "zh.md"),
        ("東京", "ja.md"),
        ("会議はどこで行われますか", "ja.md"),
    ],
)
def test_the_exact_hit_comes_first(realm, query, file):
    assert found(realm, query)[0] == file


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"\"'*^:()-+{}_`\\\x00\ud800%,.", " ", "AND", "NOT", "NEAR(", "door", "京"]),
        min_size=1,
    )
)
def test_no_query_is_a_syntax_error(realm, pieces):
    results = realm.search("?" + "".join(pieces))
    assert [result.score for result in results] == sorted((result.score for result in results), reverse=True)


def test_filters_apply_before_ranking(indexed):
    files = {f"a/{n}.md": f"The boiler pressure limit, boiler pressure note {n}." for n in range(500)}
    realm = indexed(files | {"b/x [1].txt": "Minutes. Someone mentioned a boiler in passing."})
    for paths in (["b/"], ["b"], ["./b/*"], ["B/**"], ["**/*.txt"], ["x [1].txt"], ["b\\*.txt"]):
        assert found(realm, "boiler pressure limit", paths=paths) == ["b/x [1].txt"]
    assert found(realm, "boiler pressure limit", types=[".TXT"]) == ["b/x [1].txt"]
    assert found(realm, "boiler", paths=["b"], types=["md"]) == []


def test_a_filter_that_leaves_no_file_is_named(realm, monkeypatch):
    notices = []
    monkeypatch.setattr(realm._reporter, "notice", notices.append)
    assert found(realm, "door", paths=["phrase.md"]) and not notices
    assert not found(realm, "door", paths=["phrase.pdf"]) and "No indexed file" in notices[0]


def test_copies_take_one_place(indexed):
    copies = {f"copy{n}.md": "The boiler pressure limit is two bar." for n in range(80)}
    results = found(indexed(copies | {"other.md": "The boiler is in the cellar."}), "boiler pressure limit")
    assert len(results) == 2 and results[0].startswith("copy") and results[1] == "other.md"


def test_folders_of_one_and_two_passages(indexed):
    assert found(indexed({"a.md": "Cats purr."}), "do cats purr") == ["a.md"]
    two = indexed({"a.md": "Cats purr.", "b.md": "Dogs bark."})
    assert (found(two, "dogs"), found(two, "purr")) == (["b.md", "a.md"], ["a.md", "b.md"])


def test_full_text_ranks_as_the_reference_bm25_does(indexed):
    texts = ["kelp " * (n % 4) + "reef " * (n % 3 == 0) + "sand " * n for n in range(1, 9)] + ["mud"] * 20
    searcher = indexed({f"{n}.txt": text for n, text in enumerate(texts)})._searcher
    ranked = searcher.lookup("").fulltext.ranked(any_of(["kelp", "reef"]), 99)
    order = [int(stored.path.stem) for stored in searcher.index.passages([key for key, _ in ranked])]
    scores = SentenceBM25([[str(n), *text.split()] for n, text in enumerate(texts)]).get_scores(
        ["kelp", "reef"]
    )
    assert order == sorted((n for n, score in enumerate(scores) if score), key=lambda n: -scores[n])


def test_reasoning_steers_an_ambiguous_query(indexed):
    realm = indexed(
        {"cat.md": "The jaguar hunts deer in the forest.", "car.md": "The Jaguar has a V8 engine."}
    )
    assert found(realm, "jaguar", reasoning="I need to know which motor this vehicle uses.")[0] == "car.md"
    assert found(realm, "jaguar", reasoning="I need to know what prey this wild animal eats.")[0] == "cat.md"


def test_the_multilingual_setting_finds_a_paraphrase(indexed):
    files = {
        "urlaub.md": "Jeder Angestellte der Firma bekommt dreißig freie Tage im Jahr.",
        "kantine.md": "Wie viel das Essen kostet, steht an der Tür.",
        "ja.md": "自動車は地下に停めてください。",
        "ja2.md": "会議はどこでも構いません。",
    }
    embedder = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    realm = indexed(files, embedder=embedder, reranker="none")
    assert found(realm, "Urlaubsanspruch der Mitarbeiter")[0] == "urlaub.md"
    assert found(realm, "パーキング")[0] == "ja.md"
    (inflected,) = realm.search("Kosten der Türen und Firmen", 1, paths=["urlaub.md"])
    assert "bm25" in inflected.scores and "der" not in realm._searcher.lookup("der Firmen").words


def test_without_a_reranker_e5_still_tells_the_relevant_from_the_rest(indexed):
    files = {"cat.md": "Cats purr when they are content.", "tax.md": "The tax return is due in April."}
    results = indexed(files, embedder="intfloat/e5-small-v2", reranker="none").search("why do cats purr")
    assert [(r.relative, r.scores["rerank"] > 0) for r in results] == [("cat.md", True), ("tax.md", False)]


def test_of_two_copies_the_one_that_exists_is_given(indexed):
    realm = indexed({"boat.md": "The boat is moored at the north quay."})
    docs = realm.passages("boat.md")[0].path.parent
    realm.index(docs.rename(docs.with_name("papers")))
    assert realm.search("where is the boat")[0].path == docs.with_name("papers") / "boat.md"
