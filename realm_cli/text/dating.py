"""The dates that a document gives to itself and to its sections, as against those that it only mentions."""

import re
from collections.abc import Sequence
from pathlib import PurePosixPath

from realm_cli.text.dates import Period, find_dates

_FIRST_LINES = 12
_OPENING_CHARACTERS = 1500
_MOST_WORDS_BESIDE_A_DATE = 3  # "Lisbon, 3 May 2024" dates a letter; a sentence with a date in it does not
_LABEL = re.compile(
    r"^\W{0,4}(?:date|datum|fecha|sent|published|(?:last[ _-])?(?:updated|revised|modified))\W{0,3}[:=](.+)",
    re.IGNORECASE | re.MULTILINE,
)
_SELF_DATING = re.compile(
    r"\bthis\b[^.]{0,160}?\b(?:dated|made|entered into|effective)\b(?=([^.]{0,70}))", re.IGNORECASE
)


def dates_of_passages(relative: str, passages: Sequence[tuple[str, str]]) -> list[Period | None]:
    """For each heading and text of a file: the date of its section, or else that of the file."""
    named = _date_in_name(relative)
    sections = _section_dates(passages)
    if len(set(sections) - {None}) > 1 and not (named and named.is_day):  # a changelog, a diary, a mailbox
        return sections
    opening = "\n".join(text for _, text in passages[:3])[:_OPENING_CHARACTERS]
    title = passages[0][0] if passages else ""
    return [_date_of_file(named, title, opening)] * len(passages)


def _date_of_file(named: Period | None, title: str, opening: str) -> Period | None:
    # A name may carry the day on which a contract was filed or scanned, so its own word comes first.
    declared = [_exact_date(match[1]) for match in _SELF_DATING.finditer(opening)]
    labelled = [_exact_date(value) for value in _LABEL.findall(opening)]
    lines = [line for line in opening.splitlines() if line.strip()][:_FIRST_LINES]
    in_order_of_trust = [
        *declared[:1],
        named if named and named.is_day else None,
        *labelled,
        _exact_date(title),
        named if named and not named.is_year else None,
        *map(_date_line, lines),
        named,
    ]
    return next(filter(None, in_order_of_trust), None)


def _date_in_name(relative: str) -> Period | None:
    """The most exact one in the file's name or its folders; of equals, the last."""
    periods = [written.period for written in find_dates(str(PurePosixPath(relative).with_suffix("")))]
    return min(reversed(periods), key=lambda period: period.last - period.first, default=None)


def _section_dates(passages: Sequence[tuple[str, str]]) -> list[Period | None]:
    """A date in a heading, or on a line of its own such as a mail's header, holds until the section ends."""
    dates: list[Period | None] = []
    current, under = None, ""
    for heading, text in passages:
        label = _LABEL.search(text) if not text.startswith("|") else None  # a table's column dates a row
        if own := _exact_date(heading, innermost=True) or (label and _exact_date(label[1])):
            current, under = own, heading
        elif not heading.startswith(under):
            current = None
        dates.append(current)
    return dates


def _exact_date(text: str, innermost: bool = False) -> Period | None:
    """The first or last day or month in the text. A year alone is too often something else."""
    periods = [written.period for written in find_dates(text) if not written.period.is_year]
    return periods[-1 if innermost else 0] if periods else None


def _date_line(line: str) -> Period | None:
    found = find_dates(line)
    if len(found) != 1 or line.startswith("|") or line.rstrip().endswith("."):
        return None
    beside = re.findall(r"\w+", line[: found[0].start] + " " + line[found[0].end :])
    is_labelled_otherwise = ":" in line[: found[0].start]  # "Due: 3 May 2024"
    return None if is_labelled_otherwise or len(beside) > _MOST_WORDS_BESIDE_A_DATE else _exact_date(line)
