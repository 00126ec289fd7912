import pytest

from realm_cli.text.sentences import sentence_spans


@pytest.mark.parametrize(
    ("gap", "sentences"),
    [
        (" ", ["J. R. Smith met Dr. Jones in St. Louis.", "He lived at No. 5 for 3.5 years."]),
        (" ", ["It is sold in the U.S. Virgin Islands, e.g. Saint Croix.", "Why?", "Nobody knows!"]),
        (" ", ["She moved to the U.S.", "The move was hard."]),
        (" ", ['He said "Stop."', "They stopped.[3]", "It was 1989.", "1990 came."]),
        (" ", ["Set it to one.", "max_wal_size grows then."]),
        (" ", ["It is between ARDEN, INC. (Seller) and TAVIN LTD.", "The fee is due."]),
        (" ", ["He said no.", "She left."]),
        (" ", ["A line that is\nwrapped goes on until page\n12.", "So it ends."]),
        ("", ["今日は晴れです。", "「明日は雨？」", "はい"]),
        ("\n\n", ["No full stop", "next paragraph"]),
        ("\n", ["Steps:", "1. Open the\n   box", "2. Close it", "- a bullet", "* another"]),
        ("\n", ["Before", "| Note: One. Two! Three. | Id: 4 |", "a. B | c. D", "after"]),
    ],
)
def test_sentences(gap, sentences):
    text = f" {gap.join(sentences)}\n"
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


def test_white_space_holds_no_sentence():
    assert sentence_spans("") == sentence_spans(" \n\n ") == []
