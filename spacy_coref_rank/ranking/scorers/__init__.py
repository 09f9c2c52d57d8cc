"""The models that score a mention's options: our network, and the papers' SVMs.

A part of the weights and an analysis go in, and a scorer for the decoder comes out.
"""
