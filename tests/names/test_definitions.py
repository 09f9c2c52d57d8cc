"""The terms that a text defines, and the names or phrases that they stand for."""

import pytest
from helpers import pipeline

from spacy_coref_rank import read
from spacy_coref_rank.names.acronyms import long_form_start
from spacy_coref_rank.names.definitions import find_definitions
from spacy_coref_rank.names.term_uses import term_uses
from spacy_coref_rank.syntax.words import Words


@pytest.fixture(scope="module")
def fast():
    return pipeline(pretrained="fast")


def spelled(text, words, place):
    return place and text[words.start_char[place[0]] : words.end_char[place[1] - 1]]


def defined(base, text):
    words = Words.from_docs([base(text)])
    return {
        spelled(text, words, found.term): spelled(text, words, found.meaning)
        for found in find_definitions(words)
    }


@pytest.mark.parametrize(
    "name",
    [
        "Norvale Foods, Inc.",
        "NORVALE FOODS, INC.",
        "Norvale (UK) Limited",
        "Norvale Foods Co., Ltd.",
        "Norvale Bank, N.A.",
        "Norvale III Investments, LLC",
        "Norvale S.p.A.",
        "Norvale Fund 2, L.P.",
        "norvale.com, Inc.",
        "iNorvale GmbH",
        "A.B. Norvale & Co. LLC",
        "482913 Ontario Ltd.",
        "Pike, Tarn & Norvale plc",
        "Harbor Savings and Loan Association",
        "Pike, Tarn and Associates, Inc.",
        "First Bank of Ruritania",
        "Norvale\nFoods  Ltd",
        "Émile de Vries",
        "Walter Penn, Jr.",
    ],
)
@pytest.mark.parametrize(
    "description",
    [
        "",
        ", a Delaware corporation",
        ", having its registered office at 12 Quay Road, Suite 4, Denver, CO 80202, USA",
        "\n\nof 12 Quay Road\n\nDover, Kent\n\n",
        " of 5 Fleet Close, London EC4M 7RD",
    ],
)
def test_a_term_finds_the_whole_name_past_a_description(base, name, description):
    text = f'It is made between {name}{description} (the "Seller"), and Orlo Ltd (the "Buyer").'
    assert defined(base, text) == {"Seller": name, "Buyer": "Orlo Ltd"}


@pytest.mark.parametrize(
    "text, expected",
    [
        ("We added green tracer protein (GTP).", {"GTP": "green tracer protein"}),
        ("The air handling unit [AHU] is new.", {"AHU": "air handling unit"}),
        ("The WHO (World Health Organization) met.", {"WHO": "World Health Organization"}),
        ("He joined the Bank of the North (BN).", {"BN": "Bank of the North"}),
        ("It is made with Orlo Ltd (the “Buyer”).", {"Buyer": "Orlo Ltd"}),
        ("It is made with Orlo Ltd (hereinafter the Buyer).", {"Buyer": "Orlo Ltd"}),
        ("It is made with Orlo Ltd (Buyer). Buyer pays.", {"Buyer": "Orlo Ltd"}),
        ("Orlo Ltd, hereinafter referred to as 'Buyer', pays.", {"Buyer": "Orlo Ltd"}),
        ('Orlo Ltd, referred to in this deed as "Buyer", pays.', {"Buyer": "Orlo Ltd"}),
        ('Orlo Ltd (number 4471, hereinafter called "Buyer") pays.', {"Buyer": "Orlo Ltd"}),
        (
            'It is between Orlo, Inc., a Texas corporation with offices in Austin ("Orlo" or the '
            '"Buyer"), and Ann Reed of 2 Mill Road, Hull (the "Seller").',
            {"Orlo": "Orlo, Inc.", "Buyer": "Orlo, Inc.", "Seller": "Ann Reed"},
        ),
        ('It is between Ann Reed and Orlo Ltd (the "Buyer").', {"Buyer": "Orlo Ltd"}),
        (
            'It is with Orlo LLC d/b/a Pine Farms ("Pine Farms"). Pine Farms pays.',
            {"Pine Farms": "Orlo LLC"},
        ),
        (
            "(1) ORLO LIMITED whose office is in Hull (Landlord).\n\n"
            "(2) ANN REED of 14 Elm Close, Leeds LS1 4AB (Tenant).\n\nThe Tenant pays.",
            {"Landlord": "ORLO LIMITED", "Tenant": "ANN REED"},
        ),
        ('Orlo Ltd and its affiliates (together, the "Buyer") pay.', {"Buyer": "Orlo Ltd"}),
        ('Orlo Ltd and Brant Ltd (together, the "Sellers") agree.', {"Sellers": None}),
        ('Orlo Ltd and Ann Reed (each a "Party", together the "Parties") agree.', {}),
        (
            'The lease of the shop to Orlo Ltd (the "Lease") ends on 4 May 2031 (the "End Date").',
            {"Lease": "lease", "End Date": "4 May 2031"},
        ),
        ('Orlo Ltd shall supply the pumps listed below (the "Products").', {"Products": None}),
        ('"Company" means Orlo Ltd, of Hull.', {"Company": "Orlo Ltd"}),
        (
            '"Company" or "Employer" means Orlo Ltd.',
            {"Company": "Orlo Ltd.", "Employer": "Orlo Ltd."},
        ),
        ('"Goods" means the items in the order.', {"Goods": None}),
        ('"We", "us" and "our" refer to Orlo plc.', {"We": "Orlo plc"}),
        ('The pronoun is rare in Old Norse ("we"), as we know.', {}),
        (
            'It is between Orlo Ltd, of Hull, and ______, a company (the "Buyer").',
            {"Buyer": None},
        ),
        ("Plaintiff Ida Crane sued. Plaintiff won.", {"Plaintiff": "Ida Crane"}),
        ("Defendant Ida Crane and Defendant Tom Lane met. Defendant lost.", {}),
        ("Eric Blair, better known as George Orwell, wrote it.", {"George Orwell": "Eric Blair"}),
        ("He met Eric Blair, known as George Orwell", {"George Orwell": "Eric Blair"}),
        (
            'Orlo SA, a company represented by Ann Reed, hereinafter called the "Lender", pays.',
            {"Lender": "Orlo SA"},
        ),
        ('It sends a form signed by Borrower (the "Closing Form").', {"Closing Form": "form"}),
        ("Margaret Olwen, who goes by Pixie, sells honey.", {"Pixie": "Margaret Olwen"}),
        ("Omar Haddad, 52, also known as Abu Salim, fled.", {"Abu Salim": "Omar Haddad"}),
        ('The prize went to Ann Reed ("Winter Harbour").', {}),
        ("She acted for Tom Lane (The Last Ferry).", {}),
        ("Bath is known as England's finest spa.", {}),
        ("Ann Reed (USA) won the race (see below).", {}),
        ("She was known as a fine singer (", {}),
        ('("Buyer") known as', {}),
    ],
)
def test_definitions(base, text, expected):
    assert defined(base, text) == expected


@pytest.mark.parametrize("second", ['(the "Buyer") pays.', "(OL) pays.", "known as Big Orlo"])
def test_a_definition_stays_in_its_document(base, second):
    words = Words.from_docs([base("It is made with Orlo Ltd"), base(second)])
    assert not any(found.meaning for found in find_definitions(words))


def test_a_term_is_used_only_with_its_capital_and_as_a_whole_phrase(base):
    text = 'Orlo Ltd (the "Buyer") signs. The Buyer pays, as a buyer or any Buyer must. ORLO LTD'
    words = Words.from_docs([base(text)])
    uses = term_uses(words, find_definitions(words))
    assert [(words.start_char[use.start], use.spells_out) for use in uses] == [
        (text.index("Buyer"), False),
        (text.index("Buyer pays"), False),
        (text.index("ORLO"), True),
    ]


def test_a_word_of_another_party_is_no_use_of_a_term(base):
    text = 'It is between ORLO COMPANY, INC. ("OCI") and Brant Ltd (the "Company").'
    words = Words.from_docs([base(text)])
    uses = term_uses(words, find_definitions(words))
    assert [spelled(text, words, use[:2]) for use in uses] == ["OCI", "Company"]


def test_a_long_form_has_each_letter_in_order():
    assert long_form_start("HMM", "we use a hidden Markov model".split()) == 3
    assert long_form_start("GNAT", "the Gcn5 related N acetyltransferase".split()) == 1
    assert long_form_start("HMM", "we use a neural network".split()) is None


@pytest.mark.parametrize("case", [str, str.upper])
def test_each_party_has_one_row_under_its_whole_name(fast, case):
    first, second = case("Norvale Foods, Inc."), case("Kestrel Mills, Inc.")
    text = f'This is agreed between {first} ("NFI") and {second} ("KMI"). NFI shall pay KMI.'
    rows = [(e.name, e.type, e.aliases) for e in read(fast, text).entities if e.is_named]
    assert rows == [(first, "organization", ["NFI"]), (second, "organization", ["KMI"])]


def test_we_is_the_company_that_the_text_says(fast):
    text = 'In this report, "we" and "our" refer to Orlo plc. We grew. Our profit rose.'
    (company,) = (e for e in read(fast, text).entities if e.name == "Orlo plc")
    assert [text[start:end] for start, end in company.offsets][-2:] == ["We", "Our"]
