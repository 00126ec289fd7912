"""Office's equations and MathML, written on one line: d=(a+b)/2, x^2."""

from realm_cli.documents.formats.html_text import Element

# How each structure writes its parts, which come in the order of the file.
_PATTERNS = {
    **dict.fromkeys(("f", "mfrac"), "{}/{}"),
    **dict.fromkeys(("sSup", "msup", "limUpp"), "{}^{}"),
    **dict.fromkeys(("sSub", "msub", "limLow", "munder"), "{}_{}"),
    **dict.fromkeys(("sSubSup", "msubsup", "munderover"), "{}_{}^{}"),
}
_SEPARATORS = {"m": "; ", "mr": ", ", "eqArr": "; ", "func": " ", "mtable": "; ", "mtr": ", "}


def equation_text(element: Element) -> str:
    name = _name(element)
    if len(element) == 0:
        return element.text or ""
    parts = [
        equation_text(child) for child in element if not _name(child).endswith(("Pr", "del", "annotation"))
    ]
    if name in _PATTERNS and len(parts) == _PATTERNS[name].count("{}"):
        return _PATTERNS[name].format(*map(_grouped, parts))
    if name == "d":
        return (
            _sign(element, "begChr", "(")
            + _sign(element, "sepChr", "|").join(parts)
            + _sign(element, "endChr", ")")
        )
    if name == "msqrt":
        return "√" + _grouped("".join(parts))
    if name in ("rad", "mroot") and len(parts) == 2:
        degree, base = parts if name == "rad" else parts[::-1]
        return f"{_grouped(base)}^(1/{degree})" if degree else "√" + _grouped(base)
    if name == "nary" and len(parts) == 3:
        limits = "".join(mark + _grouped(limit) for mark, limit in zip("_^", parts, strict=False) if limit)
        return f"{_sign(element, 'chr', '∫')}{limits} {parts[2]}"
    return _SEPARATORS.get(name, "").join(parts)


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else "annotation"


def _grouped(text: str) -> str:
    is_whole = len(text) == 1 or text.isalpha() or text.replace(".", "").isdigit()
    is_bracketed = text.startswith("(") and text.find(")") == len(text) - 1
    return text if is_whole or is_bracketed else f"({text})"


def _sign(element: Element, setting: str, default: str) -> str:
    found = element.find(f"{{*}}{_name(element)}Pr/{{*}}{setting}")
    return default if found is None else next(iter(found.attrib.values()), "")
