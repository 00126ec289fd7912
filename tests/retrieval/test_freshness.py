"""An answer never rests on text that its file no longer holds."""

import re
import shutil
from contextlib import nullcontext

import anyio
import pytest
from mcp import Client

from realm_cli.api import Realm
from realm_cli.mcp_server import new_server
from realm_cli.progress import Reporter
from realm_cli.store.directory import writer_lock
from tests.scripted import ScriptedModel

QUESTION = "What is the gate code?"
FILES = {"site.md": "The gate code is 4471.", "pets.md": "Pets are welcome in the garden."}


class Notices(Reporter):
    def __init__(self):
        self.text = ""

    def notice(self, message):
        self.text += f"{message}\n"


@pytest.fixture(scope="module")
def original(indexed):
    """Moved, so that a copy whose folder has gone does not fall back on this one."""
    root = indexed(FILES)._directory.parent
    return root.rename(root.with_name(f"{root.name}-moved"))


@pytest.fixture
def root(original, tmp_path):
    return shutil.copytree(original, tmp_path / "copy")


def code_in(prompt):
    found = re.search(r"The gate code is (\d+)\.", prompt)
    return f"{found[1]}\n{found[0]}" if found else "NOT FOUND"


def asking(root):
    model = ScriptedModel(reply=code_in)
    notices = Notices()
    return Realm(root / ".realm", model=model, reporter=notices), notices


@pytest.mark.parametrize("question", [QUESTION, "What is the gate code in site.md?"])
def test_an_edited_file_is_read_again_and_no_other(root, question):
    realm, notices = asking(root)
    assert realm.ask(question).answer == "4471"
    (root / "docs/site.md").write_text("The gate code is 9020.")
    (root / "docs/new.md").write_text("Not indexed yet.")
    assert realm.status().stale == (root / "docs/site.md",)
    assert realm.ask(question).answer == "9020"
    assert re.search(r"read again: .*site\.md", notices.text)
    status = realm.status()
    assert (status.stale, status.files, status.vectors_pending) == ((), 2, 0)


@pytest.mark.parametrize("change", ["deleted", "folder gone", "ignored", "index busy"])
def test_a_stale_file_that_is_not_read_again_is_left_out_and_named(root, change):
    realm, notices = asking(root)
    (root / "docs/site.md").write_text("The gate code is 9020.")
    if change == "deleted":
        (root / "docs/site.md").unlink()
    elif change == "folder gone":
        shutil.rmtree(root / "docs")
    elif change == "ignored":
        (root / "docs/.realmignore").write_text("site.md\n")
    with writer_lock(root / ".realm") if change == "index busy" else nullcontext():
        answer = realm.ask(QUESTION)
        rows = list(realm.ask_each(QUESTION))
    assert answer.status == "not_found" and "4471" not in repr([answer, rows])
    assert "left out: " in notices.text


def test_every_file_that_is_asked_is_read_again_first(root):
    realm, _ = asking(root)
    assert [row.answer for row in realm.ask_each(QUESTION, paths=["site.md"])] == ["4471"]
    (root / "docs/site.md").write_text("The gate code is 9020.")
    assert [row.answer for row in realm.ask_each(QUESTION, paths=["site.md"])] == ["9020"]


def test_mcp_gives_fresh_text_and_names_a_corrected_spelling(root):
    async def talk():
        async with Client(new_server(index=root / ".realm")) as client:
            (root / "docs/site.md").write_text("The gate code is 9020.")
            found = (await client.call_tool("search", {"query": "gardden gate code"})).structured_content
            assert found["results"][0]["text"] == "The gate code is 9020."
            assert "Read “gardden” as “garden”." in found["notices"]
            (root / "docs/site.md").write_text("The gate code is 5533.")
            read = (await client.call_tool("read", {"path": "site.md"})).structured_content
            assert read["passages"][0]["text"] == "The gate code is 5533."

    anyio.run(talk)
