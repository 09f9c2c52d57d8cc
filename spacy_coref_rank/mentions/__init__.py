"""Finding mentions and describing them: their words, names, quotations and speakers.

``Words`` go in, and the mention table of ``schema`` comes out.
"""
