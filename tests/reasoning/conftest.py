from dataclasses import replace

import pytest

FILES = {
    "lark.md": "# Project Lark\n\nProject Lark builds a weather buoy.\nIt is led by Nadia Okoro.\n",
    "nadia.md": "# Nadia Okoro\n\nShe joined in 2015.\n\nHer desk is in the Brindle office.\n",
    "pumps.md": "# Pumps\n\nThe bilge pump stops when its filter clogs. Weed clogs the filter in summer.\n",
    "dates.md": "# Dates\n\nThe pier was built in 1950. The lighthouse was built in 1962.\n",
} | {
    f"lead{n}.md": f"# Leading a project {n}\n\nWhere does a project leader sit? Rule {n} says.\n"
    for n in range(6)
}


@pytest.fixture(scope="session")
def folder(indexed):
    return indexed(FILES, hops=0)


@pytest.fixture
def realm(folder, monkeypatch):
    """The folder's Realm, with these settings changed for one test."""

    def configured(**settings):
        monkeypatch.setattr(folder, "settings", replace(folder.settings, **settings))
        return folder

    return configured
