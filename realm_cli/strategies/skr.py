"""SKR (Wang et al., 2023): search only for questions whose nearest neighbours the model did not know."""

from collections.abc import Iterator

import numpy as np

from realm_cli.learned.strategy_parts import load_learned
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.strategies import none, single

_NEIGHBOURS = 5


def answer(run: Run) -> Iterator[Event]:
    stored: dict[str, bool] = load_learned(
        run.searcher.index.directory, "known questions", run.loading.name, "skr"
    )
    embedder, known = run.searcher.embedder, np.array(list(stored.values()))
    likeness = np.array([embedder.embed_query(text) for text in stored]) @ embedder.embed_query(run.text)
    nearest = known[np.argsort(-likeness)[: min(_NEIGHBOURS, len(known) // 2)]]
    # As in the paper, the neighbours' share is weighed against that of all the stored questions.
    is_known = bool(nearest.any() and nearest.mean() >= known.mean())
    yield run.meter.record(
        f"The model knew {nearest.sum()} of the {len(nearest)} most similar questions.",
        paused=not is_known,
        query=None if is_known else run.text,
        decision="it is taken to be known" if is_known else "it is taken to be unknown",
    )
    yield from (none if is_known else single).answer(run)
