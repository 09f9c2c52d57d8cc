"""Kong and Zhou's experiment. test_workflow.py runs it whole."""

import numpy as np
import pytest
from spacy.training import Example
from tiny_corpus import chains_only, story

from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.corpora.docs import to_doc
from spacy_coref_rank.ranking.decoder import decode
from spacy_coref_rank.ranking.options import Tables
from spacy_coref_rank.ranking.scorers.loading import load_ranker
from spacy_coref_rank.scoring.metrics import counts
from spacy_coref_rank.training.gold import Sample
from spacy_coref_rank.training.mention_pair import SingleCandidateTrainer
from workflow.filter_trial import Trial, best_threshold


@pytest.fixture(scope="module")
def resolved(base):
    weights = Weights()
    weights.fill(Weights.open("fast"), ("lexicon", "parser", "mentions"))
    documents = [chains_only(story(name)[1]) for name in "abcd"]
    samples = [Sample.of(Example(base(d.text), to_doc(d, base.vocab))) for d in documents]
    SingleCandidateTrainer()(samples, weights)
    resolver, trials = load_ranker(weights.part("ranker")), [Trial(s, weights) for s in samples]
    for trial in trials:
        trial.resolve(resolver)
    return resolver, trials


def decoded(resolver, analysis, passed):
    tables = Tables.of(analysis, resolver.scope, resolvable=passed)
    numbers = decode(tables, resolver.scorer(analysis)).cluster
    words, clusters = analysis.words, {}
    for number, mention in zip(numbers, analysis.mentions, strict=True):
        span = words.start_char[mention["start"]], words.end_char[mention["end"] - 1]
        clusters.setdefault(number, []).append(tuple(map(int, span)))
    return clusters.values()


def test_one_decoding_scores_as_a_decoding_behind_each_filter_would(resolved):
    resolver, trials = resolved
    generator = np.random.default_rng(0)
    for trial in trials:
        assert trial.muc(trial.anaphoric)[0] > 0
        for share in (0.3, 0.7, 1):
            passed = generator.random(len(trial.keys)) < share
            muc, *_ = counts(trial.sample.gold.clusters, decoded(resolver, trial.analysis, passed))
            assert trial.muc(passed) == muc.tolist()


def test_the_threshold_follows_a_filter_whose_margins_are_all_negative(resolved):
    _, trials = resolved
    margins = [np.where(trial.anaphoric, -1.0, -2.0) for trial in trials]
    assert -2 < best_threshold(trials, margins) <= -1
