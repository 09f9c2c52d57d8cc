"""The steps of ``project.yml`` that are not ``spacy train``. This is no public interface.

Downloaded sources go in. Corpora, word tables, drills and the papers' tables come out.
"""
