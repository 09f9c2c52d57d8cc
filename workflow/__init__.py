"""The steps of ``project.yml`` other than ``spacy train``. This is not a public interface.

They turn downloaded sources into corpora, word tables, synthetic drills and the papers' tables.
"""
