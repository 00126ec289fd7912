"""Self-RAG (Asai et al., 2024), with an ordinary model asked for the four judgements."""

from collections.abc import Iterator

from realm_cli.reasoning.answer import give_answer, write_answer
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.steps.claim import is_no_answer
from realm_cli.reasoning.writing import choose
from realm_cli.strategies import none
from realm_cli.strategies.direct import PASSAGES, fetch_whole, pose

_YES_OR_NO = {"yes": 1.0, "no": 0.0}
_RETRIEVE = "Would searching the documents help to answer that, yes or no?"
# Each judgement: its question, what each reply is worth, and its weight in the paper.
_JUDGEMENTS = {
    "is_relevant": ("Is the evidence relevant to the question, yes or no?", _YES_OR_NO, 1.0),
    "is_supported": (
        "Does the evidence support that answer: fully, partly or no?",
        _YES_OR_NO | {"fully": 1.0, "partly": 0.5},
        1.0,
    ),
    "is_useful": ("How useful is that answer, from 1 to 5?", {str(n): (n - 1) / 4 for n in range(1, 6)}, 0.5),
}
_UNCLEAR = 0.5


def answer(run: Run) -> Iterator[Event]:
    pose(run, [])
    retrieves = choose(run.model, f"{_RETRIEVE}\nAnswer:", _YES_OR_NO) != "no"
    query = run.question if retrieves else None
    yield run.record(
        f"Retrieve: {'yes' if retrieves else 'no'}",
        paused=retrieves,
        query=query,
        decision="the model judged so",
    )
    if not retrieves:
        yield from none.answer(run)
        return
    drafts = []
    for excerpt in (yield from fetch_whole(run, run.question, PASSAGES)):
        pose(run, [excerpt])
        if is_no_answer(guess := write_answer(run)):
            continue
        signals = {
            name: worth.get(choose(run.model, f"\n{question}\nAnswer:", worth), _UNCLEAR)
            for name, (question, worth, _) in _JUDGEMENTS.items()
        }
        score = sum(weight * signals[name] for name, (*_, weight) in _JUDGEMENTS.items())
        drafts.append((score, guess))
        yield run.record(
            f"From {excerpt.result.relative}: {guess}", signals=signals, decision=f"it scores {score:.2f}"
        )
    yield from give_answer(run, max(drafts, key=lambda draft: draft[0], default=(0, ""))[1])
