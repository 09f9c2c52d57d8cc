"""Tuning the encoder: corpora and a recipe go in, and the weights part ``heads`` comes out.

This is the only package that needs torch.
"""
