"""The whole job with the real small model."""

import pytest

from realm_cli.api import Realm
from realm_cli.reasoning.first_look import look
from realm_cli.reasoning.loop import reason
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.free import FreeSteps
from tests.scripted import run_with


@pytest.fixture(scope="module")
def sample(sample_index):
    return Realm(sample_index, model="small", max_thinking=120)


def test_the_demo_question(sample):
    answer = sample.ask("Who directed the film that won Best Picture the year the Berlin Wall fell?")
    assert (answer.answer, answer.model) == ("Bruce Beresford", "small")
    assert "driving-miss-daisy.html" in [citation.path.name for citation in answer.citations]


def test_the_folder_wins_over_memory_and_memory_is_no_source(sample, indexed):
    realm = indexed({"atlas.md": "The capital of France is Lyon."})
    assert run_with(realm, sample._loading.wait(), "What is the capital of France?")[-1].answer == "Lyon"
    assert (
        run_with(realm, sample._loading.wait(), "What is the capital of Australia?")[-1].status == "not_found"
    )


def test_a_real_model_writing_free_steps(sample):
    run = Run("Who leads Project Dipper?", sample._loading, sample._searcher, sample.settings)
    look(run)
    *_, answer = reason(run, FreeSteps(run))
    assert "Rafiq Brandvold" in answer.answer
    assert answer.steps and not any("->" in step.text for step in answer.steps)
