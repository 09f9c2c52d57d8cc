"""Repeated headwords are no cluster."""

import pytest
from helpers import texts


@pytest.mark.parametrize(
    "text",
    [
        "Jib: Sail at the front of a boat.\nMainsail: Sail behind the mast.\nKite: Sail for speed.",
        "Lemma. Every prime above two is odd.\n\nLemma. No square is negative.",
    ],
)
def test_headwords_are_not_linked(nlp, text):
    assert texts(nlp(text)) == []


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Lisbon. The trams are old.\n\nLisbon. The hills are steep.", "Lisbon"),
        ("Apple. Shares rose.\n\nApple. Shares fell. Apple blamed the dollar.", "Apple"),
    ],
)
def test_a_name_or_a_word_that_a_sentence_uses_stays_linked(nlp, text, name):
    assert any(cluster.count(name) > 1 for cluster in texts(nlp(text)))
