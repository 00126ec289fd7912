"""A piece of a document, and where in its file each part of it stands."""

from dataclasses import dataclass

HEADING_SEPARATOR = " > "


@dataclass(frozen=True)
class Place:
    line: int | None = None
    page: int | None = None
    locator: str = ""  # the place in words: a heading path, "sheet Q3, row 12", "slide 4"


@dataclass(frozen=True)
class Link:
    offset: int  # where the link's words start in the passage's text
    text: str
    target: str  # as the document spells it: "other.html#anchor", "#anchor", or a wiki link's "Page name"


@dataclass(frozen=True)
class TableHead:
    caption: str  # its title or unit, if the passage's heading does not hold that
    columns: tuple[str, ...]  # a column that the document does not name has ""
    is_gathered: bool = False  # all rows with this caption are one table, their cells matched by column name


@dataclass(frozen=True)
class TableRow:
    offset: int  # where the row starts in the passage's text
    cells: tuple[str, ...]  # one a column, blank ones too
    head: TableHead | None = None  # none if it goes on from the row before
    indent: int = 0  # of its label, by which a sheet shows what is part of what
    merged: tuple[int, ...] = ()  # the columns whose cell is one with that of the row above


@dataclass(frozen=True)
class Passage:
    text: str
    heading: str = ""  # the headings above it, outermost first, joined by HEADING_SEPARATOR
    places: tuple[tuple[int, Place], ...] = ((0, Place()),)  # the offset in `text` at which each one begins
    verbatim: bool = False  # the text's line breaks are the file's own, so lines can be counted in it
    links: tuple[Link, ...] = ()
    anchors: tuple[str, ...] = ()  # names by which links point at this passage
    rows: tuple[TableRow, ...] = ()  # the cells of the table rows that begin in it

    @property
    def titled_text(self) -> str:
        """What the encoders read."""
        return f"{self.heading}\n{self.text}" if self.heading else self.text

    def place_at(self, offset: int = 0) -> Place:
        start, place = next(entry for entry in reversed(self.places) if entry[0] <= offset)
        if self.verbatim and place.line is not None:
            return Place(place.line + self.text.count("\n", start, offset), place.page, place.locator)
        return place
