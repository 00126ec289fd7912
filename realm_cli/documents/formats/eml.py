"""Emails: the subject as the heading, the people and the date, and one alternative of the body."""

from email import message_from_bytes, policy
from email.message import EmailMessage
from pathlib import Path
from typing import cast

from realm_cli.documents.decoding import decode, well_formed
from realm_cli.documents.formats.html import TITLE_LEVEL, add_html, parse_html
from realm_cli.documents.outline import Block, Outline, Section
from realm_cli.documents.source_lines import SourceLines

_HEADERS = ("From", "To", "Cc", "Date")


def read(path: Path) -> list[Section]:
    outline = Outline()
    _add_message(outline, message_from_bytes(path.read_bytes(), policy=policy.default), TITLE_LEVEL)
    return outline.sections


def _add_message(outline: Outline, message: EmailMessage, level: int) -> None:
    outline.open(level, well_formed(str(message.get("Subject", ""))))
    attachments = [cast(EmailMessage, part) for part in message.iter_attachments()]
    fields = {name: message.get(name) for name in _HEADERS}
    fields["Attachments"] = ", ".join(filter(None, (part.get_filename() for part in attachments)))
    outline.extend(Block(well_formed(f"{name}: {value}")) for name, value in fields.items() if value)
    # Newsletters often put only "view this in a browser" in the plain alternative.
    if body := message.get_body(preferencelist=("html", "plain")):
        _add_body(outline, cast(EmailMessage, body))
    for part in attachments:
        if part.get_content_type() == "message/rfc822":  # a forwarded email
            _add_message(outline, part.get_content(), level + 1)


def _add_body(outline: Outline, body: EmailMessage) -> None:
    if body.get_content_charset() in (None, "us-ascii", "unknown-8bit"):
        text = decode(cast(bytes, body.get_payload(decode=True)))
    else:
        text = body.get_content().replace("\r\n", "\n")
    if body.get_content_subtype() == "html":
        add_html(outline, parse_html(text))
    else:
        source = SourceLines(text)
        outline.extend(Block(paragraph.text.strip()) for paragraph in source.paragraphs(0, len(source)))
