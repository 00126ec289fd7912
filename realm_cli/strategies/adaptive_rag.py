"""Adaptive-RAG (Jeong et al., 2024): a classifier picks the simplest strategy that will do."""

from collections.abc import Iterator

from realm_cli.learned.fitted import Linear
from realm_cli.learned.strategy_parts import load_learned, untuned
from realm_cli.models.encoders.runtime import Embedder
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.strategies import ircot, none, single

ROUTES = {"none": none.answer, "single": single.answer, "ircot": ircot.answer}  # the simplest first


def answer(run: Run) -> Iterator[Event]:
    router = load_learned(run.searcher.index.directory, "router", run.loading.name, "adaptive-rag")
    if router["embedder"] != run.searcher.embedder.name:
        raise untuned("adaptive-rag")
    features = question_features(run.searcher.embedder, run.text)
    chances = {name: Linear.from_json(head).chance(features) for name, head in router["heads"].items()}
    route = max(chances, key=chances.__getitem__)
    signals = {name: round(chance, 3) for name, chance in chances.items()}
    yield run.meter.record(
        f"The question goes to {route}.", signals=signals, decision="the classifier chose it"
    )
    yield from ROUTES[route](run)


def question_features(embedder: Embedder, question: str) -> dict[str, float]:
    vector = embedder.embed_query(question)
    return {f"e{at}": value for at, value in enumerate((vector * len(vector) ** 0.5).tolist())}
