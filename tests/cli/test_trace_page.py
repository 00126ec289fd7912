import json
import sqlite3
from contextlib import closing

from lxml import html

from tests.cli.site import QUESTION, realm

ATTACK = '<script>alert(1)</script><img src=x onerror="alert(1)">{{ 7 * 7 }}'


def page(folder):
    assert realm("trace", "--html", "run.html").exit_code == 0
    return html.parse(folder / "run.html").getroot()


def test_the_page_marks_what_was_kept_and_shows_documents_as_text(scripted, folder):
    filler = " ".join(f"Bin {number} is emptied by the council in week {number}." for number in range(15))
    (folder / "docs" / "site.md").unlink()
    (folder / "docs" / "a'b&c.txt").write_text(f"The gate code is 4471 {ATTACK} today. {filler}\n")
    realm("index")
    realm("ask", f"{QUESTION} </title><script>")
    root = page(folder)
    assert not root.xpath("//script | //img | //link | //*[@onerror]")
    assert all(link.startswith("file://") for link in root.xpath("//@href | //@src"))
    after_pause = root.xpath("//p[@class='passage']")[-1]
    marked = "".join(after_pause.xpath("mark/text()"))
    assert ATTACK in marked and marked.count("Bin") < after_pause.text_content().count("Bin") == 15
    steps = json.loads(realm("trace", "--json").stdout)["steps"]
    assert len(root.xpath("//svg/rect")) == sum(step["paused"] for step in steps) > 0
    assert {line.get("y1") for line in root.xpath("//line[@class='threshold']")} == {"80.0"}


def test_a_format_1_trace_opens_whole(scripted, folder):
    cited = {"path": str(folder / "a.md"), "line": 1, "page": None, "locator": "", "quote": "It is 4471."}
    cost = {"tokens": 9, "seconds": 0.5}
    step = {"text": "Code? -> 4471", "uncertainty": 0.2, "signals": {"support": 0.9}, "paused": False}
    step |= {"query": None, "decision": "sure", **cost}
    answer = {"status": "answered", "answer": "4471", "citations": [cited], "closest": [], "steps": [step]}
    answer |= {"sources": ["a.md"], "retrievals": 1, "searches": 1, "model": "small", **cost}
    events = [
        {"type": "started", "question": "Code?", "model": "small", "strategy": "realm"},
        {"type": "retrieved", "query": "Code?", "kept": [cited], "dropped": [], **cost},
        {"type": "step", **step},
        {"type": "concluded", "guess": "4471", "backed": True, "reason": "stated", "signals": {}, **cost},
        {"type": "answer", "trace_id": None, "prefetch_hit_rate": None, **answer},
    ]
    realm("ask", QUESTION)
    with closing(sqlite3.connect(folder / ".realm" / "traces.sqlite")) as connection, connection:
        connection.execute("UPDATE traces SET version = 1, events = ?", (json.dumps(events),))
    assert json.loads(realm("trace", "--json").stdout)["events"] == events
    assert "Code? -> 4471" in realm("trace", "--show-steps").stdout
    assert page(folder).xpath("//mark/text()") == ["It is 4471."]


def test_no_document_is_overwritten(scripted, folder):
    realm("ask", QUESTION)
    assert realm("trace", "--html", "docs/site.md").exit_code == 2
    assert "gate code" in (folder / "docs" / "site.md").read_text()
