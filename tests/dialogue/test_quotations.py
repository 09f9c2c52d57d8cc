import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from spacy_coref_rank import read
from spacy_coref_rank.annotations.prediction import NEW, NO_CANDIDATE
from spacy_coref_rank.dialogue.quotation_marks import pair_marks, quotation_marks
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
        'Lydia said, "I am cold."',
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
