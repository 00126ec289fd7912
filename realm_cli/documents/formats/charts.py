"""The data behind a chart in a Word or PowerPoint file, and the words of SmartArt."""

from collections.abc import Iterator

from openpyxl.styles.numbers import is_date_format
from openpyxl.utils.datetime import MAC_EPOCH, WINDOWS_EPOCH, from_excel

from realm_cli.documents.formats.html_text import Element
from realm_cli.documents.number_formats import shown


def chart_title(chart: Element) -> str:
    title = _title(chart.find("{*}chart"))
    measure = _title(chart.find(".//{*}valAx")) if chart.find(".//{*}xVal") is None else ""
    return f"{title} ({measure})" if title and measure else title or measure


def chart_rows(chart: Element) -> list[list[str]]:
    """A header, then a row for each category or point. The file holds a copy of the figures that it draws."""
    series = list(chart.iter("{*}ser"))
    names = [one.findtext("{*}tx//{*}v", "") for one in series]
    if chart.find(".//{*}xVal") is not None:
        x, y = [*map(_title, chart.iter("{*}valAx")), "", ""][:2]
        rows = [["Series", x or "x", y or "y", *["size"] * (chart.find(".//{*}bubbleSize") is not None)]]
        for name, one in zip(names, series, strict=True):
            columns = [_points(chart, one, axis) for axis in ("xVal", "yVal", "bubbleSize")]
            rows += [[name, *(column.get(index, "") for column in columns)] for index in columns[1]]
        return rows
    columns = [_points(chart, one, "cat") for one in series[:1]] + [
        _points(chart, one, "val") for one in series
    ]
    corner = _title(chart.find(".//{*}catAx")) or _title(chart.find(".//{*}dateAx"))
    indexes = sorted({index for column in columns for index in column})
    return [[corner, *names], *([column.get(index, "") for column in columns] for index in indexes)]


def diagram_texts(diagram: Element) -> Iterator[str]:
    return ("".join(text.text or "" for text in paragraph.iter("{*}t")) for paragraph in diagram.iter("{*}p"))


def _title(owner: Element | None) -> str:
    title = None if owner is None else owner.find("{*}title")
    return "" if title is None else " ".join(diagram_texts(title)) or title.findtext(".//{*}v", "")


def _points(chart: Element, series: Element, axis: str) -> dict[int, str]:
    points: dict[int, str] = {}
    # Categories may have several levels, the innermost first. An outer name holds until the next one.
    for level in series.findall(f"{{*}}{axis}//{{*}}lvl") or series.findall(f"{{*}}{axis}"):
        number_format = level.findtext(".//{*}formatCode", "General")
        is_numbers = level.find(".//{*}numCache") is not None or level.find("{*}numLit") is not None
        texts = {int(point.get("idx")): point.findtext("{*}v", "") for point in level.iter("{*}pt")}
        if is_numbers:
            texts = {index: _figure(chart, text, number_format) for index, text in texts.items()}
        outer = ""
        for index in sorted(points):
            outer = texts.get(index, outer)
            points[index] = f"{outer} {points[index]}".strip()
        points = points or texts
    return points


def _figure(chart: Element, text: str, number_format: str) -> str:
    try:
        number = float(text)
    except ValueError:  # such as #N/A
        return text
    if not is_date_format(number_format):
        return shown(number, number_format, rounded=False)
    is_from_1904 = any(flag.get("val", "1") in ("1", "true") for flag in chart.iter("{*}date1904"))
    return shown(from_excel(number, MAC_EPOCH if is_from_1904 else WINDOWS_EPOCH), number_format)
