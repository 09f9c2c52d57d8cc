import pytest

from spacy_coref_rank.corpora import masked_tags
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.masked_tags import news_excerpt, novel_excerpt


@pytest.fixture(autouse=True)
def every_tag_is_masked(monkeypatch):
    monkeypatch.setattr(masked_tags, "MASKED_SHARE", 1.0)


@pytest.mark.parametrize(
    ("tagged", "masked"),
    [
        ('"It is late," said Mrs. Dale.', '"It is late."'),
        ("“Is it late?” Mrs. Dale asked, looking up.", '"Is it late?"'),
        ('"If I go," said Mrs. Dale, "I shall stay."', '"If I go, I shall stay."'),
        ("'No,' cried Mrs. Dale. 'Never.'", "'No. Never.'"),
        ('"No," said Mrs. Dale. The door shut.', '"No." The door shut.'),
    ],
)
def test_a_masked_tag_leaves_a_labelled_quotation(tagged, masked):
    excerpt = novel_excerpt("a", f"Mrs. Dale\ncame in.\n\n{tagged}\n\nMrs. Dale left.", 100)
    assert excerpt.text == f"Mrs. Dale came in.\n\n{masked}\n\nMrs. Dale left."
    ((start, end, speaker),) = excerpt.quotations
    assert (speaker, excerpt.masked) == ("Mrs. Dale", {start})
    assert excerpt.text[start:end] in ".,?"
    assert [excerpt.text[slice(*at)] for at in excerpt.mentions] == ["Mrs. Dale"] * 2


def test_a_tag_stays_if_it_introduces_its_speaker_or_does_not_name_one():
    text = '"Come," said Tom.\n\n"No," she said.'
    excerpt = novel_excerpt("a", text, 100)
    assert (excerpt.text, excerpt.masked) == (text, set())


def test_the_stretch_with_most_tags_is_taken():
    talk = '"Come," said Tom.\n\n"No," said Ann.'
    assert novel_excerpt("a", "It rained all day.\n\n" * 5 + talk, 6).text == talk


def test_a_storys_clusters_label_a_tag_with_a_pronoun():
    text = 'Ann Pike resigned. "I am tired," she said.'
    excerpt = news_excerpt(Document("a", text, [[(0, 8), (33, 36)]]))
    assert excerpt.text == 'Ann Pike resigned. "I am tired."'
    assert [turn.speaker for turn in excerpt.quotations] == [excerpt.mentions[0, 8]]
