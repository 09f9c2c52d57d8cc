"""The alignment of gold annotations, and one trainer for each part of a model.

A trainer takes annotated examples, and stores the part that it has learned in ``Weights``.
"""
