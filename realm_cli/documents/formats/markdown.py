"""Markdown. The parser only says where blocks begin; their text is cut from the file."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.common.utils import normalizeReference
from markdown_it.token import Token

from realm_cli.documents.decoding import decode
from realm_cli.documents.formats.html import html_blocks, parse_html
from realm_cli.documents.links import is_local, slug
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.documents.passage import Link, TableHead, TableRow
from realm_cli.documents.source_lines import SourceLines

_BLOCK_PARSER = MarkdownIt("commonmark").enable("table").disable("inline")
_INLINE_PARSER = MarkdownIt("commonmark")
_CELL_PARSER = MarkdownIt("commonmark").enable("strikethrough")

_FRONT_MATTER = re.compile(
    r"---[ \t]*\n(?=[\w\"' -]+:|#.*\n[\w-]+:)(?:.*\n){1,200}?(?:---|\.\.\.)[ \t]*(?:\n|\Z)"
)
_TITLE = re.compile(r"""^title:[ \t]*["']?([^\s>|].*?)["']?[ \t]*$""", re.MULTILINE | re.IGNORECASE)
_NOT_CONTENT = re.compile(r"\s*<(?:script|style)\b", re.IGNORECASE)
_COMMENT = re.compile(
    r"(?P<code>`[^`\n]+`)|<!--(?:.(?!<!--))*?-->|^\[(?://|comment)\]: *(?:#|<>)[^\n]*",
    re.DOTALL | re.MULTILINE,
)
_CELL_BORDER = re.compile(r"(?<!\\)\|")
_OUTER_BORDERS = re.compile(r"^\||(?<!\\)\|\s*$")
_INLINE_MARKUP = re.compile(r"[*_`~\[<&\\]")
_HEADING_ID = re.compile(r"\{#([^\s{}]+)\}$")
_HTML_ID = re.compile(r"""<\w+\s[^<>]{0,200}?\b(?:id|name)=["']([^"'<>]+)["']""")
_LINK = re.compile(
    r"`[^`\n]+`"  # matched only so that brackets in code are passed over
    r"|\[\[(?P<page>[^\[\]|\n]+?)(?:\\?\|(?P<alias>[^\[\]\n]+))?\]\]"
    r"|(?<![!\\])\[(?P<words>[^\[\]]{1,300})\]"
    r"(?:\(\s*(?P<target><[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*+)[^()\n]*+\)|\[(?P<label>[^\[\]]*)\]|(?!:))"
)


def read(path: Path) -> list[Section]:
    outline = Outline(verbatim=True)
    add_markdown(outline, decode(path.read_bytes()))
    return outline.sections


def add_markdown(outline: Outline, text: str) -> None:
    source = SourceLines(text)
    body_start = 0
    if matter := _FRONT_MATTER.match(text):
        body_start = matter[0].rstrip("\n").count("\n") + 1
        text = "\n" * body_start + text[matter.end() :]  # or its last line would underline a heading
        if title := _TITLE.search(matter[0]):
            outline.open(0, title[1], source.block(0, body_start))
    found: dict[str, Any] = {}
    tokens = _BLOCK_PARSER.parse(text, found)
    starts = _block_starts(tokens)
    for start, end in pairwise(sorted({0, *starts, len(source)})):
        block = source.block(start, end)
        index = starts.get(start)
        kind = "" if index is None else tokens[index].type
        if kind not in ("fence", "code_block"):
            block.text = _without_comments(block.text)
        if index is not None and kind == "heading_open":
            _open_heading(
                outline, int(tokens[index].tag[1]), _without_comments(tokens[index + 1].content), block
            )
        elif kind == "html_block" and _NOT_CONTENT.match(block.text):
            outline.resume(outline.headings)
        else:
            if kind == "table_open":
                block.reminder = " ".join(source.lines[start].strip("|> \t\n").split())
                block.rows = list(_table_rows(block.text))
            elif kind == "html_block" and "<table" in block.text.lower():
                shown = html_blocks(parse_html(block.text))
                block.rows = [replace(row, offset=block.text.index("<")) for one in shown for row in one.rows]
            if kind not in ("fence", "code_block"):
                block.links = list(_links(block.text, found.get("references", {})))
                block.anchors = _HTML_ID.findall(block.text)
            outline.add(block)


def _without_comments(text: str) -> str:
    """Their line breaks stay, so that lines can still be counted."""
    return _COMMENT.sub(lambda found: found["code"] or "\n" * found[0].count("\n"), text)


def _table_rows(table: str) -> Iterator[TableRow]:
    lines = list(re.finditer(r"\S.*", table))
    cells = [
        tuple(map(_cell_text, _CELL_BORDER.split(_OUTER_BORDERS.sub("", line[0].lstrip("> ")))))
        for line in lines
    ]
    for index in range(2, len(lines)):  # after the header and the dashes below it
        yield TableRow(lines[index].start(), cells[index], TableHead("", cells[0]) if index == 2 else None)


def _cell_text(markup: str) -> str:
    """As it is shown: a total in bold is still a number."""
    if not _INLINE_MARKUP.search(markup):
        return markup.strip()
    return " ".join(block.text for block in html_blocks(parse_html(_CELL_PARSER.renderInline(markup))))


def _block_starts(tokens: list[Token]) -> dict[int, int | None]:
    """The line on which each block starts, and the index of its token. What follows a block has none."""
    starts: dict[int, int | None] = {}
    for index, token in enumerate(tokens):
        is_item = token.type == "list_item_open" and token.level == 1
        if token.map and (token.level == 0 or is_item or token.type in ("table_open", "fence")):
            starts[token.map[0]] = index
            starts.setdefault(token.map[1], None)
    return starts


def _open_heading(outline: Outline, level: int, markup: str, source: Block) -> None:
    if named := _HEADING_ID.search(markup):
        source.anchors.append(named[1])
        markup = markup[: named.start()]
    parts = _INLINE_PARSER.parseInline(markup)[0].children or []
    # Unclosed tags stay: in "Vec<T>" they are part of the name.
    kept = (part for part in parts if part.type != "html_inline" or not re.search("</|=|/>", markup))
    text = "".join(" " if part.type.endswith("break") else part.content for part in kept).strip()
    source.anchors += filter(None, [slug(text), *_HTML_ID.findall(markup)])
    if outline.headings and outline.headings[0].level == 0 and outline.headings[0].text == text:
        level = 0  # it repeats the front matter's title
    outline.open(level, text, source)


def _links(text: str, references: Mapping[str, Mapping[str, str]]) -> Iterator[Link]:
    for match in _LINK.finditer(text):
        if match["page"] and match["page"] == match["page"].lstrip():  # "[[ -f x ]]" is shell
            words = "alias" if match["alias"] else "page"
            yield Link(match.start(words), match[words], match["page"].strip())
        elif match["words"]:
            reference = references.get(normalizeReference(match["label"] or match["words"]), {})
            target = (match["target"] or reference.get("href", "")).strip("<>")
            if is_local(target):
                yield Link(match.start("words"), match["words"], target)
