"""Adapters for retrieval libraries.

A document and the user's own splitter go in. Its chunks come out, each made to stand alone.
"""
