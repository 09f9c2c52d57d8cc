"""Gold alignment, and one trainer for each part of a model.

Annotated examples go in, and parts of ``Weights`` come out.
"""
