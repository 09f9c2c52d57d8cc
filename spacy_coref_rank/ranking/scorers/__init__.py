"""The models that score a mention's options: the network, and the papers' SVMs.

A model is loaded from a part of the weights. Given an analysis, it returns the decoder's scorer.
"""
