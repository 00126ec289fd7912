import base64
import re
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from realm_cli.documents.read import read_passages
from realm_cli.text.sentences import sentence_spans

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)

# "@" becomes a numbered word, so that each word can be told from every other.
phrases = st.lists(st.sampled_from(["@", "@", "@.", "@,", "Dr.", "@!"]), min_size=1, max_size=40).map(
    " ".join
)
prefixes = st.sampled_from(["", "", "# ", "## ", "### ", "- ", "1. ", "> ", "    ", "| ", "```\n"])
endings = st.sampled_from(["\n", "\n\n", "\r\n", "\n \n\n", "\n====\n", " | @ |\n|-|-|\n", "\x0c"])
documents = st.lists(st.tuples(prefixes, phrases, endings).map("".join), min_size=1, max_size=12).map("".join)
tags = st.sampled_from(["p", "h1", "h2", "li", "dl", "dt", "dd", "table", "tr", "td", "th", "pre", "b", "br"])
pages = st.lists(st.tuples(tags, phrases, st.booleans()), min_size=1, max_size=14).map(
    lambda parts: "".join(f"<{tag}> {text} " + f"</{tag}>\n" * closed for tag, text, closed in parts)
)
counters = st.sampled_from([lambda text: len(text.split()), lambda text: len(text) // 3 + text.count("\n")])


def read_numbered(template, suffix, count_tokens, max_tokens):
    numbers = iter(range(10**6))
    text = re.sub("@", lambda _: f"W{next(numbers)}x", "@\n\n" + template)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "document" + suffix)
        path.write_bytes(text.encode())
        return text.replace("\r\n", "\n"), read_passages(path, count_tokens, max_tokens)


def check_words_and_limit(text, passages, count_tokens, max_tokens):
    assert all(count_tokens(passage.titled_text) <= max_tokens for passage in passages)
    kept = {word for passage in passages for word in re.findall(r"W\d+x", passage.titled_text)}
    assert kept == set(re.findall(r"W\d+x", text))


@quick
@given(documents, st.sampled_from([".md", ".txt", ".rst"]), counters, st.integers(30, 130))
def test_text_keeps_every_word_within_the_limit_at_its_line(template, suffix, count_tokens, max_tokens):
    text, passages = read_numbered(template, suffix, count_tokens, max_tokens)
    check_words_and_limit(text, passages, count_tokens, max_tokens)
    lines = text.split("\n")
    for passage in passages:
        assert passage.verbatim and passage.text in text
        for start, end in sentence_spans(passage.text):
            assert passage.text[start:end].split("\n")[0] in lines[passage.place_at(start).line - 1]


@quick
@given(pages, counters, st.integers(30, 130))
def test_html_keeps_every_word_within_the_limit(template, count_tokens, max_tokens):
    text, passages = read_numbered(template, ".html", count_tokens, max_tokens)
    check_words_and_limit(text, passages, count_tokens, max_tokens)


def test_paragraphs_are_packed_but_not_split(read):
    passages = read("a.txt", "One two.\n\nThree four.\n\nFive six seven. Eight nine.\n", max_tokens=7)
    assert [passage.text for passage in passages] == [
        "One two.\n\nThree four.",
        "Five six seven. Eight nine.",
    ]


def test_a_long_paragraph_is_cut_at_sentences_then_words(read):
    passages = read("a.txt", "One two three. Four five six. Go a b c d e f g", max_tokens=4)
    assert [passage.text for passage in passages][:2] == ["One two three.", "Four five six."]
    assert " ".join(passage.text for passage in passages[2:]) == "Go a b c d e f g"


@pytest.mark.parametrize("unit", ["lorem ipsum ", "Lorem ipsum. ", "x"])
def test_one_long_line_is_counted_a_bounded_number_of_times(tmp_path, unit):
    text = unit * (2_000_000 // len(unit))
    (tmp_path / "line.txt").write_text(text)
    counted = []
    passages = read_passages(
        tmp_path / "line.txt", lambda part: counted.append(len(part)) or len(part) // 4, 254
    )
    assert sum(counted) < 6 * len(text)
    assert "".join(passage.text for passage in passages).replace(" ", "") == text.replace(" ", "")


def test_a_long_heading_path_keeps_its_ends(read):
    headings = "".join(f"{'#' * level} Level number {level}\n" for level in range(1, 7))
    *above, passage = read("a.md", headings + "Body.", max_tokens=24)
    assert (passage.heading, passage.text) == ("Level number 1 > Level number 6", "Body.")
    assert "Level number 3" in passage.place_at().locator
    assert any("Level number 3" in other.titled_text for other in above)


@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_base64_stays_out_but_digests_stay_in(read, encode):
    blob, digest = encode(bytes(range(256)) * 4).decode(), "ab12" * 64
    passages = read("a.txt", f"Before:\n{blob}\nAfter {digest}")
    assert [passage.text for passage in passages] == ["Before:", f"After {digest}"]
    assert passages[1].place_at().line == blob.count("\n") + 3
