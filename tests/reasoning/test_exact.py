"""What a claim must take from the evidence to the letter."""

import pytest

from realm_cli.reasoning.checking.exact import lacking, lacking_name


@pytest.mark.parametrize(
    ("claim", "evidence", "is_lacking"),
    [
        ("It is 25 weeks.", "It is 25 days.", True),
        ("It is 5.2.", "It is 2.5.", True),
        ("It was built in 1951.", "It was built in 1950.", True),
        ("It takes 5 runs.", "It takes five runs.", False),
        ("It costs $2.5 million.", "It costs $2,500,000.", False),
        ("It holds 1GB.", "It holds 1 GB.", False),
        ("It lasts 2 weeks.", "It lasts 14 days.", False),
        ("It costs 1,200 euros.", "Es kostet 1.200 €.", False),
        ("Notice is 6 months.", "Notice is six (6) months.", False),
        ("It ends on March 5, 2019.", "It ends on 2019-03-05.", False),
        ("It ends on 3 May 1950.", "It ends May 3rd, 1950.", False),
        ("It ends on 3 May 1950.", "It begins on 3 June 1950 and ends on 9 May 1950.", True),
        ("It weighs 3912 tonnes.", "One is from 1950, the other from 1962.", True),
        ('It was "directed by Brian DePalma".', "It was directed by Bruce Beresford.", True),
        ("It was “Directed by Bruce Beresford.”", "It was directed by\nBruce Beresford in 1989.", False),
        ("Pass --no-passwords.", "Pass --no-role-passwords to omit passwords.", True),
    ],
)
def test_figures_dates_and_quotations_must_be_the_evidences_own(claim, evidence, is_lacking):
    assert bool(lacking(claim, evidence)) is is_lacking


@pytest.mark.parametrize(
    ("figure", "result", "is_lacking"),
    [
        ("33.3%", "0.333333", False),
        ("$1.2 million", "1234567", False),
        ("$1.1 million", "1234567", True),
        ("17", "16.4", True),
    ],
)
def test_a_computed_result_may_be_rounded_to_its_own_last_digit(figure, result, is_lacking):
    assert bool(lacking(f"It is {figure}.", "", result)) is is_lacking


@pytest.mark.parametrize(("part", "lacks"), [("Section 6.1", None), ("Annex Two", "“Annex Two”")])
def test_the_word_before_a_clause_number_is_no_name(part, lacks):
    assert lacking_name(f"It is set out in {part}.", "6.1 Records are kept for a year.") == lacks


@pytest.mark.parametrize(("name", "is_lacking"), [("allow_redirects", False), ("follow_redirects", True)])
def test_a_name_in_code_is_not_backed_by_its_words_in_prose(name, is_lacking):
    assert bool(lacking(f"Set {name} to False.", r"To follow redirects, see allow\_redirects.")) is is_lacking
