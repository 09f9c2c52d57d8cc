"""Annotated corpora, with a reader and a writer for each format.

Files go in, and ``Document``s come out: a text with its clusters as character offsets, and whatever
words, trees and speakers the format has. ``files`` chooses the format, and ``docs`` makes Docs.
"""
