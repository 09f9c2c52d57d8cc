"""Which words can refer back, and how a candidate reads in their place, whatever the model says."""

import numpy as np
import pytest
from helpers import pipeline

from spacy_coref_rank.chat.anaphors import TOPIC
from spacy_coref_rank.chat.history import excerpts
from spacy_coref_rank.chat.messages import Message, Speaker
from spacy_coref_rank.chat.model import Judgement, decisions
from spacy_coref_rank.chat.rewriting import decide, read_chat

LIST = """Here are three good choices for a student who travels a lot and works on trains:

1. **Tern Slim 13** – light, silent and good for a whole day on one charge, say reviewers.
2. **Halden Flip 7** – a convertible with a touch screen and a pen, which suits drawing.

```sh
lshw -short
```

3. **Norby Go 14** – the cheapest of the three, with a bright display and many ports.
"""


@pytest.fixture(scope="module")
def fast():
    return pipeline(pretrained="fast")


def meaning(nlp, asked, answer, last, word):
    """The last message, if each anaphor meant the fullest candidate with this word."""
    conversation = read_chat(nlp, [("user", asked), ("assistant", answer), ("user", last)])[1]
    judged = []
    for decision in decisions(conversation):
        sizes = [len(m.span) * (word in m.span.text) for m in decision.sources]
        if decision.anaphor.kind != TOPIC and any(sizes):
            judged.append((decision, Judgement(1.0, np.array(sizes) / max(sizes))))
    return decide(conversation, judged, 0.5, 0.5).text


@pytest.mark.parametrize(
    ("asked", "answer", "last", "word", "expected"),
    [
        ("Hi", "Your order has left.", "Where is it?", "order", "Where is my order?"),
        ("I bought a lamp.", "Good.", "It's broken.", "lamp", "The lamp is broken."),
        ("What is a comet?", "Ice.", "Can it melt?", "comet", "Can a comet melt?"),
        ("What is gout?", "A disease.", "Is that painful?", "gout", "Is gout painful?"),
        ("I use Google.", "Good.", "Do they pay tax?", "Google", "Does Google pay tax?"),
        ("Why do bees hum?", "Wings.", "What is their diet?", "bees", "What is bees' diet?"),
        ("I like laptops.", "Good.", "Find a cheap one.", "laptop", "Find a cheap laptop."),
        ("I like laptops.", "Good.", "Where can I buy one?", "laptop", "Where can I buy a laptop?"),
        ("I need a battery.", "Yes.", "Show cheap ones.", "battery", "Show cheap batteries."),
        ("I love Paris.", "Good.", "How do I get there?", "Paris", "How do I get to Paris?"),
        ("I love Paris.", "Good.", "Who lives there?", "Paris", "Who lives in Paris?"),
        ("I love Paris.", "Good.", "Is the city safe?", "Paris", "Is Paris safe?"),
        ("I love Paris.", "Good.", "Is there a zoo?", "Paris", "Is there a zoo?"),
        ("I love Paris.", "Good.", "Is the food good?", "Paris", "Is the food good?"),
        ("Which?", LIST, "Is the last one light?", "Norby", "Is Norby Go 14 light?"),
        ("How does yeast work?", "Well.", "Can it die?", "yeast", "Can yeast die?"),
        ("i lost my iphone 15 pro", "Oh.", "find it", "iphone", "find my iphone 15 pro"),
    ],
)
def test_a_candidate_takes_the_form_that_its_place_needs(fast, asked, answer, last, word, expected):
    assert meaning(fast, asked, answer, last, word) == expected


def test_a_long_answer_keeps_the_start_of_each_item_and_loses_its_code():
    (excerpt,) = excerpts(iter([Message(Speaker.ASSISTANT, LIST + "\nMore advice follows." * 90)]))
    items = [excerpt.piece.text[start:end].split()[0] for start, end in excerpt.items]
    assert items == ["Tern", "Halden", "Norby"] and "lshw" not in excerpt.piece.text


def test_a_long_question_keeps_its_start_and_its_last_sentence():
    asked = "My boiler is old. " + "It has rattled for years. " * 20 + "Should I get a heat pump?"
    (excerpt,) = excerpts(iter([Message(Speaker.USER, asked)]))
    assert excerpt.piece.text.startswith("My boiler") and excerpt.piece.text.endswith("heat pump?")


def test_names_that_differ_in_one_letter_are_two_candidates(fast):
    asked, answer = "Tell me about vitamin D.", "Do not confuse it with vitamin K."
    assert meaning(fast, asked, answer, "Is it safe?", "K") == "Is vitamin K safe?"
