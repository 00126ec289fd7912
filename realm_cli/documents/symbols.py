"""Ticks and bullets that documents draw with letters of the Wingdings font."""

TICKED, UNTICKED = "☒", "☐"

WINGDINGS = str.maketrans(
    dict.fromkeys("þýx", TICKED)
    | dict.fromkeys("¨opqr", UNTICKED)
    | dict.fromkeys("§·Øl", "•")
    | {"ü": "✓", "û": "✗"}
)
# Word keeps a symbol font's letters in Unicode's private area, from U+F000.
PRIVATE_SYMBOLS = {0xF000 + code: sign for code, sign in WINGDINGS.items() if code > 0x7F}
