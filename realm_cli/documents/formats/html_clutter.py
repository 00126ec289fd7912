"""Remove what a page shows around its content."""

# ruff: noqa: SIM905
# A list of short words reads better as one string than as a line for each.

import re

from realm_cli.documents.formats.html_text import BLOCK_TAGS, Element

_TAGS = frozenset("script style noscript template nav svg iframe button title rt rp annotation".split())
_ROLES = frozenset({"navigation", "search", "menu", "menubar", "doc-toc", "doc-index"})
_NAVIGATION_NAME = re.compile(
    r"(?:^|[\s_-])(?:nav(?:bar|header|footer|links|box|igation)?|(?:top|side|sub)nav|toc|toctree|index|"
    r"table-of-contents|breadcrumbs?|pagination|menu|sidebar|skip-?link|editsection)(?:$|[\s_-])",
    re.IGNORECASE,
)
_PERMALINK_SIGNS = frozenset({"#", "¶", "§", "🔗", "\u200b"})
_MOST_PROSE_IN_NAVIGATION = 200  # characters outside links


def remove_clutter(body: Element) -> None:
    for element in [element for element in body.iterdescendants() if _is_clutter(element)]:
        element.clear(keep_tail=True)
        element.tag = "div" if element.tag in BLOCK_TAGS or element.tag == "nav" else "span"


def _is_clutter(element: Element) -> bool:
    if element.tag in _TAGS:
        # An accordion's button holds the question that its panel answers.
        return element.tag != "button" or element.get("aria-controls") is None
    if not element.attrib:
        return False
    if element.get("role") in _ROLES:
        return True
    if element.tag == "a":
        words = (element.text or "").strip().lower()
        return "#" in element.get("href", "") and (words in _PERMALINK_SIGNS or words.startswith("skip to "))
    names = f"{element.get('class', '')} {element.get('id', '')}"
    return element.tag in BLOCK_TAGS and bool(_NAVIGATION_NAME.search(names)) and _is_mostly_links(element)


def _is_mostly_links(element: Element) -> bool:
    """The name alone is no proof: themes wrap whole pages in "has-sidebar", and a café has a "menu"."""
    linked = sum(_length(link) for link in element.iter("a") if link.get("href"))
    prose = _length(element) - linked
    if element.find(".//p") is not None or element.find(".//h1") is not None:
        return prose < linked
    return linked > 0 and prose <= max(linked, _MOST_PROSE_IN_NAVIGATION)


def _length(element: Element) -> int:
    return sum(len(text.strip()) for text in element.itertext())
