"""Each test imports what it fits, since that brings torch, which collecting the tests should not."""

import json
import random

import numpy as np

from realm_cli.api import Realm
from realm_cli.learned.scorer import Scorer
from realm_cli.retrieval.direct import find_direct
from realm_cli.retrieval.hops.link_hop import follow_links
from realm_cli.retrieval.hops.treehop import TreeHop, nearest_results
from realm_cli.tuning.example import Example

QUESTION = "Where does the leader of Project Dipper work?"
SOURCES = ["quillmere/projects/dipper.md", "quillmere/people/rafiq-brandvold.md"]


def test_a_scorer_learns_the_telling_feature_and_survives_json():
    from realm_cli.tuning.ranking_loss import Group, fit_scorer

    rng = random.Random(0)
    groups = []
    for _ in range(60):
        rows = [{"telling": 100 + rng.random(), "noise": rng.random()} for _ in range(5)]
        best = max(row["telling"] for row in rows)
        groups.append(Group(rows, [row["telling"] == best for row in rows], 1.0))
    scorer = Scorer.from_json(json.loads(json.dumps(fit_scorer(groups, ["noise", "telling"]).to_json())))
    assert sum(group.labels[np.argmax(scorer.logits(group.rows))] for group in groups) >= 55


def test_the_link_hop_learns_its_example(sample_index):
    from realm_cli.tuning.link_hop import fit_link_hop

    searcher = Realm(sample_index)._searcher
    _, scorers = fit_link_hop([Example(searcher, QUESTION, ["Ashcombe Ferry"], SOURCES)])
    lookup = searcher.lookup(QUESTION)
    ranking = follow_links(lookup, find_direct(lookup, 5), 1, scorers, None)
    assert {result.relative for result in ranking[:2]} == set(SOURCES)
    assert not any(name.startswith("logit") for name in scorers.result.features)


def test_treehop_learns_to_point_at_the_second_passage(sample_index):
    from realm_cli.tuning.treehop import train_treehop

    searcher = Realm(sample_index)._searcher
    treehop = TreeHop(train_treehop([Example(searcher, QUESTION, [], SOURCES)]))
    lookup = searcher.lookup(QUESTION)
    (first,) = nearest_results(lookup, lookup.vector, 1)
    (second,) = nearest_results(lookup, treehop.advance(lookup, lookup.vector, first), 1)
    assert [first.relative, second.relative] == SOURCES
