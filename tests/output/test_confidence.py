"""The probability of a replacement: its paths, its calibration and the default that follows."""

import copy
import math

import numpy as np
import pytest
from helpers import LAMP, with_clusters

from spacy_coref_rank import Edit, resolve
from spacy_coref_rank.annotations.prediction import NEW, NO_CANDIDATE, Prediction
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.output import confidence
from spacy_coref_rank.pipeline.reading import Reading
from spacy_coref_rank.readers.plain import read_plain
from spacy_coref_rank.training.replacements import Judged, are_enough, fit, judged, tallies
from workflow.replacements import best_min_score

PATH_ALONE = {"path": 1.0}  # the log odds of the paths, so that the score is their probability


def scored(base, marked, links, calibration=PATH_ALONE):
    """A Doc whose mentions had the given candidates, as {row: {antecedent: probability}}."""
    prediction = Prediction.of_doc(with_clusters(base, marked))
    n_rows = len(prediction.score)
    prediction.antecedents = np.full((n_rows, 3), NO_CANDIDATE)
    prediction.probabilities = np.zeros((n_rows, 3))
    for row in range(n_rows):
        candidates = links.get(row, {NEW: 1.0})
        prediction.antecedents[row, : len(candidates)] = list(candidates)
        prediction.probabilities[row, : len(candidates)] = list(candidates.values())
    prediction.score, prediction.calibration = prediction.probabilities[:, 0], calibration
    prediction.write()
    return prediction.docs[0]


def scores(doc):
    return [edit.score for edit in resolve(doc, min_score=0).edits]


def test_a_sure_link_to_a_doubtful_pronoun_is_doubtful(base):
    marked = "[1 Tom] met [2 Ben]. [1 He] sat. [1 He] ate."
    doc = scored(base, marked, {2: {0: 0.55, 1: 0.45}, 3: {2: 0.9, NEW: 0.1}})
    assert scores(doc) == pytest.approx([0.55, 0.495])
    assert doc._.coref_resolved == doc.text
    assert resolve(doc, min_score=0.5).text == "Tom met Ben. Tom sat. He ate."


def test_candidates_that_lead_to_one_name_add_up(base):
    marked = "[1 Tom] came. [2 The baker] sat. [1 He] ate."
    doc = scored(base, marked, {1: {NEW: 0.6, 0: 0.4}, 2: {0: 0.5, 1: 0.5}})
    assert scores(doc) == pytest.approx([0.5 + 0.5 * 0.4])
    assert doc._.coref_resolved.endswith("Tom ate.")


def test_a_name_ends_the_doubt_before_it(base):
    marked = "[1 Tom Hale] came. [1 He] sat. [1 Hale] ate, and [1 he] left."
    links = {1: {0: 0.5, NEW: 0.5}, 2: {1: 0.6, NEW: 0.4}, 3: {2: 0.9, NEW: 0.1}}
    assert scores(scored(base, marked, links)) == pytest.approx([0.5, 0.9])


def test_a_pronoun_before_its_name_has_the_names_link(base):
    doc = scored(base, "When [1 she] woke, [1 Anna] left.", {1: {0: 0.8, NEW: 0.2}})
    assert scores(doc) == pytest.approx([0.8])


def test_a_phrase_is_no_surer_than_its_owner(base):
    marked = "[1 Tom] rang [2 [1 his] mother]. [2 She] slept."
    doc = scored(base, marked, {2: {0: 0.6, NEW: 0.4}, 3: {1: 0.9, NEW: 0.1}})
    assert scores(doc) == pytest.approx([0.6, 0.6])


def test_a_ranker_without_a_calibration_borrows_the_fast_models(base):
    marked, links = "[1 Tom] came. [1 He] sat.", {1: {0: 0.8, NEW: 0.2}}
    fasts = confidence.calibration_of(Weights.open("fast"))
    assert fasts and confidence.calibration_of(Weights()) == {}
    assert scores(scored(base, marked, links, {})) == scores(scored(base, marked, links, fasts))


def test_an_easy_case_is_replaced_by_default(nlp):
    assert nlp(LAMP)._.coref_resolved == "Nora bought a lamp. Nora carried the lamp home."


def test_an_edit_is_still_a_tuple_of_four():
    edit = Edit(0, 2, "Tom", None, score=0.7)
    assert edit == (0, 2, "Tom", None) == Edit(*edit)
    assert edit._replace(start_char=1).score == copy.copy(edit).score == 0.7


@pytest.mark.parametrize(
    ("clusters", "coverage", "expected"),
    [
        ([[(0, 3), (13, 15)]], "full", [True]),
        ([[(8, 11), (13, 15)]], "full", [False]),
        ([], "full", [False]),
        ([], "partial", []),
        ([[(0, 3)], [(8, 11), (13, 15)]], "partial", [False]),
    ],
)
def test_the_annotation_judges_what_it_covers(base, clusters, coverage, expected):
    doc = scored(base, "[1 Tom] met Ben. [1 He] sat.", {1: {0: 0.9, NEW: 0.1}})
    document = Document("a", doc.text, clusters, coverage=coverage)
    assert [example.is_right for example in judged(Prediction.of_doc(doc), document)] == expected


def test_fitting_finds_the_share_that_is_right():
    examples = [Judged(str(i // 40), {"bias": 1.0}, i % 4 > 0, i) for i in range(2000)]
    weights = Weights()
    weights.put(confidence.PART, confidence.as_part(fit(examples)))
    assert confidence.calibration_of(weights)["bias"] == pytest.approx(math.log(3), abs=0.02)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"I am cold," said Lydia.', '"Lydia is cold," said Lydia.'),
        ("ANNA: I sent it.\nBEN: I know.", "ANNA: ANNA sent it.\nBEN: BEN knows."),
    ],
)
def test_a_plain_speaker_is_likely(nlp, text, expected):
    assert resolve(nlp(text), persons=(1,)).text == expected


def test_replacements_that_are_all_right_are_too_few_to_fit_on():
    right = [Judged(str(i), {"bias": 1.0}, True) for i in range(20)]
    wrong = [example._replace(is_right=False) for example in right]
    assert are_enough(right + wrong) and not are_enough(right + wrong[:1])


def test_a_calibration_sets_the_default_minimum(base):
    marked, links = "[1 Tom] came. [1 He] sat.", {1: {0: 0.65, NEW: 0.35}}
    strict = {**PATH_ALONE, confidence.DEFAULT_MIN_SCORE: 0.7}
    assert resolve(scored(base, marked, links)).edits
    assert not resolve(scored(base, marked, links, strict)).edits


@pytest.mark.parametrize("least_right, expected", [(0.5, 0.6), (0.9, 0.7), (1.1, 0.95)])
def test_the_default_is_the_best_threshold_that_is_right_often_enough(base, least_right, expected):
    def pair(chance, is_right):
        doc = scored(base, "[1 Tom] met Ben. [1 He] sat.", {1: {0: chance, NEW: 1 - chance}})
        clusters = [[(0, 3) if is_right else (8, 11), (13, 15)]]
        return Prediction.of_doc(doc), Document("a", doc.text, clusters)

    curve = tallies([pair(0.9, True), *[pair(0.65, True)] * 6, pair(0.65, False)], (0.6, 0.7, 0.95))
    assert [row[1:] for row in curve] == [(7, 8, 8), (1, 1, 8), (0, 0, 8)]
    assert best_min_score(curve, least_right) == expected


AIRLINE = "[1 Corvane Air] grew. [1 The airline] hired staff. Rivals feared [1 it]."


def airline(base, chance):
    return scored(base, AIRLINE, {1: {0: chance, NEW: 1 - chance}, 2: {1: 0.9, NEW: 0.1}})


def test_a_description_stands_in_for_a_doubtful_name(base):
    doc = airline(base, 0.55)
    (edit,) = resolve(doc).edits
    assert (edit.replacement, edit.score) == ("the airline", pytest.approx(0.9))
    assert edit.cluster == doc._.coref_clusters[0] and edit.cluster.main.text == "The airline"
    assert doc._.coref_clusters[0].main.text == "Corvane Air"
    assert not resolve(doc, min_score=0.95).edits


def test_a_name_that_is_likely_enough_comes_before_a_description(base):
    assert resolve(airline(base, 0.9)).text.endswith("feared Corvane Air.")
    assert resolve(airline(base, 0.55), min_score=0).text.endswith("feared Corvane Air.")


def test_a_chunk_that_has_the_description_is_not_given_it_again(base):
    doc = airline(base, 0.55)
    reading = Reading(read_plain(doc.text), {doc: 0}, Prediction.of_doc(doc))
    assert not reading.chunk(doc.text.index("The"), len(doc.text)).edits
    (edit,) = reading.chunk(doc.text.index("Rivals"), len(doc.text)).edits
    assert edit.replacement == "the airline" and edit.cluster.main_offsets == (18, 29)
