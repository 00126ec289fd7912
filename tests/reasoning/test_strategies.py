"""Each strategy's defining decision, with a scripted model."""

import numpy as np
import pytest

from realm_cli.errors import RealmError
from realm_cli.learned.strategy_parts import LEARNED_FILE, save_learned
from realm_cli.models.language import Token
from realm_cli.models.loading import Loading
from realm_cli.reasoning.events import Retrieved, Step
from realm_cli.strategies.adaptive_rag import question_features
from tests.scripted import ScriptedModel, of_kind, run_with

QUESTION = "Who leads Project Lark?"


class Watched(ScriptedModel):
    """`replies` maps a prompt's ending to what is said there, in turn. `insight` describes a token."""

    gives = frozenset({"token probabilities", "attention", "hidden states"})

    def __init__(self, script="", replies=None, insight=lambda text, prompt: {}):
        super().__init__(script, "Nadia Okoro")
        self.turns, self.insight, self.watched = {k: list(v) for k, v in (replies or {}).items()}, insight, []

    def generate(self, max_tokens, sampling):
        if lead := next((lead for lead in self.turns if "".join(self._prompt).endswith(lead)), None):
            said = self.turns[lead].pop(0) if len(self.turns[lead]) > 1 else self.turns[lead][0]
            self._replies = {lead: said} | {key: value for key, value in self._replies.items() if key != lead}
        return super().generate(max_tokens, sampling)

    def watch(self, insights):
        self.watched.append(set(insights))

    def tokens(self, mark):
        return [
            Token(self._prompt[at], **self.insight(self._prompt[at], self._prompt[: at + 1]))
            for at in range(mark, self.mark())
        ]


@pytest.fixture
def teach(folder):
    yield lambda part, value: save_learned(folder._directory, part, "scripted", value)
    (folder._directory / LEARNED_FILE).unlink(missing_ok=True)


@pytest.fixture(autouse=True)
def scripted_name(folder, monkeypatch):
    monkeypatch.setattr(type(folder), "model_name", "scripted")
    monkeypatch.setattr("realm_cli.models.hub.listing.is_on_disk", lambda _: True)


def queries(events):
    return [event.query for event in of_kind(Retrieved, events)]


def test_iter_retgen_searches_again_with_its_draft(realm):
    model = Watched(replies={" ->": [" Brindle\n"], "Answer:": [" Brindle", " Nadia Okoro"]})
    events = run_with(realm(), model, QUESTION, strategy="iter-retgen")
    assert queries(events) == [QUESTION, f"{QUESTION} Brindle"] and events[-1].answer == "Nadia Okoro"


@pytest.mark.parametrize(("question", "retrievals"), [("What is the capital of Peru?", 0), (QUESTION, 1)])
def test_skr_retrieves_only_near_unknown_questions(realm, teach, question, retrievals):
    known = {f"What is the capital of {land}?": True for land in ("Chile", "Cuba", "Mali")}
    teach(
        "known questions", known | {f"Who leads Project {name}?": False for name in ("Wren", "Kite", "Tern")}
    )
    answer = run_with(realm(), Watched(), question, strategy="skr")[-1]
    assert (answer.status, answer.retrievals, len(answer.citations)) == ("answered", retrievals, retrievals)


@pytest.mark.parametrize(
    ("probability", "query"), [(0.9, None), (0.6, f"{QUESTION} Ann Brindle"), (0.2, f"{QUESTION} Ann")]
)
def test_flare_searches_for_an_unlikely_step_with_its_unlikeliest_words_masked(realm, probability, query):
    model = Watched(
        f"{QUESTION} -> Ann Brindle\n Nadia Okoro\n",
        None,
        lambda text, _: {"probability": probability if text == "le" else 1},
    )
    events = run_with(realm(), model, QUESTION, strategy="flare")
    assert queries(events)[1:] == [query] * bool(query)
    assert model.watched == [{"token probabilities"}, set()]


@pytest.mark.parametrize(
    ("unsure", "attended", "pauses"),
    [(" Ann", " Ann", True), (" Ann", " Lark", False), (" the", " the", False)],
)
def test_dragin_searches_at_an_uncertain_content_word_that_draws_attention(
    realm, monkeypatch, unsure, attended, pauses
):
    def insight(text, prompt):
        weights = {attended: 1.0, " Lark": 0.5, " leads": 0.3} | {attended: 1.0}
        return {
            "entropy": 2.0 * (text == unsure),
            "attention": np.array([weights.get(t, 0.001) for t in prompt]),
        }

    monkeypatch.setattr("realm_cli.strategies.dragin._QUERY_WORDS", 2)
    model = Watched(f"{QUESTION} -> the Ann Lee\n Nadia Okoro\n", None, insight)
    assert queries(run_with(realm(), model, QUESTION, strategy="dragin")) == ["leads lark"] * pauses


def test_self_rag_retrieves_on_demand_and_ranks_drafts_by_the_models_judgements(realm):
    replies = {
        "answer that, yes or no?\nAnswer:": [" yes"],
        "question, yes or no?\nAnswer:": [" yes"],
        "partly or no?\nAnswer:": [" partly", " fully", " no"],
        "1 to 5?\nAnswer:": [" 5", " 3"],
        "Answer:": [" a buoy", " Nadia Okoro", " Brindle"],
    }
    events = run_with(realm(), Watched(replies=replies), QUESTION, strategy="self-rag", always_answer=True)
    assert [step.decision[-4:] for step in events[-1].steps[1:4]] == ["2.00", "2.25", "1.25"]
    assert events[-1].answer == "Nadia Okoro"
    declining = Watched(replies={"answer that, yes or no?\nAnswer:": [" No."]})
    assert run_with(realm(), declining, QUESTION, strategy="self-rag")[-1].searches == 0


@pytest.mark.parametrize(("route", "passages"), [("none", []), ("single", [5]), ("ircot", [2, 2])])
def test_adaptive_rag_takes_its_classifiers_route(realm, teach, route, passages):
    embedder = realm()._searcher.embedder
    features = question_features(embedder, QUESTION)
    heads = {name: {"bias": 1, "weights": {}, "usual": {}} for name in ("none", "single", "ircot")}
    heads[route] = {"bias": 0, "weights": features, "usual": dict.fromkeys(features, 0)}
    teach("router", {"embedder": embedder.name, "heads": heads})
    events = run_with(
        realm(), Watched(replies={" ->": [" Nadia Okoro\n"]}), QUESTION, strategy="adaptive-rag"
    )
    assert [len(event.kept) for event in of_kind(Retrieved, events)] == passages


@pytest.mark.parametrize(("logit", "kept"), [(5.0, [True]), (0.0, [True, True]), (-9.0, [False, True])])
def test_crag_refines_adds_or_replaces_as_the_passages_are_graded(realm, monkeypatch, logit, kept):
    monkeypatch.setattr(realm()._searcher, "direct_logits", lambda _, results: dict.fromkeys(results, logit))
    events = run_with(realm(), Watched(replies={'keywords "': ['desk office"']}), QUESTION, strategy="crag")
    assert [bool(event.kept) for event in of_kind(Retrieved, events)] == kept
    assert queries(events)[1:] in ([], ["desk office"])


def test_speculative_rag_has_the_large_model_pick_among_the_small_ones_drafts(realm, monkeypatch):
    small = Watched(replies={" ->": [" someone\n"], "Answer:": [" Brindle", " Nadia Okoro", " a buoy"]})
    large = Watched(replies={"is Draft": [" 2"]})
    with pytest.raises(RealmError, match="--draft-model"):
        run_with(realm(), large, QUESTION, strategy="speculative-rag")
    monkeypatch.setitem(realm(draft_model="tiny").__dict__, "_drafter", Loading("tiny", lambda: small))
    events = run_with(realm(), large, QUESTION, strategy="speculative-rag")
    assert events[-1].answer == "Nadia Okoro" and events[-1].tokens == small.tokens_used + large.tokens_used
    assert len({step.decision for step in events[-1].steps}) == 3
    assert "Draft 3" in large.prompts[-1] and "weather" not in large.prompts[-1]


def probed(teach, replies):
    """A model whose hidden state shows whether it has said "Nadia", and a probe that reads that."""
    teach("probe", {"bias": 0, "weights": {"h0": 3}, "usual": {"h0": 0}})
    return Watched(
        "",
        {" ->": [" someone\n"]} | replies,
        lambda text, _: {"hidden": np.array([99.0 * (text == " Nadia"), 1])},
    )


@pytest.mark.parametrize("wrong", [0, 1, 2])
def test_probing_rag_searches_until_the_probe_is_content(realm, teach, wrong):
    model = probed(teach, {"Answer:": [" Ann"] * wrong + [" Nadia Okoro"]})
    events = run_with(realm(), model, QUESTION, strategy="probing-rag")
    assert queries(events) == [QUESTION, f"{QUESTION} someone Ann"][:wrong]
    assert [step.uncertainty > 0.5 for step in of_kind(Step, events)] == [True] * wrong + [False]


@pytest.mark.parametrize(
    ("reason", "searched"), [("1", ["reworded"]), ("2", ["first", "second"]), ("3", ["gap"]), ("4", [])]
)
def test_skill_rag_answers_each_kind_of_failure_with_its_skill(realm, teach, reason, searched):
    replies = {"Answer:": [" Ann", " Ann", " Nadia Okoro"], "Reason:": [f" {reason}"]}
    replies |= {'use, I will search for "': ['reworded"'], 'fact, I will search for "': ['gap"']}
    replies |= {'search for is "': ['first"'], 'second is "': ['second"']}
    assert queries(run_with(realm(), probed(teach, replies), QUESTION, strategy="skill-rag"))[1:] == searched


@pytest.mark.parametrize("name", ["skr", "adaptive-rag", "probing-rag", "skill-rag"])
def test_an_untuned_strategy_names_the_command(realm, name):
    with pytest.raises(RealmError, match=f"realm tune --strategy {name}"):
        run_with(realm(), Watched(), QUESTION, strategy=name)


def test_a_back_end_that_lacks_a_signal_is_refused_with_the_reason(realm):
    with pytest.raises(RealmError, match="dragin needs token probabilities and attention"):
        run_with(realm(), ScriptedModel(""), QUESTION, strategy="dragin")
