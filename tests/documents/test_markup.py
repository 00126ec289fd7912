"""Markdown and reStructuredText."""


def test_headings_make_the_path(read):
    text = (
        "Intro\n\n# The *Guide*\n\n## Set-up {#start}\n\nRun it.\n\n```\n# no heading\n```\nUse\n---\nGo.\n"
    )
    assert [(p.heading, p.place_at().line, p.text, p.anchors) for p in read("a.MD", text)] == [
        ("", 1, "Intro", ()),
        ("The Guide > Set-up", 7, "Run it.\n\n```\n# no heading\n```", ("the-guide", "start", "set-up")),
        ("The Guide > Use", 14, "Go.", ("use",)),
    ]


def test_a_heading_with_nothing_under_it_is_a_passage(read):
    assert [passage.text for passage in read("a.md", "# Call Ada\n")] == ["# Call Ada"]
    assert [passage.text for passage in read("a.md", "# A\n## B\n## C\nText")] == ["## B", "Text"]


def test_front_matter_gives_the_title(read):
    passages = read("a.md", '---\ntitle: "Plan"\nowner: Ada\n---\n# Plan\n\n## Costs\nLow.\n')
    assert "owner: Ada" in passages[0].text
    assert (passages[-1].heading, passages[-1].place_at().line) == ("Plan > Costs", 8)


def test_later_rows_of_a_table_carry_the_column_names_in_their_heading(read):
    rows = [f"| part{number} | {number} |" for number in range(40)]
    first, *later = read("a.md", "\n".join(["# Stock", "| Part | Count |", "|-|-|", *rows]), max_tokens=40)
    assert (first.heading, first.text.split("\n")[0]) == ("Stock", "| Part | Count |")
    assert {passage.heading for passage in later} == {"Stock > Part | Count"}
    assert [line for passage in (first, *later) for line in passage.text.split("\n")][2:] == rows


def test_only_links_to_other_documents_are_kept(read):
    text = (
        'See [set-up](a.md#go "Title"), [[Big Plan|the plan]], [[Ada]], [ref][r], [web](https://example.com),\n'
        "![picture](p.png) and `[code](c.md)`.\n\n[r]: other.md\n\n```\n[[fenced]]\n```\n"
    )
    (passage,) = read("a.md", text)
    assert [(link.text, link.target) for link in passage.links] == [
        ("set-up", "a.md#go"),
        ("the plan", "Big Plan"),
        ("Ada", "Ada"),
        ("ref", "other.md"),
    ]
    assert all(passage.text.startswith(link.text, link.offset) for link in passage.links)


def test_scripts_stay_out_of_markdown(read):
    passages = read("a.md", "One.\n\n<script>\nrun()\n</script>\n\nTwo.\n")
    assert [(passage.text, passage.place_at().line) for passage in passages] == [("One.", 1), ("Two.", 7)]


def test_rst_titles_labels_and_links(read):
    text = "=====\nGuide\n=====\n\nSee :ref:`this <use>`.\n\n.. _use:\n\nUse\n---\n\nGo.\n\n----\n\nOn.\n"
    first, second = read("a.rst", text)
    assert (first.heading, first.links[0].text, first.links[0].target) == ("Guide", "this", "#use")
    assert (second.heading, second.anchors, second.place_at().line) == ("Guide > Use", ("use",), 12)
    assert second.text == "Go.\n\n----\n\nOn."
