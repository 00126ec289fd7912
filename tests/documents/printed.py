"""Small PDFs, drawn as a test describes them. y is measured from the top of the page."""


def at(x, y, text, size=10, bold=False):
    escaped = text.replace("(", r"\(").replace(")", r"\)")
    return f"BT/{'B' if bold else 'F'} {size} Tf {x} {792 - y} Td({escaped})Tj ET\n"


def rule(left, y, right):
    return f"{left} {792 - y} m {right} {792 - y} l S\n"


def wall(x, top, bottom):
    return f"{x} {792 - top} m {x} {792 - bottom} l S\n"


def grid(rows, xs, top=200, step=14, bold_rows=0):
    return "".join(
        at(x, top + step * index, cell, bold=index < bold_rows)
        for index, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=False)
        if cell
    )


def pdf(*pages, bookmark=None, page_entries=""):
    """A page is a list of lines, or what `at`, `rule` and `grid` give. The bookmark is to the first."""
    kids = " ".join(f"{5 + 2 * index} 0 R" for index in range(len(pages)))
    fonts = "".join(
        f"/{key}<</Type/Font/Subtype/Type1/BaseFont/{name}>>"
        for key, name in (("F", "Helvetica"), ("B", "Helvetica-Bold"))
    )
    objects = [
        f"<</Type/Catalog/Pages 2 0 R{'/Outlines 3 0 R' if bookmark else ''}>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</First 4 0 R/Last 4 0 R>>",
        f"<</Title({bookmark})/Parent 3 0 R/Dest[5 0 R/Fit]>>",
    ]
    for page in pages:
        stream = page if isinstance(page, str) else grid([[line] for line in page], [50], top=42, step=12)
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents {len(objects) + 2} 0 R"
            f"/Resources<</Font<<{fonts}>>>>{page_entries}>>",
            f"<</Length {len(stream)}>>stream\n{stream}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R>>\n%%EOF"
