"""Outlook's messages, rebuilt as ordinary mail. Each property is a stream, named by its number and type."""

import mimetypes
import struct
from collections.abc import Iterator
from datetime import UTC, datetime, timedelta
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.policy import EmailPolicy
from email.utils import format_datetime
from pathlib import Path

from olefile import OleFileIO

from realm_cli.documents.decoding import decode
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats.attachments import nested
from realm_cli.documents.formats.eml import message_sections
from realm_cli.documents.outline import Section

_SUBJECT, _BODY, _HTML, _TO, _CC = "0037", "1000", "1013", "0E04", "0E03"
_SENDER_NAME, _SENDER_ADDRESS, _SENDER_MAILBOX = "0C1A", "0C1F", "5D01"
_ATTACHED_DATA, _LONG_NAME, _SHORT_NAME = "3701", "3707", "3704"
_SENT, _DELIVERED = 0x00390040, 0x0E060040
_FIRST_DAY = datetime(1601, 1, 1, tzinfo=UTC)
_STREAM = "__substg1.0_"

# Outlook lists people by name alone, which the parser of addresses would mangle.
_HEADERS = HeaderRegistry()
for _name in ("from", "to", "cc"):
    _HEADERS.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = EmailPolicy(header_factory=_HEADERS)


def read(path: Path) -> Iterator[Section]:
    with path.open("rb") as source, OleFileIO(source) as file:
        if not file.exists("__properties_version1.0"):
            raise UnreadableError("damaged, or not MSG")
        message = _Storage(file, []).message()
    return message_sections(message)


class _Storage:
    def __init__(self, file: OleFileIO, path: list[str]) -> None:
        self._file = file
        self._path = path

    def message(self) -> EmailMessage:
        message = EmailMessage(_POLICY)
        address = self._text(_SENDER_MAILBOX) or self._text(_SENDER_ADDRESS)
        sender = f"{self._text(_SENDER_NAME)} <{address}>" if "@" in address else self._text(_SENDER_NAME)
        headers = {"Subject": self._text(_SUBJECT), "From": sender, "Date": self._date()}
        headers |= {"To": self._text(_TO), "Cc": self._text(_CC)}
        for name, value in headers.items():
            message[name] = " ".join(value.split())
        html = decode(self._bytes(f"{_STREAM}{_HTML}0102")) or self._text(_HTML)
        message.set_content(html or self._text(_BODY), subtype="html" if html else "plain")
        inside = (
            entry[-1]
            for entry in self._file.listdir(streams=False, storages=True)
            if entry[:-1] == self._path
        )
        for name in sorted(name for name in inside if name.startswith("__attach")):
            _Storage(self._file, [*self._path, name])._attach_to(message)
        return message

    def _attach_to(self, message: EmailMessage) -> None:
        name = " ".join((self._text(_LONG_NAME) or self._text(_SHORT_NAME)).split()) or None
        if self._file.exists("/".join(inner := [*self._path, f"{_STREAM}{_ATTACHED_DATA}000D"])):
            with nested():
                message.add_attachment(_Storage(self._file, inner).message(), filename=name)
        else:
            is_picture = (mimetypes.guess_type(name or "")[0] or "").startswith("image/")
            content = self._bytes(f"{_STREAM}{_ATTACHED_DATA}0102")
            message.add_attachment(
                content, "image" if is_picture else "application", "octet-stream", filename=name
            )

    def _date(self) -> str:
        table = self._bytes("__properties_version1.0")[24 if self._path else 32 :]
        values = {tag: value for tag, _, value in struct.iter_unpack("<IIQ", table[: len(table) // 16 * 16])}
        ticks = values.get(_SENT) or values.get(_DELIVERED)
        return format_datetime(_FIRST_DAY + timedelta(microseconds=ticks // 10)) if ticks else ""

    def _text(self, number: str) -> str:
        wide = self._bytes(f"{_STREAM}{number}001F").decode("utf-16-le", "replace")
        return wide.rstrip("\0") or decode(self._bytes(f"{_STREAM}{number}001E").rstrip(b"\0"))

    def _bytes(self, name: str) -> bytes:
        path = "/".join([*self._path, name])
        return self._file.openstream(path).read() if self._file.exists(path) else b""
