"""Bytes to text."""

from charset_normalizer import from_bytes

from realm_cli.documents.errors import UnreadableError


def decode(data: bytes) -> str:
    """The text in whatever encoding it was saved, with every line ending as a line feed."""
    match = from_bytes(data).best()
    if match is None:
        raise UnreadableError("binary data, not text")
    if "\0" in (text := str(match)):
        raise UnreadableError("binary data, not text: it holds NUL bytes")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def well_formed(text: str) -> str:
    """Escapes in JSON and RTF can spell half of a surrogate pair, which nothing can store or print."""
    return text if text.isascii() else text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
