"""Bytes to text."""

import re
from contextlib import suppress

import chardet

from realm_cli.documents.errors import UnreadableError

_TERMINAL_CODE = (
    r"\x1b\[[0-9;:?]*[A-Za-z]|\x1b\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)"  # colours; titles, links
)
_CONTROL = re.compile(rb"[\x01-\x08\x0e-\x1a\x1c-\x1f]")
_SAYS_NOTHING = ("us-ascii", "iso-8859-1", "latin1")  # mail programs put these labels on anything


def decode(data: bytes, label: str | None = None) -> str:
    """The text in whatever encoding it was saved, with line feeds for line endings and no colour codes.

    `label` is the encoding that a mail names.
    """
    data = re.sub(_TERMINAL_CODE.encode(), b"", data)  # they would make the text look binary
    text = _without_guessing(data, label) if data else ""
    if text is None:
        encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
        if encoding is None:
            raise UnreadableError("binary data, not text")
        text = data.decode(encoding, errors="replace")
    if "\0" in text:
        raise UnreadableError("binary data, not text: it holds NUL bytes")
    return without_colours(text).replace("\r\n", "\n").replace("\r", "\n")


def _without_guessing(data: bytes, label: str | None) -> str | None:
    if label and label not in _SAYS_NOTHING:
        with suppress(LookupError, UnicodeError):
            return data.decode(label).removeprefix("\ufeff").replace("\0", "")
    if _CONTROL.search(data) or data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return None
    # Two programs may have written to one file: a stray byte, or lines in UTF-16, must not cost the rest.
    text = data.replace(b"\0", b"").decode("utf-8-sig", errors="replace")
    bad = text.count("\ufffd")
    if bad * 2 <= len(text) - len(text.encode("ascii", "ignore")) - bad and "\x1b$" not in text:
        return text
    return data.decode("cp1252", errors="replace") if label in _SAYS_NOTHING[1:] else None


def without_colours(text: str) -> str:
    return re.sub(_TERMINAL_CODE + r"|\x1b\(B", "", text)


def well_formed(text: str) -> str:
    """Escapes in JSON and RTF can spell half of a surrogate pair, which nothing can store or print."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
