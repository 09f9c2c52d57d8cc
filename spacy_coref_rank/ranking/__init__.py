"""From parsed Docs to clusters: the analysis, the features, the scorers and the decoder.

A mention's *options* are its candidate antecedent clusters and NULL, which starts a new entity.
Ranking takes Docs and weights, and returns a ``Prediction``.
"""
