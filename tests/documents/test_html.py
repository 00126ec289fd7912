import pytest


def outline(passages):
    return [(passage.heading, passage.text) for passage in passages]


@pytest.mark.parametrize(
    ("title", "path"), [("Guide", "Guide"), ("Guide | Acme", "Guide | Acme"), ("Acme", "Acme > Guide")]
)
def test_the_title_leads_without_being_doubled(read, title, path):
    passages = read("a.html", f"<title>{title}</title><h1>Guide</h1><p>One.<h2>Use</h2><p>Two.")
    assert outline(passages) == [(path, "One."), (f"{path} > Use", "Two.")]


def test_each_sentence_has_its_source_line(read):
    (passage,) = read("a.html", "<body>\n<p>\n  First <b>one\n</b> here.\n  Second one.</p>\n\n<p>Third.</p>")
    assert passage.text == "First one here. Second one.\n\nThird."
    assert [passage.place_at(passage.text.index(word)).line for word in ("First", "Second", "Third")] == [
        3,
        5,
        7,
    ]


def test_a_term_heads_a_real_definition(read):
    page = (
        "<h2>Settings</h2><dl><dt id='h'>-h</dt><dt>--help</dt><dd>Shows the help for a command and exits."
        "<div class='note'><h3>Note</h3><p>It is long.</p></div></dd><dt>Author</dt><dd>Ada</dd></dl><p>End."
    )
    passages = read("a.html", page)
    assert outline(passages) == [
        ("Settings > -h, --help", "Shows the help for a command and exits.\n\nNote\n\nIt is long."),
        ("Settings", "Author: Ada\n\nEnd."),
    ]
    assert "h" in passages[0].anchors


def test_navigation_scripts_and_styles_stay_out(read):
    page = (
        "<style>p {}</style><nav>Home</nav><div role='navigation'>Up</div><a href='#m'>Skip to content</a>"
        "<ul class='site-breadcrumbs'><li><a href='x.html'>Docs</a></ul><script>run()</script>"
        "<div class='has-sidebar'><p>Kept.<img src='data:image/png;base64,AAAA'></p></div>"
        "<div id='menu'>Soup</div></body></html><p>Late."
    )
    assert outline(read("a.html", page)) == [("", "Kept.\n\nSoup\n\nLate.")]


def test_links_and_anchors(read):
    page = (
        "<section id='s'><h2>Big Plan</h2><p id='p'>See <a href='b.html#x'>the <i>other</i></a> or "
        "<a href='https://example.com'>web</a>.<table><tr><th>A<th>B<tr><td>1<td><a href='#s'>top</a></table>"
    )
    (passage,) = read("a.html", page)
    assert passage.anchors == ("s", "big-plan", "p")
    assert [(link.text, link.target) for link in passage.links] == [("the other", "b.html#x"), ("top", "#s")]
    assert all(passage.text.startswith(link.text, link.offset) for link in passage.links)


def test_rows_carry_their_column_names_through_merged_cells(read):
    page = """<table><tr><th rowspan=2>Area<th colspan=2>2024<tr><th>In<th>Out
    <tr><td rowspan=2>North<td>1<td>2
    <tr><td colspan=2>closed</table>"""
    (passage,) = read("a.html", page)
    assert passage.text == "| Area: North | 2024 In: 1 | 2024 Out: 2 |\n| Area: North | 2024 In: closed |"
    assert [(place.line, place.locator) for _, place in passage.places] == [(2, "row 3"), (3, "row 4")]


def test_labels_down_the_side_are_no_header(read):
    (passage,) = read("a.html", "<table><tr><th>Name<td>Ada<tr><th>Role<td>Chief</table>")
    assert passage.text == "| Name | Ada |\n| Role | Chief |"


def test_a_layout_table_is_read_as_prose(read):
    assert outline(read("a.html", "<table><tr><td><h1>News</h1><p>One.<td>Two.</table>")) == [
        ("News", "One.\n\nTwo.")
    ]


def test_lists_and_code_keep_their_shape(read):
    (passage,) = read("a.html", "<ol start=3><li><p>Mix</p><li>Bake</ol><pre>if a:\n  <b>go</b>()</pre>")
    assert passage.text == "3. Mix\n\n4. Bake\n\nif a:\n  go()"


def test_a_page_that_the_parser_gives_up_on_is_not_half_read(refusal):
    assert "cannot be read past line 1" in refusal("a.html", "<div>word " * 5000).reason
