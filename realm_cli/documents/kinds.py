"""Which reader takes which file."""

from pathlib import Path
from typing import NamedTuple

from realm_cli.documents import limits
from realm_cli.documents.errors import UnreadableError


class Kind(NamedTuple):
    name: str
    reader: str  # a module of `formats`
    holds_pictures: bool = False

    @property
    def max_bytes(self) -> int:
        return limits.MAX_FILE_BYTES if self.holds_pictures else limits.MAX_TEXT_BYTES


_TEXT = Kind("text", "text")
_SUFFIXES = {
    Kind("Markdown", "markdown"): "md markdown mdown mkd mdx qmd rmd",
    Kind("HTML", "html"): "html htm xhtml",
    Kind("reStructuredText", "rst"): "rst",
    Kind("CSV", "delimited"): "csv tsv",
    Kind("JSON", "json_data"): "json jsonl ndjson",
    Kind("PDF", "pdf", holds_pictures=True): "pdf",
    Kind("DOCX", "docx", holds_pictures=True): "docx docm dotx",
    Kind("PPTX", "pptx", holds_pictures=True): "pptx pptm",
    Kind("XLSX", "xlsx", holds_pictures=True): "xlsx xlsm xltx",
    Kind("ODT", "odt", holds_pictures=True): "odt ott",
    Kind("RTF", "rtf", holds_pictures=True): "rtf",
    Kind("EPUB", "epub", holds_pictures=True): "epub",
    Kind("EML", "eml", holds_pictures=True): "eml",
    Kind("a notebook", "notebook", holds_pictures=True): "ipynb",
}
_KINDS = {suffix: kind for kind, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}

_UNREAD_SUFFIXES = {
    "a picture, not a document": "png jpg jpeg gif bmp tif tiff webp heic avif ico icns psd svg eps",
    "sound or video, not a document": "mp3 wav flac ogg opus m4a aac mp4 m4v mov avi mkv webm wmv",
    "an archive; unpack it to have its files read": "zip tar gz tgz bz2 xz zst 7z rar",
    "binary data, not text": "exe dll so dylib o a class jar pyc whl wasm iso dmg db sqlite sqlite3 parquet "
    "npy npz pkl pt onnx gguf safetensors ttf otf woff woff2",
    "a format that realm does not read; save it as DOCX or PDF": "doc pages wpd",
    "a format that realm does not read; save it as XLSX or CSV": "xls xlsb ods numbers",
    "a format that realm does not read; save it as PPTX or PDF": "ppt odp",
    "a format that realm does not read; save it as EML": "msg pst",
}
_REASONS = {suffix: reason for reason, suffixes in _UNREAD_SUFFIXES.items() for suffix in suffixes.split()}


def kind_of(path: Path) -> Kind:
    """By extension. A file with an unknown one, or none, is tried as text: that covers all source code."""
    suffix = path.suffix[1:].lower()
    if suffix in _REASONS:
        raise UnreadableError(_REASONS[suffix])
    return _KINDS.get(suffix, _TEXT)
