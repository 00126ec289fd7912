"""The strategies by name."""

from collections.abc import Callable, Iterator

from realm_cli.errors import RealmError
from realm_cli.reasoning.events import Event
from realm_cli.reasoning.run import Run
from realm_cli.reasoning.strategies import ircot, none, realm, single

Strategy = Callable[[Run], Iterator[Event]]  # its last event is the Answer

STRATEGIES: dict[str, Strategy] = {
    "realm": realm.answer,
    "single": single.answer,
    "ircot": ircot.answer,
    "none": none.answer,
}


def strategy_named(name: str) -> Strategy:
    if name not in STRATEGIES:
        raise RealmError(f"There is no strategy {name!r}.", f"Choose from {', '.join(STRATEGIES)}.")
    return STRATEGIES[name]
