"""Worked examples of queries, sub-questions and rewordings. All their names are invented."""

_RACES = """[1] regatta.csv: table races, all 4 rows
row_id|date|boat|club|result|points
1|2021-05-02|Kestrel|Ayr|W 3-1|40
2|2021-05-09|Wren|Oban|L 0-2|31
3|2021-06-13|Tern|Ayr|L 1-2|12
4|2022-04-03|Skua (MUL)|Mull|W 2-0|35"""
_ASKED_OF_RACES = {
    "which boat scored the most points?": "boat, points FROM races ORDER BY points DESC LIMIT 1",
    "what is the total number of races lost at the regatta?": "COUNT(*) FROM races WHERE result LIKE 'L%'",
    "who is listed just before tern?": "boat FROM races WHERE row_id = "
    "(SELECT row_id FROM races WHERE boat = 'Tern') - 1",
    "who scored less, kestrel or wren?": "boat, points FROM races WHERE boat IN ('Kestrel', 'Wren') "
    "ORDER BY points LIMIT 1",
    "which club has the most boats?": "club, COUNT(*) FROM races GROUP BY club "
    "ORDER BY COUNT(*) DESC LIMIT 1",
    "how many more points did kestrel get than skua?": "(SELECT points FROM races WHERE boat = 'Kestrel') - "
    "(SELECT points FROM races WHERE boat LIKE 'Skua%')",
    "which other boat is from the same club as tern?": "boat FROM races WHERE boat != 'Tern' AND club = "
    "(SELECT club FROM races WHERE boat = 'Tern')",
    "What is the entry fee?": "'no such column'",
    "how many points were scored in 2021?": "SUM(points) FROM races WHERE date LIKE '2021%'",
    "which is the last boat?": "boat FROM races ORDER BY row_id DESC LIMIT 1",
    "how many boats are there?": "COUNT(*) FROM races",
}
QUERIES = [
    (f"Question: {question}" if at else f"{_RACES}\n\nQuestion: {question}", f"SELECT {query}")
    for at, (question, query) in enumerate(_ASKED_OF_RACES.items())
]

# The model is made to begin its own reply with these. Shown them in a request, it only repeats the question.
SUB_QUESTIONS = """Question: In which town was the author of Salt Orchard born?
- Who is the author of Salt Orchard? Ines Valdry
- In which town was Ines Valdry born? unknown

Question: Which is heavier, the K2 valve or the K5?
- What is the weight of the K2 valve? 3 kg
- What is the weight of the K5 valve? unknown

Question: Can I bring my dog to work?
- Are pets or animals allowed in the office? unknown

Question: what's the top speed of the engine that the Quillon uses
- Which engine does the Quillon use? the TX9
- What is the maximum speed of the TX9? unknown

Question: {question}
-"""

# An earlier question and its answer, a follow-up, and that reworded.
REWORDINGS = [
    (("Who wrote Salt Orchard?", "Ines Valdry"), "and when did she die?", "When did Ines Valdry die?"),
    (("How much is the K2 valve?", "40 euros"), "what about the K5?", "How much is the K5 valve?"),
    (("Who built Norrow Mill?", "Odo Brell"), "how do I claim expenses?", "How do I claim expenses?"),
    (("Is there a bike scheme?", "Yes"), "go on", "Explain the bike scheme in detail."),
    (("Who makes the Quillon router?", "Tavin Labs"), "how heavy is it?", "How heavy is the Quillon router?"),
    (("Can tenants keep a dog?", "No"), "how come?", "Why can tenants not keep a dog?"),
    (("What is the rent for flats?", "900 euros"), "and for garages?", "What is the rent for garages?"),
    (("Who bought Tavin Labs?", "Arden Group"), "when?", "When did Arden Group buy Tavin Labs?"),
]
