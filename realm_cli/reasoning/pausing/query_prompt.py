"""How a model is asked for a query. It is the same for every question, so it is read only once."""

INSTRUCTIONS = (
    "Write one SQLite query that answers the question. Each column is shown with a few of its many values. "
    "row_id numbers the rows from the top. Select only what is asked for. "
    "Use only the conditions that the question gives: every row is about the table's subject."
)
CALCULATE = (
    "Write that calculation in SQLite, from the figures given, as in SELECT (90 - 75) * 100 / 75 "
    "or SELECT date('2020-05-31', '-3 months')."
)

_RACES = """Table races
place: 1, 2, ...
boat_id: 204, 117, ...
boat: 'Kestrel', 'Wren', ...
club: 'Ayr', 'Oban', ...
result: 'W 3-1', 'L 0-2', ...
time: '1:02:10', '1:04:55', ...
points: 40, 31, ..."""
_INVOICES = """Table invoices
supplier: '%Tavin%', ...
date: '2021-03-02', '2021-04-19', ...
items: 3, 12, ...
amount (in $): 120.5, 80, ...
notes: 'paid late', 'credit'"""

EXAMPLES = (
    (
        f"{_RACES}\n\nQuestion: which boat scored the most points?",
        "SELECT boat FROM races ORDER BY points DESC LIMIT 1",
    ),
    (
        "Question: what is the total number of races lost at the regatta?",
        "SELECT COUNT(*) FROM races WHERE result LIKE 'L%'",
    ),
    (
        "Question: who is listed just before wren?",
        "SELECT boat FROM races WHERE row_id = (SELECT row_id FROM races WHERE boat = 'Wren') - 1",
    ),
    (
        "Question: who was faster, kestrel or wren?",
        "SELECT boat FROM races WHERE boat IN ('Kestrel', 'Wren') ORDER BY time LIMIT 1",
    ),
    (
        "Question: which club has the most boats?",
        "SELECT club FROM races GROUP BY club ORDER BY COUNT(*) DESC LIMIT 1",
    ),
    (
        "Question: how many more points did kestrel get than wren?",
        "SELECT ABS((SELECT points FROM races WHERE boat = 'Kestrel') - "
        "(SELECT points FROM races WHERE boat = 'Wren'))",
    ),
    (
        "Question: which other boat is from the same club as wren?",
        "SELECT boat FROM races WHERE boat != 'Wren' AND club = (SELECT club FROM races WHERE boat = 'Wren')",
    ),
    (
        f"{_INVOICES}\n\nQuestion: How many items did we buy from Tavin in 2021?",
        "SELECT SUM(items) FROM invoices WHERE supplier LIKE '%Tavin%' AND date LIKE '2021%'",
    ),
    ("Question: Who is the last supplier?", "SELECT supplier FROM invoices ORDER BY row_id DESC LIMIT 1"),
    ("Question: How many invoices were over $100?", "SELECT COUNT(*) FROM invoices WHERE amount > 100"),
    (
        "Question: How far apart are the largest and smallest bills?",
        "SELECT MAX(amount) - MIN(amount) FROM invoices",
    ),
    ("Question: Who sent the smallest bill?", "SELECT supplier FROM invoices ORDER BY amount LIMIT 1"),
    ("Question: Was every one for 3 items?", "SELECT IIF(MIN(items = 3), 'yes', 'no') FROM invoices"),
    ("Question: What is Tavin's phone number?", "SELECT 'no such column'"),
    ("Question: Was any paid late?", "SELECT IIF(MAX(notes = 'paid late'), 'yes', 'no') FROM invoices"),
    ("Question: How many invoices did we get?", "SELECT COUNT(*) FROM invoices"),
    (
        "Question: Which supplier came next after Tavin?",
        "SELECT supplier FROM invoices WHERE row_id = "
        "(SELECT MAX(row_id) FROM invoices WHERE supplier LIKE '%Tavin%') + 1",
    ),
)


def again(error: Exception) -> str:
    return f"That failed: {str(error).rstrip('.')}. Write a different query."
