"""How a place in a file is shown."""

from typing import TYPE_CHECKING

from realm_cli.cli.common import short_path, styled

if TYPE_CHECKING:
    from rich.text import Text

    from realm_cli.reasoning.events import Citation


def place_text(citation: "Citation") -> "Text":
    """`path:line` or `path p.N`, then the place in words."""
    where = short_path(citation.path)
    if citation.page is not None:
        where += f" p.{citation.page}"
    elif citation.line is not None:
        where += f":{citation.line}"
    adds_nothing = citation.locator in ("", f"page {citation.page}")
    link = styled(where, f"cyan link {citation.path.as_uri()}")  # a terminal without links ignores it
    return styled("") + link + styled("" if adds_nothing else f"  {citation.locator}", "dim")


def one_line(text: str, width: int | None = None) -> str:
    flat = " ".join(text.split())
    return flat if width is None or len(flat) <= width else f"{flat[: width - 1].rstrip()}…"
