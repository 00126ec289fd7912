"""Speculative RAG (Wang et al., 2024): a small model drafts from subsets, and the large one picks."""

from collections.abc import Iterator

import numpy as np

from realm_cli.reasoning import prompts
from realm_cli.reasoning.answer import Reply
from realm_cli.reasoning.conclusion import give_answer
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.writing import choose, unseen
from realm_cli.retrieval.compression import Excerpt
from realm_cli.strategies.direct import fetch_whole
from realm_cli.strategies.drafts import Draft, clear_draft, write_draft
from realm_cli.text.wording import is_no_answer

_DRAFTS = 3
_CLUSTERING_ROUNDS = 5
_VERIFY = (
    "You are given a question and numbered drafts, each with its reasoning. Choose the draft whose reasoning "
    "best supports its answer to the question."
)


def answer(run: Run) -> Iterator[Event]:
    assert run.drafter
    drafter = run.meter.counted(run.drafter.wait())
    clear_draft(run)
    drafts: list[Draft] = []
    for subset in _subsets(run, (yield from fetch_whole(run, run.text, 2 * _DRAFTS))):
        draft = unseen(write_draft(run, subset, drafter))
        yield run.meter.record(
            draft.text, decision=f"drafted from {', '.join(e.result.relative for e in subset)}"
        )
        drafts += [] if is_no_answer(draft.reply.answer) else [draft]
    yield from give_answer(run, drafts[_pick(run, drafts)].reply if drafts else Reply(""))


def _subsets(run: Run, excerpts: list[Excerpt]) -> list[list[Excerpt]]:
    """The passages fall into two clusters, and each subset has one from either, so as to hold two views."""
    if len(excerpts) < 2:
        return [excerpts] * len(excerpts)
    vectors = run.searcher.index.vectors(excerpt.result.stored.vector_id for excerpt in excerpts)
    centres = vectors[[0, 1 + int(np.argmin(vectors[1:] @ vectors[0]))]]
    for _ in range(_CLUSTERING_ROUNDS):
        sides = np.linalg.norm(vectors[:, None] - centres, axis=2).argmin(axis=1)
        centres = np.array([vectors[sides == side].mean(axis=0) for side in np.unique(sides)])
    clusters = [[excerpts[at] for at in np.flatnonzero(sides == side)] for side in np.unique(sides)]
    count = min(_DRAFTS, max(map(len, clusters)))
    return [[cluster[at % len(cluster)] for cluster in clusters] for at in range(count)]


def _pick(run: Run, drafts: list[Draft]) -> int:
    """As in the paper, the large model reads the drafts and none of the passages."""
    if len({draft.reply.answer for draft in drafts}) == 1:
        return 0
    numbers = [str(number) for number in range(1, len(drafts) + 1)]
    listed = "".join(f"Draft {n}: {draft.text}\n" for n, draft in zip(numbers, drafts, strict=True))
    run.model.start(run.model.chat.prompt(_VERIFY, (), prompts.defuse(f"{listed}Question: {run.text}")))
    return int(choose(run.model, ["The best one is Draft"], numbers) or 1) - 1
