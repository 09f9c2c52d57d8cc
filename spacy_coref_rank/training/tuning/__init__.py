"""Tuning an encoder: corpora and a recipe go in, and the weights parts come out.

``teaching`` stores a teacher's view of unlabelled text. ``loop`` makes the part ``heads`` from that
and from gold labels; it is all in this project that needs torch. ``mixing`` makes the part
``mixing``.
"""
