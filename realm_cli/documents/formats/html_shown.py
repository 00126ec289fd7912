"""Rewrite what a page shows by its looks, or in a control, as plain text."""

import re

from realm_cli.documents.formats.equations import equation_text
from realm_cli.documents.formats.html_text import BLOCK_TAGS, Element
from realm_cli.documents.raised import lowered, raised
from realm_cli.documents.symbols import TICKED, UNTICKED

_NOT_SHOWN = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|line-through", re.IGNORECASE)
_SHIFTED = re.compile(r"vertical-align\s*:\s*(sup|sub)", re.IGNORECASE)
_WITHOUT_A_VALUE = ("hidden", "password", "submit", "reset", "button", "image", "file")


def write_out_looks(page: Element) -> None:
    panels = {
        name
        for control in page.iterfind(".//*[@aria-controls]")
        for name in control.get("aria-controls").split()
    }
    for element in list(page.iterdescendants()):
        style = element.get("style", "")
        if element.tag in ("del", "s", "strike") or _is_hidden(element, style, panels):
            _replace(element, "")
        elif element.tag in ("input", "select"):
            _replace(element, f" {_value(element)} ")
        elif element.tag == "textarea":
            _replace(element, f" {element.text or ''} ")
        elif element.tag == "math":
            _replace(element, equation_text(element).strip())
        elif element.tag in ("sup", "sub") or (element.tag == "span" and style and _SHIFTED.search(style)):
            text = "".join(element.itertext())
            is_note = element.find(".//a") is not None or element.getparent().tag == "a"
            write = lowered if "sub" in element.tag + style else raised
            _replace(
                element, write("" if is_note else _text_before(element), text) + " " * text.endswith(" ")
            )


def _is_hidden(element: Element, style: str, panels: set[str]) -> bool:
    """A tab or an accordion's panel is hidden only until it is clicked."""
    is_hidden = element.get("hidden") not in (None, "until-found") or bool(style and _NOT_SHOWN.search(style))
    is_panel = element.get("role") == "tabpanel" or element.get("id") in panels
    return is_hidden and not is_panel and element.tag != "body"


def _value(control: Element) -> str:
    if control.tag == "select":
        chosen = control.findall(".//option[@selected]") or control.findall(".//option")[:1]
        return ", ".join("".join(option.itertext()).strip() for option in chosen)
    kind = control.get("type", "").lower()
    if kind in ("checkbox", "radio"):
        return UNTICKED if control.get("checked") is None else TICKED
    return "" if kind in _WITHOUT_A_VALUE else control.get("value", "")


def _text_before(element: Element) -> str:
    while (before := element.getprevious()) is None:
        element = element.getparent()
        if element is None or element.text or element.tag in BLOCK_TAGS:
            return "" if element is None else element.text or ""
    return before.tail or "".join(before.itertext())


def _replace(element: Element, text: str) -> None:
    element.clear(keep_tail=True)
    element.text = text
    if element.tag not in BLOCK_TAGS:
        element.tag = "span"
