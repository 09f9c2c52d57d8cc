"""Where the grammar of an edit is in doubt, the word stays. Each kind has a case that is edited."""

import pytest
from helpers import unmark, with_clusters

from spacy_coref_rank import read, resolve

EVERYONE = (1, 2, 3)
PRONOUNS = {
    # In a title, or spoken of as a word
    '[1 Jefferson] died. Ann wrote "Jefferson and [1 His] Time".': None,
    "[1 Jefferson] died. Ann wrote Jefferson and [1 His] Time in May.": None,
    '[1 Philip] wrote "[1 His] Dark Materials" in May.': None,
    "[1 Ann] sang “[1 She] Loves You” twice.": None,
    "[1 Tom] was born here.\n\n[1 His] Early Life\n\nThe town was small.": None,
    "[1 Philip] writes. [1 His] Dark Materials won a prize.": None,
    "[1 The queen] came. [1 Her] Majesty sat.": None,
    '[1 The lamp] is called "[1 it]" here.': None,
    '[1 Tom] rang. "[1 He] is late," Ann said.': 'Tom rang. "Tom is late," Ann said.',
    "[1 Tom] rang. [1 His] Yale degree helped.": "Tom rang. Tom's Yale degree helped.",
    "[1 One-stop shopping] helps. [1 It] saves time.": (
        "One-stop shopping helps. One-stop shopping saves time."
    ),
    # Her
    "[1 Ines] operates. We named [1 her] one of the best doctors of the year.": (
        "Ines operates. We named Ines one of the best doctors of the year."
    ),
    "[1 Ines] spoke. The boys called [1 her] names.": None,
    "[1 Ines] spoke. We saw [1 her] smile.": None,
    "[1 Ines] spoke. We saw [1 her] car.": "Ines spoke. We saw Ines's car.",
    "[1 Ines] called [1 her] mother.": "Ines called Ines's mother.",
    # Modified, counted, or part of a word
    "[1 The hero] waits. [1 He] who waits wins.": None,
    "[1 Frank] rang. Then [1 he] (Frank) left.": None,
    "[1 The apples] fell. We ate [1 them] all.": None,
    "[1 Tom and Ann] came. One of [1 them] sang.": None,
    "[1 The boys] came. One of [1 them] sang.": "The boys came. One of the boys sang.",
    "[1 The boys] came. [1 They] all sang.": "The boys came. The boys all sang.",
    "[1 Tom] is a [1 he]-man.": None,
    "[1 The boys] rang. [1 they]re late.": "The boys rang. the boys are late.",
    "A man came in. We knew [1 he] was [1 Tom].": None,
    "[1 The crowd] came on. [1 It] struck me that nobody knew.": None,
    "We like [1 the firm] when [1 it] comes to pay.": None,
    # Agreement
    "[1 The firm] grew. [1 They] pride [1 themselves] on speed.": None,
    "[1 Sam] came. [1 They] are late, aren't [1 they]?": None,
    "[1 Sam] came. [1 They] kinda like the shape.": None,
    "We spent [1 five dollars]. [1 It] sounds cheap.": None,
    # The inserted phrase
    "Where are [1 turkeys from]? Can [1 they] fly?": "Where are turkeys from? Can turkeys fly?",
    "See [1 the ca- the car]. [1 It] is big.": "See the ca- the car. The car is big.",
    "We like [1 Acme Inc.] and own [1 it].": "We like Acme Inc. and own Acme Inc.",
    "[1 The square with an arch] is big. [1 Its] name is old.": None,
    '[1 The "work in progress]," as we call [1 it], is late.': None,
    "[1 THE GOVERNMENT]\n\nWe trust [1 it].": None,
    "[1 Many parents] worry that [1 they] will fail.": (
        "Many parents worry that these parents will fail."
    ),
    "[1 Warriors] came. [1 The warriors] ate [1 their] food.": (
        "Warriors came. The warriors ate the warriors' food."
    ),
}
TURNS = {
    "ok so im done and ive sent the file.": "ok so Mira is done and Mira has sent the file.",
    "The user id is wrong.": None,
    "I hurt myself.": None,
    "I dunno what to do.": None,
    "I am Mira.": None,
    "Oh my God.": None,
    "You guys are late.": None,
    "Both of you are late.": None,
    "You are late, aren't you?": None,
    "You and I have a deal.": "Tom and Mira have a deal.",
    "If I were rich, the house would be sold.": None,
    "I HAVE A PLAN.": "Mira HAS A PLAN.",
    "Priya, you call the bank.": None,
    "Can you call the bank, Priya?": None,
    "Can you call the bank, Tom?": "Can Tom call the bank, Tom?",
}
NOUN_PHRASES = {
    '[1 Acme Ltd] (the "[1 Company]") is new.\n\n## [1 The Company]\n\n[1 The Company] sells.': (
        'Acme Ltd (the "Company") is new.\n\n## The Company\n\nAcme Ltd sells.'
    ),
    "[1 Acme Ltd] is new.\n\nDuties of [1 the Company]\n\nThere are none.": None,
    '[1 Acme Ltd] is new. "[1 Company]" means that firm.': None,
    "[1 Kirsnick Ball], known as [1 Takeoff], was a rapper.": None,
    "[1 Quavo] sang. We met [1 the rapper] Quavo.": None,
    "[1 The Internal Revenue Service] grew. We read the [1 IRS] Reform Act.": None,
    "[1 California] is big. We moved to [1 northern California].": None,
    "We won [1 Service Award] in May. [1 The award] is old.": None,
    "[1 Rates] rose. Tom raised [1 his rates].": None,
    "[1 The Counter Notice] came. We sent [1 a reply].": None,
    "[1 Marie Curie] won. [1 The Polish chemist] smiled.": "Marie Curie won. Marie Curie smiled.",
    "[1 Bill Clinton] won. [1 President Clinton] smiled.": "Bill Clinton won. Bill Clinton smiled.",
    "We lobby [1 U.S. Senate]. [1 The Senate] met, and [1 the Senate] voted.": (
        "We lobby U.S. Senate. The U.S. Senate met, and the U.S. Senate voted."
    ),
}


@pytest.mark.parametrize("marked", PRONOUNS)
def test_a_pronoun(base, marked):
    assert resolve(with_clusters(base, marked)).text == (PRONOUNS[marked] or unmark(marked)[0])


@pytest.mark.parametrize("turn", TURNS)
def test_a_speaker_and_a_listener(nlp, turn):
    resolved = read(nlp, f"Tom: Hello.\nMira: {turn}\nTom: Fine.").resolve(persons=(1, 2)).text
    assert resolved.splitlines()[1] == f"Mira: {TURNS[turn] or turn}"


@pytest.mark.parametrize("marked", NOUN_PHRASES)
def test_a_noun_phrase(base, marked):
    expected = NOUN_PHRASES[marked] or unmark(marked)[0]
    assert resolve(with_clusters(base, marked), nominals=True).text == expected


def test_a_name_keeps_its_capital_whatever_its_tag(base):
    doc = with_clusters(base, "[1 Ann] rang. We like [1 her].")
    doc[0].tag_, doc.ents = "NN", []
    assert resolve(doc).text == "Ann rang. We like Ann."


def test_you_after_a_second_name_is_not_the_first(nlp):
    chat = "Tom: Hello.\nMira: Tom, you take the minutes, and Priya, you call the bank."
    assert "Priya, Tom" not in read(nlp, chat).resolve(persons=EVERYONE, min_score=0).text


def test_a_defined_term_stays_where_it_is_defined_and_in_a_heading(nlp):
    opening = 'Acme Tools Inc. (the "Company") makes saws.\n\n## The Company\n\n'
    resolved = read(nlp, opening + "The Company is based in Leeds.", "markdown").resolve(
        nominals=True
    )
    assert resolved.text == opening + "Acme Tools Inc. is based in Leeds."
