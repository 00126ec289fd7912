import random
import re
import textwrap

import pytest

from realm_cli.documents.tables import tables_in
from tests.documents.printed import at, grid, pdf, rule, wall

STORIES = [
    f"The {thing} by the old mill will stay closed until the oak rails have been put back in their places, "
    f"and those who use the {thing} should follow the signed path by the orchard for now."
    for thing in ("bridge", "garden", "stairs")
]
FEES = [["Boat", "Day", "Week"], ["Canoe", "12", "60"], ["Punt", "", "90"], ["Skiff", "20", ""]]


def lines(passages):
    return [line for passage in passages for line in passage.text.split("\n") if line]


@pytest.mark.parametrize("count", [2, 3])
def test_columns_drawn_row_by_row_are_read_downwards(read, count):
    rows = zip(*(textwrap.wrap(story, 34) for story in STORIES[:count]), strict=True)
    assert lines(read("a.pdf", pdf(grid(rows, [40, 220, 400], step=12)))) == STORIES[:count]


def test_columns_whose_lines_begin_with_capitals(read):
    left = [
        "Die Kirche bleibt im Mai zu. Die",
        "Arbeiten dauern zwei oder drei",
        "Wochen. Bitte folgen Sie dem",
    ]
    right = ["Der Chor probt am Montag. Die", "Noten liegen wie immer bei", "Frau Ames. Bringen Sie einen"]
    page = grid(zip([*left, "Schild."], [*right, "Stift mit."], strict=True), [40, 300], step=12)
    found = lines(read("a.pdf", pdf(page)))
    assert [text.split()[-1] for text in found] == ["Schild.", "mit."]


def test_headings_are_ranked_by_their_type(read):
    page = (
        at(50, 100, "Boats", 16) + at(50, 130, "Oars", bold=True) + at(50, 145, "They are kept in the shed.")
    )
    page += at(50, 170, "Sails", bold=True) + at(50, 185, "They are kept dry.") + at(50, 220, "Fees", 16)
    page += at(50, 250, "Total due: 40", bold=True)
    assert [(passage.heading, passage.text) for passage in read("a.pdf", pdf(page))] == [
        ("Boats > Oars", "They are kept in the shed."),
        ("Boats > Sails", "They are kept dry."),
        ("Fees", "Total due: 40"),
    ]


def test_a_sentence_over_a_page_break_is_whole_and_knows_both_pages(read):
    first, second = read("a.pdf", pdf(["If it leaks you must"], ["close the valve. Then ring us."]))
    assert (first.text, second.text) == ("If it leaks you must close the valve.", "Then ring us.")
    assert [first.place_at(first.text.index(word)).page for word in ("must", "close")] == [1, 2]


def test_figures_that_change_from_page_to_page_are_no_footer(read):
    pages = [at(50, 300, "Thank you.") + at(50, 760, f"Invoice {number}") for number in range(101, 106)]
    assert sum("Invoice" in passage.text for passage in read("a.pdf", pdf(*pages))) == 5


@pytest.mark.parametrize("unit", ["(in millions)", "$ and shares in millions"])
def test_a_statement_row_carries_its_years_and_unit(read, unit):
    page = at(50, 160, unit) + at(300, 186, "Year ended 30 June") + rule(280, 189, 420)
    page += grid(
        [["", "2023", "2024"], ["Sales", "1,200", "1,350"], ["Costs", "(700)", "(820)"]], [50, 290, 380]
    )
    assert (
        lines(read("a.pdf", pdf(page)))[-1]
        == f"| Costs | 2023: (700) | 2024: (820) | Year ended 30 June, {unit.strip('()')} |"
    )


def test_a_statement_goes_on_after_labels_that_have_no_figures(read):
    labels = [[label] for label in ("Pledges", "Equity", "Shares:", "Class A", "Class B")]
    rows = [["", "2023", "2024"], ["Cash", "12", "15"], *labels, ["Issued", "7", "8"], ["Reserve", "3", "4"]]
    assert lines(read("a.pdf", pdf(grid(rows, [50, 290, 380]))))[-1] == "| Reserve | 2023: 3 | 2024: 4 |"


def test_a_wide_name_over_narrow_figures(read):
    page = at(400, 186, "Stores in the north") + grid([["Leeds", "24"], ["York", "27"]], [50, 470])
    assert lines(read("a.pdf", pdf(page)))[-1] == "| York | Stores in the north: 27 |"


def test_close_cells_in_a_grid(read):
    rows = [["Ash", "Ash", "Ash", "Ash"], ["Elm", "Elm", "Elm", "Elm"]]
    page = grid(rows, [50, 80, 110, 140]) + "".join(wall(x, 188, 220) for x in range(45, 170, 30))
    assert lines(read("a.pdf", pdf(page)))[-1] == "| Elm | Elm | Elm | Elm |"


@pytest.mark.parametrize("on_next_page", [False, True])
def test_another_table_does_not_take_the_names_of_the_one_before(read, on_next_page):
    xs = [50, 200, 300]
    first = grid([["Plant", "Site", "Owner"], ["Leek", "North", "Ida"], ["Kale", "South", "Kit"]], xs)
    second = grid([["Item", "Room", "Paid by"], ["Hoe", "Shed", "Ida"], ["Rake", "Barn", "Kit"]], xs, top=270)
    content = pdf(first, second) if on_next_page else pdf(first + second)
    assert lines(read("a.pdf", content))[-1] == "| Item: Rake | Room: Barn | Paid by: Kit |"


@pytest.mark.parametrize("cells", ["1234", ["Ida", "Kit", "Bo", "Cy"]], ids=["figures", "words"])
def test_a_header_of_two_levels(read, cells):
    page = at(225, 186, "North") + at(425, 186, "South")
    page += grid([["Crop", "In", "Out", "In", "Out"], ["Oats", *cells]], [50, 200, 270, 400, 470])
    assert lines(read("a.pdf", pdf(page))) == [
        "| Crop: Oats | North In: {} | North Out: {} | South In: {} | South Out: {} |".format(*cells)
    ]


@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_goes_on_over_the_page(read, repeated):
    xs = [50, 200, 300]
    passages = read("a.pdf", pdf(grid(FEES[:2], xs), grid(FEES[:repeated] + FEES[2:], xs)))
    assert lines(passages)[1:] == ["| Boat: Punt | Week: 90 |", "| Boat: Skiff | Day: 20 |"]
    (table,) = tables_in(passages)
    assert [table.columns, *table.rows] == FEES
    assert [place.page for place in table.places] == [1, 2, 2]


def test_ruled_cells_of_several_lines(read):
    rows = [
        ["Task", "Who", "How"],
        ["Locking up", "Evening", "Turn both keys."],
        ["", "Warden", "Set the alarm."],
    ]
    rows += [["Heating", "Steward", "Use the dial."]]
    page = grid(rows, [50, 200, 300], bold_rows=1) + "".join(rule(45, y, 450) for y in (189, 203, 231, 245))
    assert lines(read("a.pdf", pdf(page))) == [
        "| Task: Locking up | Who: Evening Warden | How: Turn both keys. Set the alarm. |",
        "| Task: Heating | Who: Steward | How: Use the dial. |",
    ]


def test_labels_down_the_side_are_no_header(read):
    page = grid([["Customer", "Kestrel Trust"], ["Site", "North Quay"], ["Amount", "420"]], [50, 200])
    assert lines(read("a.pdf", pdf(page)))[1] == "| Site | North Quay |"


def test_struck_words_are_left_out_and_underlined_ones_stay(read):
    page = (
        at(50, 200, "Pay")
        + at(71, 200, "50")
        + at(85, 200, "40 today.")
        + rule(71, 197, 82)
        + rule(85, 201.5, 96)
    )
    assert lines(read("a.pdf", pdf(page))) == ["Pay 40 today."]


def test_ticks_stand_beside_their_options(read):
    boxes = "".join(
        f"<</Subtype/Widget/FT/Btn/AS/{state}/Rect[{x} 590 {x + 10} 600]>>"
        for x, state in ((50, "Off"), (150, "Yes"))
    )
    page = at(63, 200, "Fish") + at(163, 200, "Vegan")
    assert lines(read("a.pdf", pdf(page, page_entries=f"/Annots[{boxes}]"))) == ["☐ Fish ☒ Vegan"]


def test_a_table_printed_sideways(read):
    page = "0 1 -1 0 800 0 cm\n" + grid(FEES, [50, 200, 300])
    assert lines(read("a.pdf", pdf(page)))[0] == "| Boat: Canoe | Day: 12 | Week: 60 |"


@pytest.mark.parametrize("seed", range(30))
def test_no_word_is_lost_wherever_it_stands(read, seed):
    chance = random.Random(seed)
    spots = [(x, y) for x in range(40, 560, 65) for y in range(120, 300, 13) if chance.random() < seed / 30]
    words = [chance.choice(("w{}x", "W{}x", "7{}1")).format(number) for number in range(len(spots) + 1)]
    page = "".join(
        at(*spot, word, bold=chance.random() < 0.2)
        for spot, word in zip([(40, 110), *spots], words, strict=True)
    )
    found = re.findall(r"\w+", " ".join(passage.titled_text for passage in read("a.pdf", pdf(page))))
    assert set(words) <= set(found)
