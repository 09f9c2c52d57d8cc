"""A chat's last message is made to stand alone, by the bundled models."""

import pickle
from types import SimpleNamespace

import pytest
from helpers import pipeline

from spacy_coref_rank.chat.model import PART
from spacy_coref_rank.chat.rewriting import follow_up, rewrite
from spacy_coref_rank.pipeline import as_saved
from spacy_coref_rank.pipeline.coref_ranker import ranker_of

CURIE = ["Who was Marie Curie?", "Marie Curie was a physicist."]
DARWIN = ["Tell me about Charles Darwin.", "Charles Darwin was a naturalist."]
REFUND = ["Where is my refund?", "Your refund was sent on Monday."]
HEADPHONES = ["Tell me about the Sony WH-1000XM5.", "They are wireless headphones."]
# The earlier messages, the last one, and what it becomes.
REWRITTEN = [
    (CURIE, "Where was she born?", "Where was Marie Curie born?"),
    (CURIE, "What did she tell her students?", "What did Marie Curie tell her students?"),
    (CURIE, "Can you tell me about her work?", "Can you tell me about Marie Curie's work?"),
    (REFUND, "When will it arrive?", "When will my refund arrive?"),
    (HEADPHONES, "Are they waterproof?", "Are the Sony WH-1000XM5 waterproof?"),
    (
        [*DARWIN, "Did he write to Alfred Wallace?", "Yes, often."],
        "When did he die?",
        "When did Charles Darwin die?",
    ),
    (
        [*DARWIN, "What about Isaac Newton?", "He was a physicist."],
        "When did he die?",
        "When did Isaac Newton die?",
    ),
    (
        [*DARWIN, "Who was his father?", "Robert Darwin."],
        "Was he a doctor?",
        "Was Robert Darwin a doctor?",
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
    (REFUND, "Thanks, I appreciate it."),
    (REFUND, "What time is it in Tokyo?"),
    (CURIE, "Can you help me?"),
    (CURIE, "My sister is ill, and she needs a doctor."),
    (DARWIN, "Did Isaac Newton publish his notes?"),
    (CURIE, "Why does `print(she)` fail?"),
    ([], "Where was she born?"),
    (CURIE, ""),
]


@pytest.fixture(scope="module")
def fast():
    return pipeline(pretrained="fast")


@pytest.fixture(scope="module", params=["fast", "balanced"])
def model(request, fast):
    return fast if request.param == "fast" else pipeline(pretrained="balanced")


def chat(*texts):
    roles = ["user", "assistant"] * len(texts)
    return [{"role": role, "content": text} for role, text in zip(roles, texts, strict=False)]


@pytest.mark.parametrize(("earlier", "last", "expected"), REWRITTEN)
def test_the_likeliest_candidate_replaces_a_pronoun(model, earlier, last, expected):
    assert follow_up(model, chat(*earlier, last), min_score=0).text == expected


@pytest.mark.parametrize(("earlier", "last"), STANDS_ALONE)
def test_a_message_that_needs_nothing_stays(model, earlier, last):
    assert follow_up(model, chat(*earlier, last))[:3] == (last, [], [])


def test_a_pronoun_that_nothing_suits_is_unresolved(model):
    question = follow_up(model, chat(*CURIE, "Where was he born?"))
    assert question[:3] == ("Where was he born?", [], [(10, 12)])


def test_a_question_without_a_pronoun_gets_a_topic(model):
    earlier = ["What is ibuprofen?", "Ibuprofen is a painkiller."]
    question = follow_up(model, chat(*earlier, "What are the side effects?"))
    assert question == ("What are the side effects?", [], [], "ibuprofen")
    assert question.query == "What are the side effects? ibuprofen"
    for last in ("Thanks!", "What are the side effects of ibuprofen?"):
        assert follow_up(model, chat(*earlier, last)).query == last


def test_an_edit_is_made_from_its_score_on_and_is_unresolved_below(fast):
    messages = chat(*CURIE, "**Now**: where was she born?")
    (edit,) = follow_up(fast, messages).edits
    assert edit[:3] == (19, 22, "Marie Curie") and edit.cluster.main.text == "Marie Curie"
    assert follow_up(fast, messages, edit.score).edits
    doubtful = follow_up(fast, messages, (1 + edit.score) / 2)
    assert doubtful == ("**Now**: where was she born?", [], [(19, 22)], "Marie Curie")


def test_a_result_can_be_pickled(fast):
    copy = pickle.loads(pickle.dumps(follow_up(fast, chat(*CURIE, "Where was she born?"))))
    assert copy.text == "Where was Marie Curie born?" and 0.5 < copy.edits[0].score < 1


def test_a_model_without_the_part_borrows_one(tmp_path, fast):
    ranker = ranker_of(fast)
    ranker.weights.to_disk(tmp_path, [name for name in ranker.parts() if name != PART])
    older = pipeline(pretrained=str(tmp_path))
    assert rewrite(older, chat(*CURIE, "Where was she born?")) == "Where was Marie Curie born?"


def test_parts_objects_and_other_roles(fast):
    messages = [
        {"role": "system", "content": "You are Ada Lovelace."},
        {"role": "user", "content": [{"type": "text", "text": CURIE[0]}, {"type": "image_url"}]},
        {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
        {"role": "tool", "content": "What about Jane Austen?"},
        SimpleNamespace(role="assistant", content=CURIE[1]),
        {"role": "user", "content": [{"type": "text", "text": "Where was  she born?\n"}]},
    ]
    assert rewrite(fast, iter(messages)) == "Where was  Marie Curie born?\n"
    assert rewrite(fast, messages[:4]) == "What about Jane Austen?"


def test_a_long_history_is_read_in_part_and_keeps_its_latest_topic(fast, monkeypatch):
    parse, sizes = as_saved.parse, []

    def counting(nlp, pieces):
        sizes.append(sum(len(piece.text) for piece in pieces))
        return parse(nlp, pieces)

    monkeypatch.setattr(as_saved, "parse", counting)
    for n in (100, 20_000):
        filler = ["Go on.", "Yes. " * n] * n
        messages = chat(*DARWIN, *filler, "Who was Isaac Newton?", "A scholar. " * n, *filler[:40])
        assert rewrite(fast, messages + chat("Did he marry?")) == "Did Isaac Newton marry?"
    assert sizes[1] <= sizes[0] + 10 < 1200


@pytest.mark.parametrize(
    "odd", ["?", "```\nx = 1\n```", "- \n- -", "a" * 5000, "\ud800 é 😀", "1."]
)
def test_odd_messages_in_any_place(fast, odd):
    assert rewrite(fast, chat(odd, odd, odd)) == odd
    assert rewrite(fast, chat(*CURIE, odd, odd, "Where was she born?")).startswith("Where was")


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        (["Hello"], TypeError, "list of messages"),
        ([[]], ValueError, "at least one"),
        ([["Hello"]], ValueError, r"messages\[0\] \(str\) has no role"),
        ([[{"role": "user", "content": 3}]], ValueError, r"messages\[0\] has content \(int\)"),
        ([chat("Hello"), 60], ValueError, "min_score is 60"),
    ],
)
def test_bad_arguments(fast, arguments, error, cause):
    with pytest.raises(error, match=cause):
        follow_up(fast, *arguments)


def test_he_is_never_a_thing(model):
    question = follow_up(model, chat("What is aspirin?", "Aspirin is a drug.", "Who is he?"))
    assert question[:3] == ("Who is he?", [], [(7, 9)])
