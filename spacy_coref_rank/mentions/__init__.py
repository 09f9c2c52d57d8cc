"""Finding mentions and describing them: their boundaries, kinds, heads and agreement.

``Words`` go in, and the mention table of ``schema`` comes out.
"""
