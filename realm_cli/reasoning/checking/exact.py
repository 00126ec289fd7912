"""What a claim must take from the evidence to the letter: figures, dates, quotations and names."""

import math
import re
from collections.abc import Sequence

from realm_cli.text.dates import find_dates
from realm_cli.text.figures import Figure, figures_claimed, figures_given
from realm_cli.text.folding import fold
from realm_cli.text.wording import is_negative, names_in, terms
from realm_cli.text.words import identifiers, share_held

_QUOTED = re.compile(r'["“„«「]([^"“”„«»「」]+)["”“»」]')
_FLAG = re.compile(r"(?<![\w-])--[a-z][\w-]+")
_ABBREVIATION = re.compile(r"[A-Z]{2,6}s?")  # a model makes its own
_DECIMAL = re.compile(r"\d+\.\d+")  # it looks like a version, but is checked as a figure, and may be rounded
# A document gives only the number.
_PART = re.compile(r"\b(?:Section|Article|Clause|Paragraph|Page)s?(?= \d)")
_ROOT = 4  # letters: "Latvia" is backed by "Latvian"
_SAME_WORDS = 0.9
_SCALES = (1, 100, 1e3, 1e6, 1e-3, 1e-6)  # in which a result may be given: as a percentage, or in millions


def lacking(claim: str, known: str, results: str = "") -> str | None:
    """The first figure, date or quotation that is not known, in words. Computed `results` may be rounded."""
    return lacking_figure(claim, known, results) or _lacking_words(claim, f"{known}\n{results}")


def lacking_figure(claim: str, known: str, results: str = "") -> str | None:
    known = f"{known}\n{results}"
    given, computed = figures_given(known), figures_claimed(results)
    for figure in figures_claimed(claim):
        if not figure.is_in(given) and not any(_is_rounded(figure, result) for result in computed):
            return f"the figure {figure.text}" + (" with that unit" if figure.text in known.lower() else "")
    return _lacking_date(claim, known)


def lacking_name(claim: str, known: str) -> str | None:
    held = {term[:_ROOT] for term in terms(f"{known} {re.sub(r'[_/.]', ' ', known)}")}
    for name in names_in(_PART.sub(lambda part: part[0].lower(), claim)):
        is_exempt = _ABBREVIATION.fullmatch(name) or _DECIMAL.fullmatch(name)
        if not is_exempt and not {term[:_ROOT] for term in terms(name)} <= held:
            return f"“{name}”"
    return None


def is_reversed(claim: str, sentences: Sequence[str]) -> bool:
    """It has the words of some of these, but with a "not" put in or left out."""
    alike = [each for each in sentences if share_held(terms(claim), terms(each)) >= _SAME_WORDS]
    return bool(alike) and all(is_negative(each) != is_negative(claim) for each in alike)


def has_words(text: str, quotation: str) -> bool:
    """Letter for letter, whatever the spacing and punctuation. An ellipsis may stand for any words."""
    held = _letters(text)
    return all(_letters(part) in held for part in re.split(r"…|\.\.\.", quotation))


def _lacking_words(claim: str, known: str) -> str | None:
    spelled = [term[0] for term in identifiers(claim) if not re.search(r"\d", term[0])]
    literal = _QUOTED.findall(claim) + spelled + _FLAG.findall(claim)
    lacked = [words for words in literal if not has_words(known, words)]
    # "Follow redirects" does not make follow_redirects a name. Markdown may escape the underscore.
    plain = known.replace("\\", "").lower()
    lacked += [name for name in re.findall(r"[a-z]+(?:_[a-z]+)+", claim) if name not in plain]
    return f"“{lacked[0].strip()}”" if lacked else None


def _is_rounded(figure: Figure, result: Figure) -> bool:
    """To its own last digit, with two digits at least."""
    if not figure.values or not result.values or len(re.sub(r"\D", "", figure.text).lstrip("0")) < 2:
        return False
    written = figures_claimed(figure.text)[0].values[0]  # 3.2, of "3.2 million"
    rounding = 0.5001 * 10 ** -len(figure.text.partition(".")[2])
    return any(math.isclose(result.values[0] * scale, written, abs_tol=rounding) for scale in _SCALES)


def _lacking_date(claim: str, known: str) -> str | None:
    """A day that the evidence lacks, though it gives other days. Its parts alone could come from anywhere."""
    days = {written.period for written in find_dates(known) if written.period.is_day}
    for written in find_dates(claim):
        day = written.period.first
        is_given_without_year = re.search(
            rf"\b{day.day}\D{{1,8}}{day:%b}|{day:%b}\D{{1,8}}{day.day}(?!\d)", known
        )
        if days and written.period.is_day and written.period not in days and not is_given_without_year:
            return f"the date {claim[written.start : written.end]}"
    return None


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", fold(text))
