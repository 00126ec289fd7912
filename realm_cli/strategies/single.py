"""Retrieve once: five whole passages for the question, then the answer."""

from collections.abc import Iterator

from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.strategies.direct import PASSAGES, fetch_whole, final_read, pose


def answer(run: Run) -> Iterator[Event]:
    pose(run, [])
    yield from final_read(run, (yield from fetch_whole(run, run.text, PASSAGES)))
