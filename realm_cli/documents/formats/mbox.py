"""Mailboxes: one mail after another, each begun by a "From " line."""

import re
from collections.abc import Iterator
from pathlib import Path

from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats.eml import message_sections, parse_message
from realm_cli.documents.kinds import explained, kind_of
from realm_cli.documents.outline import Section
from realm_cli.documents.passage import HEADING_SEPARATOR

_ENVELOPE = re.compile(rb"(?:\xef\xbb\xbf)?From \S* .*\d:\d\d")
_ESCAPED = re.compile(rb">+From ")


def read(path: Path) -> Iterator[Section]:
    for number, data in enumerate(_messages(path), 1):
        try:
            with explained(kind_of(Path("mail.eml"))):
                for section in message_sections(parse_message(data)):
                    own = section.locator or HEADING_SEPARATOR.join(
                        heading.text for heading in section.headings
                    )
                    section.locator = ", ".join(filter(None, (f"message {number}", own)))
                    section.unread = section.unread and f"message {number}, {section.unread}"
                    yield section
        except UnreadableError as error:  # one damaged mail must not cost the others
            yield Section(unread=f"message {number}: {error.reason}")


def _messages(path: Path) -> Iterator[bytes]:
    """Not by the standard library's mailbox, which opens the user's file for writing."""
    lines: list[bytes] = []
    with path.open(encoding="latin-1", newline="") as file:  # as text, any line ending ends a line
        for line in (text.encode("latin-1") for text in file):
            if not _ENVELOPE.match(line):
                lines.append(line[1:] if _ESCAPED.match(line) else line)
            elif message := b"".join(lines).strip():
                yield message
                lines = []
    yield b"".join(lines)
