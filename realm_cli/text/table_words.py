"""Words by which a table names its columns, its unit and its totals."""

# ruff: noqa: SIM905
# A list of short words reads better as one string than as a line for each.

import re

_COLUMN_WORDS = frozenset(
    """account action address age amount answer area assignee author balance brand budget capital category
    city class client code colour color comment company contact cost count country course currency customer
    date day deadline default definition department description detail district due duration email employee
    end event example expense feature field floor format function grade group hour id item job key kind
    label language lead leader level location manager meaning member method model month name no note number
    option organisation organization owner parameter part party person phone place player position price
    priority product project property purpose qty quantity question rank rate rating reason ref reference
    region remark responsibility result role room score section service setting site size source start state
    status step subject summary supplier surname symbol task team term time title topic total town translation
    type unit url user value vendor venue version website week year
    adresse bemerkung beschreibung betrag datum ort preis stadt wert nom prénom ville prix pays valeur
    nombre fecha ciudad precio descripción valor nome città cidade descrizione naam plaats""".split()
)
_WORD = re.compile(r"[^\W\d_][a-zà-ÿ]+|[^\W\d_]+")  # also the parts of firstName and first_name
_LONGEST_NAME = 4  # words
_TOTAL = re.compile(
    r"\b(?:(?:grand |sub[- ]?|sous-)?total(?:s|e|es|i)?|sum|overall|average|mean|(?:ins)?gesamt\w*|\w*summe"
    r"|(?:sub)?totaal|suma|итого|(?:balance )?(?:carried|brought) forward|closing balance|übertrag)\b"
    r"|合計|合计|总计|小計|小计",
    re.IGNORECASE,
)
_BESIDE_A_TOTAL = re.compile(r"^\W*(?:(?:for|of)\s+)?|[\s:–-]+$", re.IGNORECASE)
_PART = re.compile(r"\W*(?:of which|thereof|davon|dont|waarvan|di cui)\b", re.IGNORECASE)
_DITTO = re.compile(r"""["”“〃]|''|-"-|ditto|do\.|idem""", re.IGNORECASE)
_DATE_WORD = re.compile(
    "date|dated|fecha|data|day|dt|when|posted|booked|buchungstag|valuta|日付|日期", re.IGNORECASE
)
_NOT_OF_THE_ROW = re.compile(
    r"birth|\bborn\b|\bdob\b|\bdue\b|expir|deadline|renew|\buntil\b|\bends?\b|\bnext\b|geburt|fällig",
    re.IGNORECASE,
)
_CODE_WORDS = frozenset(
    """version ver release revision build firmware clause subclause section subsection article paragraph para
    chapter rule wbs code abschnitt ziffer kapitel artikel versión versione versie""".split()
)
# These head measurements too: "Control" beside "Treatment", "No" beside "Yes".
_LOOSE_CODE_WORDS = frozenset(
    "requirement control criterion item step task id ref reference rev no nr pos number".split()
)
_QUANTITY = re.compile(
    r"\b(?:amount|price|cost|fee|total|sum|balance|value|rate|score|weight|hour|qty|quantity|average|per|cross"
    r"|betrag|preis|prix|precio)s?\b|[%$£€]"
)
_RATE = re.compile(
    r"\b(?:price|rate|per|each|unit|hourly|daily|percent(?:age)?|\w*preis|prix|precio)s?\b|[%/]"
)
_PERIOD_WORDS = frozenset("year quarter month week day period jahr année año".split())

_SCALE = r"(?:thousand|million|billion)s?"
_UNIT_NOTE = re.compile(
    rf"\([^()\d]{{0,60}}\b(?:{_SCALE}|000'?s)\b[^()]{{0,120}}\)"
    rf"|^(?:(?:[\w$£€]+ ){{0,4}}in|[^\w\s(]+(?: in)?) {_SCALE}\b[^.:]{{0,80}}$"
    r"|^\(?[$£€] ?(?:['’]?000s?|m|bn)\)?$",
    re.IGNORECASE,
)


def is_column_word(text: str) -> bool:
    """Whether it ends as the name of a column or a form's label often does: "Start date", "Paid by"."""
    words = _WORD.findall(text.partition("(")[0])
    last = words[-1].lower() if 0 < len(words) <= _LONGEST_NAME else ""
    return (
        (last in ("by", "at", "to", "from") and len(words) > 1)
        or last in _COLUMN_WORDS
        or last.removesuffix("s") in _COLUMN_WORDS
    )


def unit_note(text: str) -> str:
    """Such as "in millions, except per share data", or "" if the text has none."""
    notes = _UNIT_NOTE.findall(text)
    return notes[-1].strip("()") if notes else ""


def names_a_total(text: str) -> bool:
    """Whether it could label a row that sums up others. "Total" is a company too, so this is no proof."""
    return _TOTAL.search(text) is not None


def names_an_average(text: str) -> bool:
    return re.search(r"average|mean|overall", text, re.IGNORECASE) is not None


def what_is_totalled(text: str) -> str:
    """ "Marketing", of "Total for Marketing". A bare "Subtotal" gives ""."""
    return _BESIDE_A_TOTAL.sub("", _TOTAL.sub("", text))


def names_a_part(text: str) -> bool:
    """As "of which rent" does: the row above has counted it."""
    return _PART.match(text) is not None


def is_ditto(text: str) -> bool:
    return _DITTO.fullmatch(text) is not None


def names_dates(heading: str) -> bool:
    return any(
        _DATE_WORD.fullmatch(word) or word.lower().endswith("datum") for word in _WORD.findall(heading)
    )


def could_date_a_row(heading: str) -> bool:
    """A day of birth or a deadline is not when the row was written."""
    return _NOT_OF_THE_ROW.search(heading.replace("_", " ")) is None


def names_codes(heading: str) -> bool:
    """As "Clause", "App version" and "Section number" do."""
    words = [
        word for word in map(str.lower, _WORD.findall(heading)) if word not in ("number", "no", "nr", "id")
    ]
    return words[-1] in _CODE_WORDS if words else heading.strip() in ("#", "§")


def may_name_codes(heading: str) -> bool:
    return not _LOOSE_CODE_WORDS.isdisjoint(_WORD.findall(heading.lower())[-1:])


def names_a_quantity(heading: str) -> bool:
    """As "Cost per item" does, and "Cost code" does not."""
    said = heading.lower().replace("_", " ")
    return _QUANTITY.search(said) is not None and not said.endswith(("code", " id", "no", "no."))


def names_a_rate(heading: str) -> bool:
    """A figure that may hold for each of several things, where an amount would be shared by them."""
    return _RATE.search(heading.lower().replace("_", " ")) is not None and not names_a_total(heading)


def names_labels(heading: str) -> bool:
    """Numbers that name something: a year, an invoice's number."""
    is_period = not _PERIOD_WORDS.isdisjoint(_WORD.findall(heading.lower())[-1:])
    return (is_period or names_codes(heading) or may_name_codes(heading)) and not names_a_quantity(heading)
