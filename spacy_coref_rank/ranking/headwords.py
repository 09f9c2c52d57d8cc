"""Undo the clusters that consist only of headwords, such as "Proof." or a glossary's "Sail for".

A bare singular noun that opens a fragment has a capital and no article, so it looks like a name,
and its repetitions are linked. But it refers to nothing unless a sentence takes it up, and then
its cluster has another kind of mention and stays.
"""

import numpy as np

from ..core.arrays import Array
from ..english.word_facts import dictionary_of
from ..english.word_tables import WordTables
from ..mentions import schema as s
from ..syntax.words import Words

_IN_A_CLAUSE = np.isin(
    np.arange(len(s.ROLES), dtype=np.int64),
    (s.SUBJECT, s.OBJECT, s.PREPOSITIONAL, s.POSSESSOR, s.MODIFIER, s.VOCATIVE),
)


def unlink_headwords(cluster: Array, mentions: Array, words: Words, tables: WordTables) -> None:
    """Give each mention of such a cluster one of its own, in place."""
    if len(set(cluster.tolist())) == len(cluster):  # as in most single sentences
        return
    is_bare = (mentions["head"] == mentions["start"]) & s.IS_NOMINAL[mentions["kind"]]
    is_nobody = (mentions["party"] == 0) & (mentions["known"] == 0)
    may_be = is_bare & is_nobody & ~_IN_A_CLAUSE[mentions["role"]]
    sizes = np.bincount(cluster)
    is_doubted = (sizes > 1) & (np.bincount(cluster, may_be) == sizes)
    rows = np.flatnonzero(is_doubted[cluster])
    for row in rows.tolist():
        if not _is_headword(mentions["start"].item(row), mentions["end"].item(row), words, tables):
            is_doubted[cluster[row]] = False
    rows = rows[is_doubted[cluster[rows]]]
    cluster[rows] = rows


def _is_headword(start: int, end: int, words: Words, tables: WordTables) -> bool:
    """Return whether a mention is a common noun that opens its sentence or follows a colon."""
    opens = not start or words.segment[start - 1] != words.segment[start]
    if not (opens or words.spelling(start - 1).lower == ":"):
        return False
    if end > start + 1 and not words.spelling(start + 1).text.islower():
        return False  # "Chapter 5"
    facts = dictionary_of(tables)(words.spelling(start).lower)
    return facts.is_plain_noun and not facts.is_place
