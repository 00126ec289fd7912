"""What a prompt is made of."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Markup:
    """Text of our own in which control tokens count. A plain `str` is only ever read as text."""

    text: str


Part = str | Markup
