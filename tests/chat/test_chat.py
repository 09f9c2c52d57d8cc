"""A chat's last message is rewritten by its topic, which can change."""

from types import SimpleNamespace

import pytest

from spacy_coref_rank.chat.rewriting import rewrite
from spacy_coref_rank.pipeline import as_saved

CURIE = ["Who was Marie Curie?", "Marie Curie was a physicist."]
DARWIN = ["Tell me about Charles Darwin.", "Charles Darwin was a naturalist."]
# The earlier messages, the last one, and what it becomes.
STAYS_ON_TOPIC = [
    (CURIE, "Where was she born?", "Where was Marie Curie born?"),
    (CURIE, "What did she tell her students?", "What did Marie Curie tell her students?"),
    (CURIE, "Can you tell me about her work?", "Can you tell me about Marie Curie's work?"),
    (
        [*DARWIN, "Did he sail?", "Yes. Robert FitzRoy commanded the ship."],
        "When did he marry?",
        "When did Charles Darwin marry?",
    ),
    (
        [*DARWIN, "Did he write to Alfred Wallace?", "Yes, often."],
        "When did he die?",
        "When did Charles Darwin die?",
    ),
    (
        ["Hello!", "Your order has left the warehouse."],
        "When will it arrive?",
        "When will my order arrive?",
    ),
]
CHANGES_TOPIC = [
    (
        [*DARWIN, "What about Isaac Newton?", "He was a physicist."],
        "When did he die?",
        "When did Isaac Newton die?",
    ),
    (
        [*CURIE, "Where was Jane Austen born?", "In Hampshire.", "Did she marry?", "No."],
        "When did she die?",
        "When did Jane Austen die?",
    ),
    (
        [*CURIE, "Who did she marry?", "She married Pierre Curie."],
        "When did he die?",
        "When did Pierre Curie die?",
    ),
    (
        [*CURIE, *DARWIN, "Did he sail?", "Yes."],
        "And when did she die?",
        "And when did Marie Curie die?",
    ),
    (
        ["What is Python?", "A language.", "What is inflation?", "A rise in prices."],
        "How is it measured?",
        "How is inflation measured?",
    ),
    (
        ["Who directed Jaws?", "Steven Spielberg."],
        "Where was he born?",
        "Where was Steven Spielberg born?",
    ),
]
STANDS_ALONE = [
    (CURIE, "Can you help me?"),
    (CURIE, "Where was he born?"),
    (CURIE, "My sister is ill, and she needs a doctor."),
    (DARWIN, "Did Isaac Newton publish his notes?"),
    (CURIE, "Why does `print(she)` fail?"),
    ([], "Where was she born?"),
    (CURIE, ""),
]


def chat(*texts):
    roles = ["user", "assistant"] * len(texts)
    return [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]


@pytest.mark.parametrize(("earlier", "last", "expected"), STAYS_ON_TOPIC + CHANGES_TOPIC)
def test_a_pronoun_becomes_its_topic(nlp, earlier, last, expected):
    assert rewrite(nlp, chat(*earlier, last)) == expected


@pytest.mark.parametrize(("earlier", "last"), STANDS_ALONE)
def test_a_message_that_needs_nothing_or_has_no_answer_stays(nlp, earlier, last):
    assert rewrite(nlp, chat(*earlier, last)) == last


def test_parts_objects_and_other_roles(nlp):
    messages = [
        {"role": "system", "content": "You are Ada Lovelace."},
        {"role": "user", "content": [{"type": "text", "text": CURIE[0]}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "What about Jane Austen?"},
        SimpleNamespace(role="assistant", content=CURIE[1]),
        {"role": "user", "content": [{"type": "text", "text": "Where was  she born?\n"}]},
    ]
    assert rewrite(nlp, iter(messages)) == "Where was  Marie Curie born?\n"
    assert rewrite(nlp, messages[:4]) == "What about Jane Austen?"


def test_a_long_history_is_read_in_part_and_keeps_its_latest_topic(nlp, monkeypatch):
    parse, sizes = as_saved.parse, []

    def counting(nlp, pieces):
        sizes.append(sum(len(piece.text) for piece in pieces))
        return parse(nlp, pieces)

    monkeypatch.setattr(as_saved, "parse", counting)
    for n in (20, 20_000):
        filler = ["Go on.", "Yes."] * n
        messages = chat(*DARWIN, *filler, "Who was Isaac Newton?", "A scholar. " * n, *filler[:40])
        assert rewrite(nlp, messages + chat("Did he marry?")) == "Did Isaac Newton marry?"
    assert sizes[1] <= sizes[0]


@pytest.mark.parametrize(
    ("messages", "error", "cause"),
    [
        ("Hello", TypeError, "list of messages"),
        ([], ValueError, "at least one"),
        (["Hello"], ValueError, r"messages\[0\] \(str\) has no role"),
        ([{"role": "user", "content": 3}], ValueError, r"messages\[0\] has content \(int\)"),
    ],
)
def test_bad_messages(nlp, messages, error, cause):
    with pytest.raises(error, match=cause):
        rewrite(nlp, messages)
