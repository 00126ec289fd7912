"""What `realm models` shows: the catalogue, whatever else is in the cache, and which model is in use."""

from dataclasses import dataclass
from pathlib import Path

from realm_cli.errors import RealmError
from realm_cli.models.hub.catalogue import CATALOGUE, CatalogueModel
from realm_cli.models.hub.names import parse_name
from realm_cli.models.hub.resolve import unchosen_model
from realm_cli.models.hub.storage import find_stored, size_on_disk, stored_models, stored_name


@dataclass
class ListedModel:
    name: str
    path: Path | None  # None: not on disk
    size: int | None  # in bytes; an estimate until the model is on disk
    description: str = ""
    repository: str | None = None
    in_use: bool = False


def list_models(chosen: str | None) -> list[ListedModel]:
    models = {
        entry.name: ListedModel(entry.name, None, entry.size, entry.description, entry.repository)
        for entry in CATALOGUE
    }
    for path in stored_models():
        name = stored_name(path)
        listed = models.setdefault(name, ListedModel(name, path, None, "", "/".join(name.split("/")[:2])))
        listed.path, listed.size = path, size_on_disk(path)
    current = _describe(unchosen_model().name if chosen is None else chosen)
    models.setdefault(current.name, current).in_use = True
    return list(models.values())


def locate_model(name: str) -> Path | None:
    """The model's file if it is on disk. Nothing is fetched."""
    model = parse_name(name)
    if isinstance(model, Path):
        return model if model.is_file() else None
    return find_stored(model)


def is_on_disk(chosen: str | None) -> bool:
    return locate_model(chosen or unchosen_model().name) is not None


def is_named(path: Path, name: str) -> bool:
    return _describe(name).path == path


def _describe(name: str) -> ListedModel:
    try:
        model = parse_name(name)
    except RealmError:  # the list is where a user looks after mistyping a name, so it must still show
        return ListedModel(name, None, None, "No such model")
    path = locate_model(name)
    if isinstance(model, CatalogueModel):
        name = model.name
    elif path in stored_models():
        name = stored_name(path)
    description = "Your own file" if isinstance(model, Path) else ""
    return ListedModel(name, path, size_on_disk(path) if path else None, description)
