"""A transformer's view of the words.

``Words`` go in, and vectors, attention and scores come out as plain arrays.
"""
