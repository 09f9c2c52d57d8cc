"""The step that fits the model of follow-up questions."""

import pytest
from helpers import pipeline

from spacy_coref_rank.chat.model import FollowUpModel, decisions
from spacy_coref_rank.chat.rewriting import decide, read_chat
from spacy_coref_rank.core.weights import Part
from workflow.follow_up_data import OWN, Example, read_own
from workflow.follow_up_fitting import Trainer
from workflow.follow_ups import analyse, judge


def example(*texts, rewrite, fold=0):
    return Example("cast", fold, [{"role": "user", "content": text} for text in texts], rewrite)


def test_a_model_learns_from_rewrites_and_not_from_the_fold_that_is_left_out():
    nlp = pipeline(pretrained="fast")
    texts = ["Tell me about Spain.", "Tell me about Norway.", "How big is it?"]
    first = example(*texts, rewrite="How big is Spain?")
    second = example(*texts, rewrite="How big is Norway?", fold=1)
    trainer = Trainer(analyse(nlp, [first, second])[0] * 30)
    conversation = read_chat(nlp, first.messages)[1]
    for without, taught in ((1, first), (0, second)):
        stored = trainer.fit(0.6, 0.4, without).to_part().to_bytes()
        model = FollowUpModel.from_part(Part.from_bytes(stored, "part"))
        judged = [(decision, model.judge(decision)) for decision in decisions(conversation)]
        assert decide(conversation, judged, 0.6, 0.4).text == taught.rewrite


@pytest.mark.parametrize(
    ("ours", "expected"),
    [
        ("Is it rare?", (False, False, 0)),
        ("Is lung cancer rare?", (True, True, 1)),
        ("Is cancer rare?", (True, True, 0.5)),
        ("Is skin cancer rare?", (True, False, 0)),
        ("Is lung cancer?", (True, False, 0)),
    ],
)
def test_a_change_is_judged_by_the_persons_words(ours, expected):
    asked = example("What is lung cancer?", "Is it rare?", rewrite="Is lung cancer rare?")
    assert judge(asked, ours) == expected


def test_the_marks_are_read_and_the_benchmarks_turns_are_not_trained_on():
    examples = list(read_own())
    last = {e.messages[-1]["content"]: e for e in examples}
    assert last["How do I remove it?"].marks == (((16, 18), ["the filter"]),)
    assert last["What's the usual dose?"].topics == ("metformin",)
    assert not any(mark in text for text in last for mark in "|{")
    held_out = (OWN.parents[1] / "benchmarks/standalone_turns.txt").read_text("utf-8").splitlines()
    assert len(held_out) == 200 and set(map(str.lower, last)).isdisjoint(map(str.lower, held_out))
