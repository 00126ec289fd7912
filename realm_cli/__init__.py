"""Answer questions over a folder of documents with a local model that pauses to search."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from realm_cli.api import Realm

__all__ = ["Realm"]


def __getattr__(name: str) -> Any:
    if name != "Realm":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from realm_cli.api import Realm  # on first use, so that `realm --help` loads no model code

    return Realm
