"""reStructuredText. Only titles are parsed: docutils rejects Sphinx's directives and loses line numbers."""

import re
from collections.abc import Iterator
from pathlib import Path

from realm_cli.documents.decoding import decode
from realm_cli.documents.links import is_local, slug
from realm_cli.documents.outline import Outline, Section
from realm_cli.documents.passage import Link
from realm_cli.documents.source_lines import SourceLines

_RULE = re.compile(r"([!-/:-@\[-`{-~])\1+\s*")
_LABEL = re.compile(r"^\.\. _([^:\n]+):[ \t]*$", re.MULTILINE)
_COMMENT = re.compile(r"\.\. (?![_\[|]|\S+ ?::)")
_TABLE_TOP = re.compile(r"\s*(?:\+-[-+]+|=+(?: +=+)+) *\n(.+)")
_LINK = re.compile(r"(?::(?P<role>doc|ref):)?`(?P<words>[^`<>]+?)(?:\s+<(?P<target>[^<>`]+)>)?`(?P<tail>_)?")


def read(path: Path) -> list[Section]:
    source = SourceLines(decode(path.read_bytes()))
    outline = Outline(verbatim=True)
    styles: list[str] = []  # a title's level is the order in which its style first appears
    done = 0
    for start, end, style in _titles(source.lines):
        labels = _add_body(outline, source, done, start)
        styles += [style] if style not in styles else []
        title, text = source.block(start, end), source.lines[end - 2].replace("``", "")
        title.anchors = [*labels, slug(text)]
        outline.open(styles.index(style), text, title)
        done = end
    _add_body(outline, source, done, len(source))
    return outline.sections


def _titles(lines: list[str]) -> Iterator[tuple[int, int, str]]:
    """The range of lines that each title takes, and its style."""
    free = 0  # the first line that no title has taken
    for index in range(1, len(lines)):
        text, rule = lines[index - 1], lines[index].rstrip()
        if index <= free or not _RULE.fullmatch(rule) or text.isspace() or _RULE.fullmatch(text):
            continue
        has_overline = index - 2 >= free and lines[index - 2].rstrip() == rule
        start = index - 1 - has_overline
        stands_apart = start == free or lines[start - 1].isspace() or _LABEL.match(lines[start - 1])
        if (
            stands_apart
            and len(rule) >= min(len(text.strip()), 4)
            and (has_overline or not text[0].isspace())
        ):
            free = index + 1
            yield start, free, rule[0] * (1 + has_overline)


def _add_body(outline: Outline, source: SourceLines, start: int, end: int) -> list[str]:
    """Returns the labels at its end, which name the title that follows."""
    blocks = list(source.paragraphs(start, end))
    labels: list[str] = []
    while end < len(source) and blocks and not _LABEL.sub("", blocks[-1].text).strip():
        labels += _LABEL.findall(blocks.pop().text)
    for block in blocks:
        if _COMMENT.match(block.text):
            block.text = "\n" * block.text.count("\n")  # so that lines can still be counted
        block.anchors = _LABEL.findall(block.text)
        block.links = list(_links(block.text))
        if table := _TABLE_TOP.match(block.text):
            block.reminder = " ".join(table[1].strip("| ").split())
        outline.add(block)
    return labels


def _links(text: str) -> Iterator[Link]:
    for match in _LINK.finditer(text):
        target = match["target"] or match["words"]
        if (match["role"] or (match["tail"] and match["target"])) and is_local(target):
            yield Link(
                match.start("words"), match["words"], "#" + target if match["role"] == "ref" else target
            )
