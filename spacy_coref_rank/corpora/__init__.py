"""Annotated corpora, with a reader and a writer for each format.

A reader turns a file into ``Document``s. Each is a text with its clusters as character offsets, and
with whatever words, trees and speakers the format has. ``files`` chooses the format, and ``docs``
converts to and from spaCy Docs.
"""
