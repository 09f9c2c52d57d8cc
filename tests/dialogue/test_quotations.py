from pathlib import Path

import numpy as np
import pytest
from helpers import pipeline
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_coref_rank import read
from spacy_coref_rank.annotations.prediction import NEW, NO_CANDIDATE
from spacy_coref_rank.core.errors import ArrayError
from spacy_coref_rank.core.weights import Part, Weights
from spacy_coref_rank.dialogue.quotation_marks import pair_marks, quotation_marks
from spacy_coref_rank.dialogue.quotations.turn_taking import PART, TurnTaking
from spacy_coref_rank.pipeline.coref_ranker import ranker_of
from spacy_coref_rank.syntax.words import Words


def marked(base, text):
    words = Words.from_docs([base.make_doc(text)])
    pairs = pair_marks(words, quotation_marks(words), words.paragraph, words.document)
    return [text[words.start_char[start] : words.end_char[end - 1]] for start, end in pairs]


def said(nlp, text):
    return [
        (text[quote.start_char : quote.end_char], quote.speaker and quote.speaker.name)
        for quote in nlp(text)._.coref_quotes
    ]


def speakers(nlp, *paragraphs):
    return [name for _, name in said(nlp, "\n\n".join(paragraphs))]


def addressees(nlp, *paragraphs):
    quotes = nlp("\n\n".join(paragraphs))._.coref_quotes
    return [quote.addressee and quote.addressee.name for quote in quotes]


def meant(nlp, text, word):
    """The name of the entity of each use of a word."""
    found = sorted(
        (start, entity.name)
        for entity in nlp(text)._.coref_entities
        for start, end in entity.offsets
        if text[start:end] == word
    )
    return [name for _, name in found]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Go," he said, "now."', ['"Go,"', '"now."']),
        ("“Go,” he said, “now.”", ["“Go,”", "“now.”"]),
        ("'Go,' he said, 'now.'", ["'Go,'", "'now.'"]),
        ("‘It’s the boys’ turn,’ he said.", ["‘It’s the boys’ turn,’"]),
        ("'I saw 'em goin' home,' he said.", ["'I saw 'em goin' home,'"]),
        ("The boys' club met in the '90s, and 'twas the girls' too.", []),
        ('A 5" nail and a 3" screw.', []),
        ("\"He said, 'Go.' I went.\"", ["\"He said, 'Go.' I went.\"", "'Go.'"]),
        ("‘He said, “Go.”’", ["‘He said, “Go.”’", "“Go.”"]),
        ('"One.\n\n"Two.\n\n"Three." Done.', ['"One.\n\n"Two.\n\n"Three."']),
        ("‘One.\n\n‘Two.’ Done.", ["‘One.\n\n‘Two.’"]),
        ('"One line,\n\nand another." Done.', ['"One line,\n\nand another."']),
        ('"Never closed.\n\nHe left.\n\n"Bye."', ['"Never closed.', '"Bye."']),
        ('"I don"t know," he said.', ['"I don"t know,"']),
        ('"I was " he began.', ['"I was "']),
    ],
)
def test_marks_are_paired(base, text, expected):
    assert marked(base, text) == expected


@pytest.mark.parametrize(
    "speech",
    [
        '"I am cold," said Lydia.',
        '"I am cold," Lydia said.',
        "“I am cold,” sniffed Lydia.",
        "'I am cold,' put in Lydia.",
        '"I am cold," Lydia grumbled.',
        '"I am cold", said Lydia.',
        '"I am cold!" was Lydia\'s answer.',
        '"I am cold," said Lydia dreamily.',
        'Lydia said, "I am cold."',
        'Lydia cried "I!"',
        'Lydia looked up and whispered: "I am cold."',
    ],
)
def test_a_tag_names_the_speaker_and_takes_the_i(nlp, speech):
    text = f"Arnold closed the window. {speech}"
    assert speakers(nlp, text) == ["Lydia"]
    assert meant(nlp, text, "I") == ["Lydia"]


def test_both_halves_around_a_tag_have_its_speaker(nlp):
    text = 'Arnold waited. "If I go," said Lydia, "I shall not return."'
    assert said(nlp, text) == [('"If I go,"', "Lydia"), ('"I shall not return."', "Lydia")]


def test_a_tags_pronoun_or_description_gives_its_entity(nlp):
    assert speakers(nlp, 'Mary met John. "Good morning," she said.') == ["Mary"]
    (name,) = speakers(nlp, 'John sat down. A waiter came. "We are closed," said the waiter.')
    assert "waiter" in name


def test_untagged_turns_alternate_before_and_after_the_tags(nlp):
    turns = ['"Is it far?"', '"Two miles," said Mary.', '"Can we walk?" asked John.']
    turns += ['"We can."', '"Then let us go."', '"Very well."']
    assert speakers(nlp, "John and Mary stood at the gate.", *turns) == ["John", "Mary"] * 3
    assert speakers(nlp, "\n".join(turns)) == ["John", "Mary"] * 3


def test_whoever_is_called_answers(nlp):
    turns = ['"It is late," said Mary.', '"It is," said John. "Are you ready, Peter?"', '"I am."']
    assert speakers(nlp, "Peter sat with Mary and John.", *turns)[-1] == "Peter"


def test_a_long_exchange_keeps_its_pair_past_someone_who_was_only_mentioned(nlp):
    opening = "Mary met John. Peter had gone home, and Peter's dog had gone with Peter."
    turns = ['"Is it far?" asked Mary.', '"Two miles," said John.']
    turns += ['"Is the road good?"', '"It is good enough."'] * 8
    assert speakers(nlp, opening, *turns) == ["Mary", "John"] * 9


def test_a_vocative_mends_the_order_of_turns_before_and_after_it(nlp):
    turns = ['"Is it far?"', '"Two miles."', '"Can we walk, Mary?"', '"We can."']
    assert speakers(nlp, "Mary and John stood at the gate. Mary waited.", *turns) == (
        ["John", "Mary"] * 2
    )


def test_a_tag_does_not_reach_past_the_next_sentences_own_subject(nlp):
    text = 'John sat with Mary. "Go," said Mary. John stood up and burst out with, "I will not."'
    assert speakers(nlp, text) == ["Mary", "John"]


def test_two_who_take_turns_address_each_other(nlp):
    turns = ['"Is it far?" asked Mary.', '"Two miles," said John.', '"Can you walk?"', '"I can."']
    assert addressees(nlp, "John and Mary stood at the gate.", *turns) == ["John", "Mary"] * 2


@pytest.mark.parametrize(
    "turn",
    ['"Are you ready, Peter?" asked John.', '"It is time," John told Peter.'],
)
def test_a_vocative_or_a_tags_object_is_the_addressee(nlp, turn):
    opening = 'Peter sat with Mary and John.\n\n"It is late," said Mary.'
    assert addressees(nlp, opening, turn)[-1] == "Peter"


def test_statements_to_the_press_go_on_and_address_nobody(nlp):
    story = [
        "The council closed the old pier on Monday.",
        '"The timbers are rotten from end to end," said Hana Morrell, the mayor.',
        '"The repairs will take at least two years and a great deal of money."',
        '"The closure will ruin every shop on the front," said Owen Pike, a grocer.',
    ]
    assert speakers(nlp, *story) == ["Hana Morrell", "Hana Morrell", "Owen Pike"]
    assert addressees(nlp, *story) == [None] * 3


@pytest.mark.parametrize("byline", ["By Hana Morrell", "Reporting by Hana Morrell, City Desk"])
@pytest.mark.parametrize("speech", ['"The pier will reopen," the mayor said.', '"It will reopen."'])
def test_a_byline_names_no_speaker(nlp, byline, speech):
    assert speakers(nlp, byline, speech) == ["the mayor" if "mayor" in speech else None]


def test_a_tag_that_brings_in_someone_new_is_that_persons(nlp):
    text = 'A witness saw it all. "It was a fine sight," he said. "It went well," a spokesman said.'
    assert speakers(nlp, text)[-1] == "a spokesman"


def test_the_second_doc_of_a_batch_has_its_own_addressees(nlp):
    texts = ['"Come in, Ann," said Tom.', 'Mary saw John. "Come in, John," said Mary.']
    assert list(nlp.pipe(texts))[1]._.coref_quotes[0].addressee.name == "John"


STORED = Path(__file__).parents[1] / "fixtures/format-1/quotations.npz"


@pytest.mark.parametrize("version", [1, 2])
def test_weights_of_an_earlier_format_still_attribute(monkeypatch, version):
    stored = Part.from_bytes(STORED.read_bytes(), STORED.name)
    monkeypatch.setattr("spacy_coref_rank.core.weights.FORMAT", version)
    data = stored.to_bytes()
    monkeypatch.undo()
    nlp = pipeline()
    ranker_of(nlp).weights.put(PART, data)
    turns = ['"Is it far?"', '"Two miles," said Mary.', '"Can we walk?" he asked.', '"We can."']
    assert speakers(nlp, "John met Mary at the gate.", *turns) == ["John", "Mary"] * 2


def test_every_weight_of_an_earlier_format_meets_a_feature_of_today():
    stored = TurnTaking.from_part(Part.from_bytes(STORED.read_bytes(), STORED.name))
    bundled = Weights.open("fast").load(PART, TurnTaking.from_part)
    assert set(stored.roles) <= set(bundled.roles) and set(stored.moves) <= set(bundled.moves)


def test_weights_of_the_wrong_shape_are_refused():
    part = Weights.open("fast").part(PART)
    part.arrays["roles"] = part.arrays["roles"][1:]
    with pytest.raises(ArrayError, match="weights for each"):
        TurnTaking.from_part(part)


def test_you_is_the_other_speaker(nlp):
    text = '"I saw you," said Mary.\n\n"And I saw you," said John.'
    assert meant(nlp, text, "I") == ["Mary", "John"]
    assert meant(nlp, text, "you") == ["John", "Mary"]


def test_a_nested_quotation_has_its_own_i(nlp):
    text = "\"I met Tom, and Tom said, 'I am lost,' so I helped,\" said Lydia."
    assert speakers(nlp, text) == ["Lydia"]
    assert meant(nlp, text, "I") == ["Lydia", "Tom", "Lydia"]


def test_terms_and_titles_are_not_speech(nlp):
    assert not said(nlp, 'Norvale Ltd (the "Supplier") sells a so-called "smart" kettle.')
    assert not said(nlp, 'Mary read "The Mill on the Floss" and said nothing.')
    assert said(nlp, 'Mary said the plan was "a total disaster".') == [
        ('"a total disaster"', "Mary")
    ]


def test_speech_with_nobody_about_has_no_speaker(nlp):
    (quote,) = nlp('"Is anything left?"')._.coref_quotes
    assert (quote.speaker, quote.score) == (None, 0)


def test_a_narrator_is_one_entity_with_the_name_that_others_use(nlp):
    story = [
        "I found Mr. Dale in the garden.",
        '"You are late, Henry," said Mr. Dale.',
        '"The train was slow," I answered.',
        "I sat down beside him.",
    ]
    assert speakers(nlp, *story) == ["Mr. Dale", "Henry"]
    assert meant(nlp, "\n\n".join(story), "I") == ["Henry"] * 3


def test_a_quotation_over_the_pieces_of_a_long_text_is_one(nlp):
    paragraph = '"' + "The road ran on through the hills for many miles. " * 20 + "\n\n"
    text = f'Mary said, {paragraph * 14}"I came home."'
    reading = read(nlp, text)
    (quote,) = reading.quotes
    assert len(reading.prediction.docs) > 1
    assert (quote.start_char, quote.end_char) == (text.index('"'), len(text))
    assert quote.speaker.name == "Mary"


def test_documents_of_one_batch_lend_each_other_no_speaker(nlp):
    docs = nlp.pipe(['"Who is there?" asked Mary.\n\n"Me," said John. "And', '"Come in."'])
    assert [quote.speaker for quote in list(docs)[1]._.coref_quotes] == [None]


PIECES = [
    '"',
    "'",
    "“",
    "”",
    " ",
    " ",
    "\n\n",
    "\n",
    ", ",
    ". ",
    "I ",
    "you ",
    "Tom",
    "said ",
    "he ",
]


@settings(max_examples=60)
@given(st.lists(st.sampled_from([*PIECES, '"I see," ', "said I. ", "Ann: "]), max_size=30))
def test_any_text_gives_ordered_quotations_and_true_candidates(nlp, base, pieces):
    prediction = ranker_of(nlp).predict([base("Ann came. " + "".join(pieces))])
    if prediction.quotes:
        assert (np.diff(prediction.quotes["chars"].ravel()) >= 0).all()
    for row, cluster in enumerate(prediction.cluster):
        mates = np.flatnonzero(prediction.cluster[:row] == cluster)
        assert cluster == (mates[0] if len(mates) else row)
        candidates = prediction.antecedents[row].tolist()
        assert prediction.probabilities[row].sum() < 1.001
        assert all(NO_CANDIDATE <= candidate < row for candidate in candidates)
        assert set(candidates) & (set(mates.tolist()) or {NEW})


def test_between_two_people_a_you_is_the_other_one(nlp):
    doc = nlp('Mary looked at John. "Are you cold?" she asked.')
    assert ["John", "you"] in [[mention.text for mention in c] for c in doc._.coref_clusters]
