"""Words, dependencies and constituency trees as arrays.

In go parsed Docs. Out come ``Words`` (one entry per word, with projective ``Dependencies``), a
``Forest`` of phrases from the built-in parser or benepar, and the small ``Fragments`` of those
trees around each mention that the tree kernel compares.
"""
