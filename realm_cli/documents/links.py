"""Links between documents, and the names that they point at."""

import re

_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")


def is_local(target: str) -> bool:
    return target not in ("", "#") and not _EXTERNAL.match(target)


def slug(heading: str) -> str:
    """The anchor that GitHub and most site generators give a heading."""
    return re.sub(r"[^\w\- ]", "", " ".join(heading.lower().split())).replace(" ", "-")
