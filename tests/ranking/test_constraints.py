"""Each constraint, against a scorer that wants the very link that it rules out."""

import numpy as np
import pytest
from helpers import unmark

from spacy_coref_rank import explain
from spacy_coref_rank.ranking.constraints import DOUBT, REASONS, Constraint
from spacy_coref_rank.ranking.decoder import decode
from spacy_coref_rank.ranking.log import NO_CLUSTER
from spacy_coref_rank.ranking.options import FEW_RECENT, Tables

# The control differs from the case only in what the constraint looks at.
RULED_OUT = {
    "he and she": ("[1 He] left, and [2 she] stayed.", "[1 He] left, and [2 he] wept."),
    "two names": (
        "[1 Paula Venn] spoke. [2 Denise Holt] spoke.",
        "[1 Paula Venn] spoke. [2 Venn] left.",
    ),
    "two numbers": (
        "[1 Figure 2] shows the cost. [2 Figure 3] shows the gain.",
        "[1 Figure 2] shows the cost. [2 Figure 2] shows the gain.",
    ),
    "object and subject": ("[1 John] blamed [2 him].", "[1 John] blamed [2 his] dog."),
    "shared subject": (
        "[1 The girls] sang and washed [2 them].",
        "[1 The girls] sang and washed [2 their] cups.",
    ),
    "counted they": (
        "[1 The doctor] phoned. [2 They] both laughed.",
        "[1 The doctor] phoned. [2 They] laughed.",
    ),
    "gender over recency": (
        "Peter sat. [1 Susan] stood. [2 He] smiled.",
        "A bell rang. [1 The guard] stood. [2 He] smiled.",
    ),
    "a woman's name": ("[1 Susan] stood. [2 He] smiled.", "[1 Robin] stood. [2 He] smiled."),
    "a plural noun": ("[1 The lamps] fell. [2 It] broke.", "[1 The lamp] fell. [2 It] broke."),
    "the weather": (
        "We drew [1 the water]. [2 It] is raining.",
        "We drew [1 the water]. [2 It] is cloudy.",
    ),
    "one of two": (
        "[1 The doctor] met a nurse. [2 They] laughed.",
        "[1 The doctor] lit a lamp. [2 They] laughed.",
    ),
    "the speaker": (
        "Ann Reed: Hello.\n[1 Tom Lane]: Did [2 he] call?",
        "[1 Tom Lane]: Hello.\nAnn Reed: Did [2 he] call?",
    ),
}


def links(nlp, marked, wants=True, mentions=None, lead=1):
    """Whether the two marked mentions are linked by a scorer that only wants, or shuns, that."""
    text, ((first,), (second,)) = unmark(marked)
    ranker, doc = nlp.get_pipe("coref_ranker"), nlp(text, disable=["coref_ranker"])
    analysis = ranker.analyse([doc])
    if mentions:
        doc.spans["given"] = [doc.char_span(*at) for at in (first, second)]
        analysis = type(analysis).of_docs([doc], ranker.weights, mentions="given")
    words, table = analysis.words, analysis.mentions
    places = list(
        zip(words.start_char[table["start"]], words.end_char[table["end"] - 1], strict=True)
    )
    earlier, later = places.index(first), places.index(second)

    def scorer(k, options):
        scores = np.full(options.n, -1.0)
        scores[0] = 0
        if k == later and wants:
            scores[1:][options.nearest[1:] == earlier] = lead
        return scores

    cluster = decode(Tables.of(analysis, ranker.ranker.scope), scorer).cluster
    return cluster[earlier] == cluster[later]


@pytest.mark.parametrize("kind", RULED_OUT)
def test_ruled_out(nlp, kind):
    case, control = RULED_OUT[kind]
    assert not links(nlp, case) and links(nlp, control)


NAMED = {
    "he and she": "pronouns_disagree",
    "two names": "names_clash",
    "two numbers": "numbers_differ",
    "object and subject": "bound_by_subject",
    "counted they": "counted_they",
    "a plural noun": "plural_noun",
    "the weather": "dummy",
    "one of two": "one_of_two",
    "the speaker": "speaker_in_third_person",
}


def explained(nlp, marked):
    """The explanation of the second marked mention, and what bars it from the first."""
    text, ((first,), (second,)) = unmark(marked)
    doc = nlp(text)
    explanation = explain(nlp, doc.char_span(*second))
    barred = {span.start: constraints for span, constraints in explanation.barred}
    return explanation, barred.get(doc.char_span(*first).start, {})


@pytest.mark.parametrize("kind", NAMED)
def test_explain_names_the_constraint_that_barred_a_link(nlp, kind):
    case, control = RULED_OUT[kind]
    explanation, constraints = explained(nlp, case)
    assert f"{NAMED[kind]}: {constraints[NAMED[kind]]}" in str(explanation)
    assert explained(nlp, control)[1] == {}


def test_a_forced_link_is_named_as_what_bars_the_others(nlp):
    _, constraints = explained(nlp, "[1 A dog] barked. The cat washed [2 itself].")
    assert list(constraints) == ["forced_by_reflexive"]


def test_every_constraint_has_a_reason():
    assert list(REASONS) == list(Constraint)


def test_strong_evidence_beats_a_names_usual_gender_but_not_a_pronouns(nlp):
    assert links(nlp, "Peter sat. [1 Susan] stood. [2 He] smiled.", lead=DOUBT + 1)
    assert not links(nlp, "Peter sat. [1 She] stood. [2 He] smiled.", lead=DOUBT + 1)


def test_a_name_is_no_second_mention_of_the_name_around_it(nlp):
    assert not links(nlp, "[1 [2 John Paul] Smith] left.", mentions=True)
    assert links(nlp, "[1 John Paul Smith] left. [2 John Paul] came back.", mentions=True)


def test_a_reflexive_is_tied_to_its_subject(nlp):
    assert links(nlp, "[1 The cat] washed [2 itself].", wants=False)
    assert not links(nlp, "[1 The cat] washed [2 its] paws.", wants=False)


def test_an_unlikely_anaphor_has_few_options_unless_it_is_a_pronoun(nlp):
    ranker = nlp.get_pipe("coref_ranker")
    analysis = ranker.analyse([nlp("Cats, rain and taxes bored a clerk. Nobody sold him a lamp.")])
    mentions, scope = analysis.mentions, ranker.ranker.scope

    def n_options(anaphoricity):
        counts = []
        tables = Tables.of(analysis, scope, anaphoricity=np.full(len(mentions), anaphoricity))
        alone = np.full(len(mentions), NO_CLUSTER)
        decode(tables, None, follow=alone, record=lambda k, options: counts.append(options.n))
        return counts[-2:]  # of "him" and "a lamp"

    assert n_options(0.5) == [len(mentions) - 1, len(mentions)]
    assert n_options(0.01) == [len(mentions) - 1, 1 + FEW_RECENT]
