"""From parsed Docs to clusters: the analysis, the options' features, the scorers, the decoder.

Docs and weights go in, and a ``Prediction`` comes out.
"""
