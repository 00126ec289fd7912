"""EPUB books: the chapters in reading order, under the book's title."""

import posixpath
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from realm_cli.documents.decoding import decode
from realm_cli.documents.errors import UnreadableError
from realm_cli.documents.formats.archive import open_archive, parse_member
from realm_cli.documents.formats.html import TITLE_LEVEL, add_html, parse_html
from realm_cli.documents.outline import Outline, Section


def read(path: Path) -> list[Section]:
    outline = Outline()
    with open_archive(path) as archive:
        package_name = parse_member(archive, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = parse_member(archive, package_name)
        outline.open(TITLE_LEVEL, package.findtext("{*}metadata//{*}title", ""))
        items = {item.get("id"): item for item in package.iter("{*}item")}
        encrypted = _encrypted_members(archive)
        for reference in package.iter("{*}itemref"):
            item = items[reference.get("idref")]
            name = posixpath.normpath(
                posixpath.join(posixpath.dirname(package_name), unquote(item.get("href")))
            )
            if name in encrypted:
                raise UnreadableError("locked by DRM")
            if "html" in item.get("media-type", ""):
                outline.resume(outline.headings)
                add_html(outline, parse_html(decode(archive.read(name))))
    return outline.sections


def _encrypted_members(archive: ZipFile) -> set[str]:
    if "META-INF/encryption.xml" not in archive.namelist():
        return set()
    references = parse_member(archive, "META-INF/encryption.xml").iter("{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}
