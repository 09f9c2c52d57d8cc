"""Words, dependencies and constituency trees as arrays.

Parsed Docs are read into ``Words``, which has one entry per word and projective ``Dependencies``.
The built-in parser or benepar gives a ``Forest`` of phrases. ``Fragments`` are the parts of those
trees around each mention, which the tree kernel compares.
"""
