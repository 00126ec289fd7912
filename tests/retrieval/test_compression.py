import pytest

from realm_cli.api import Realm
from realm_cli.retrieval.compression import SentenceBM25, compress

QUESTION = "At which site does the leader of Project Dipper work?"


def words(text):
    return len(text.split())


@pytest.mark.parametrize("budget", [40, 80, 160])
def test_both_hops_survive_within_the_budget(sample_index, budget):
    realm = Realm(sample_index)
    excerpts = compress(QUESTION, realm.search(QUESTION), realm._searcher.relevance, words, budget)
    text = " ".join(excerpt.text for excerpt in excerpts)
    assert words(text) <= budget and "Rafiq Brandvold leads" in text and "Ashcombe Ferry" in text
    assert all(list(excerpt.spans) == sorted(excerpt.spans) for excerpt in excerpts)


def test_a_match_scores_above_a_miss_however_few_the_sentences():
    assert SentenceBM25([["kelp"]]).get_scores(["kelp"])[0] > 0
    more, fewer = SentenceBM25([["kelp", "kelp"], ["kelp", "sand"]]).get_scores(["kelp"])
    assert more > fewer > 0
