"""Tuning the encoder: corpora and a recipe go in, and the weights parts come out.

``loop`` makes the part ``heads``, and is all in this project that needs torch. ``mixing`` makes the
part ``mixing``.
"""
