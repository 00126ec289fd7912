"""What `realm tune` keeps beside an index: plain JSON, one fit for each model."""

import json
import shutil
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path

from realm_cli.errors import RealmError
from realm_cli.learned.fitted import Fitted
from realm_cli.learned.query_adapter import QueryAdapter
from realm_cli.learned.strategy_parts import LEARNED_FILE

FORMAT_VERSION = 2

_FILE_NAME = "tuned.json"
_WORK_NAME = "tuning"


@dataclass
class Tuned:
    fits: list[Fitted] = field(default_factory=list)
    query_adapters: dict[str, QueryAdapter] = field(default_factory=dict)  # by the embedder's name

    @classmethod
    def load(cls, index_directory: Path) -> "Tuned":
        if not (file := index_directory / _FILE_NAME).is_file():
            return cls()
        try:
            data = json.loads(file.read_bytes(), parse_constant=int)  # which refuses NaN
            if data["version"] > FORMAT_VERSION:
                raise RealmError(f"{file} was written by a newer realm.", "Upgrade realm.")
            adapters = {name: QueryAdapter.from_json(each) for name, each in data["query_adapters"].items()}
            return cls([Fitted.from_json(each) for each in data["fits"]], adapters)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise RealmError(f"{file} is damaged.", "Run `realm tune --reset`.") from error

    def keep(self, fit: Fitted) -> None:
        self.fits = [fit, *(old for old in self.fits if old.fitted_with != fit.fitted_with)]

    def save(self, index_directory: Path) -> None:
        data = {
            "version": FORMAT_VERSION,
            "fits": [fit.to_json() for fit in self.fits],
            "query_adapters": {name: adapter.to_json() for name, adapter in self.query_adapters.items()},
        }
        partial = work_directory(index_directory) / _FILE_NAME
        partial.parent.mkdir(exist_ok=True)
        partial.write_text(json.dumps(data), encoding="utf-8")
        partial.replace(index_directory / _FILE_NAME)


def work_directory(index_directory: Path) -> Path:
    """For what can be made again."""
    return index_directory / _WORK_NAME


def tuning_lock(index_directory: Path) -> AbstractContextManager[object]:
    from filelock import FileLock, Timeout  # every search imports this module, and needs no lock

    (work := work_directory(index_directory)).mkdir(exist_ok=True)
    try:
        return FileLock(work / "lock").acquire(timeout=0)
    except Timeout:
        raise RealmError("Another realm is tuning this index.", "Wait for it to finish.") from None


def reset(index_directory: Path) -> bool:
    """Whether anything had been kept."""
    with tuning_lock(index_directory):
        kept = [file for name in (_FILE_NAME, LEARNED_FILE) if (file := index_directory / name).exists()]
        for file in kept:
            file.unlink()
    shutil.rmtree(work_directory(index_directory), ignore_errors=True)
    return bool(kept)
