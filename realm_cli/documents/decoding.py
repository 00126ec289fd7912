"""Bytes to text."""

import chardet

from realm_cli.documents.errors import UnreadableError


def decode(data: bytes) -> str:
    """The text in whatever encoding it was saved, with every line ending as a line feed."""
    uncoloured = data.replace(b"\x1b[", b"[")  # a log's colour codes would make it look binary
    encoding = chardet.detect(uncoloured, max_bytes=max(len(data), 1), prefer_superset=True)["encoding"]
    if encoding is None:
        raise UnreadableError("binary data, not text")
    if "\0" in (text := data.decode(encoding, errors="replace")):
        raise UnreadableError("binary data, not text: it holds NUL bytes")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def well_formed(text: str) -> str:
    """Escapes in JSON and RTF can spell half of a surrogate pair, which nothing can store or print."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
