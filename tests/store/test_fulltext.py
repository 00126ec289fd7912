"""The short cuts that keep a large index quick, against the whole result."""

import sqlite3
from random import Random

import pytest

from realm_cli.store import fulltext
from realm_cli.store.fulltext import FullText, any_of, phrase

SHARES = {"rare": 0.03, "odd": 0.1, "usual": 0.5, "common": 0.8}


@pytest.fixture(params=range(4))
def words(request):
    lot, connection = Random(request.param), sqlite3.connect(":memory:")
    connection.execute("CREATE VIRTUAL TABLE passage_text USING fts5(name, heading, body)")
    for _ in range(300):
        held = [word for word, share in SHARES.items() if lot.random() < share]
        body = " ".join([*held, *["filler"] * lot.randrange(9)])
        connection.execute("INSERT INTO passage_text (body) VALUES (?)", (body,))
    return FullText(connection, 300).without(set(lot.sample(range(300), 40)))


def test_common_words_add_to_a_score_but_bring_in_no_passage(words, monkeypatch):
    whole, terms = dict(words.ranked(any_of(SHARES), 300)), list(map(phrase, SHARES))
    assert dict(words.ranked_by_any(terms, 300)) == whole
    monkeypatch.setattr(fulltext, "_ENOUGH_TO_RANK", 20)
    telling = {at: score for at, score in whole.items() if at in words.matching(any_of(["rare", "odd"]))}
    assert dict(words.ranked_by_any(terms, 300)) == pytest.approx(telling)
    assert [score for _, score in words.ranked_by_any(terms, 9)] == pytest.approx([*telling.values()][:9])


@pytest.mark.parametrize("word", SHARES)
def test_some_matches_are_all_of_them_or_more_than_were_wanted(words, word):
    for view in (words, words.within(range(250, 300))):
        every = view.matching(phrase(word))
        for most in (0, 5, len(every), 300):
            some = view.some_matching(phrase(word), most)
            assert some == every or (some < every and len(some) > most)
    assert len(words.some_matching(phrase("common"), 5)) < len(words.matching(phrase("common")))


def test_remembered_matches_are_forgotten_when_the_index_changes(project):
    project.write("a.txt", "apples")
    project.sync()
    with project.open() as index:
        assert len(index.fulltext().matching(phrase("apples"))) == 1
        project.write("b.txt", "more apples")
        project.sync()
        assert len(index.fulltext().matching(phrase("apples"))) == 2
