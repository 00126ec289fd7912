"""Which files a search may look in."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from pathlib import PurePosixPath

from realm_cli.store.index import Index
from realm_cli.text.folding import fold


@dataclass(frozen=True)
class Scope:
    paths: Sequence[str] = ()  # globs, folders or file names, within the indexed folder
    types: Sequence[str] = ()  # extensions
    hidden: Sequence[str] = ()  # files to leave out, by their exact path within the folder

    @classmethod
    def of(cls, paths: Sequence[str], types: Sequence[str]) -> "Scope":
        """A lone string is one item, not a sequence of letters."""
        return cls(*([given] if isinstance(given, str) else given for given in (paths, types)))

    def file_ids(self, index: Index) -> set[int] | None:
        """None when every file is allowed."""
        if not self.paths and not self.types and not self.hidden:
            return None
        return {
            at
            for at, relative in index.files()
            if relative not in self.hidden and self._allows(fold(relative))
        }

    def _allows(self, relative: str) -> bool:
        endings = tuple(f".{fold(kind).strip(' *.')}" for kinds in self.types for kind in kinds.split(","))
        if endings and not relative.endswith(endings):
            return False
        return not self.paths or any(_matches(relative, fold(pattern)) for pattern in self.paths)


def _matches(relative: str, pattern: str) -> bool:
    """As in .gitignore, a folder stands for all below it, and a bare name is looked for at any depth."""
    pattern = pattern.replace("\\", "/").removeprefix("./").rstrip("/")
    path = PurePosixPath(relative)
    names = [str(part) for part in (path, *path.parents)] + ([] if "/" in pattern else list(path.parts))
    pattern = pattern.lstrip("/")
    spellings = {pattern, pattern.replace("**/", "")}  # "**/" also stands for no folder at all
    return any(name == pattern or any(fnmatchcase(name, glob) for glob in spellings) for name in names)
