"""One record per word, with all that compiled loops ask about it.

The table has one row more than there are words. That last row stands for no word, so a loop can
follow a link of -1 without a test: its links are -1 again, as are its tag and relation.
"""

import numpy as np

from ..core.arrays import Ints, Records, as_matrix, empty_table, record_type, string_id
from ..core.jit import compiled, step
from .columns import RECORDED
from .dependencies import Dependencies
from .labels import DEP, PUNCTUATION, SUBJECT, TAG, VERB

_OF_DEPENDENCIES = ("parent", "left", "right", "eldest", "sibling")  # the first of their ``links``
WORD = record_type(
    *RECORDED,
    *_OF_DEPENDENCIES,
    "is_be",  # a form of that verb
    # The rest are words too.
    "previous",  # within the segment
    "next",
    "segment_first",
    "segment_last",
    "content_before",  # the nearest that is no punctuation, this one included
    "content_after",  # the number of words, if there is none
    "opens",  # the head of the largest subtree that starts here, else this word
    "closes",
    "verb",  # the nearest above
    # Its first dependent of each kind.
    "det",
    "poss",
    "conj",
    "appos",
    "subject",
    "adjective",
    "aux",
    "mark",  # a subordinating conjunction, or "when" and the like
    "complement",
    "clause",
    "post",  # any that follows it
)

_DET, _POSS, _CONJ, _APPOS, _AMOD, _AUX, _MARK = DEP.codes("det poss conj appos amod aux mark")
_COMPLEMENT, _CLAUSE = DEP.among("acomp attr dobj oprd"), DEP.among("ccomp xcomp csubj")
_WH_ADVERB = TAG["WRB"]
_BE = np.array(
    [string_id(form) for form in "be am is are was were been being 's 're 'm".split()], np.int64
)
_N_RECORDED, _N_LINKS = len(RECORDED), len(_OF_DEPENDENCIES)


def word_records(columns: Ints, tree: Dependencies) -> Records:
    """Return the table of ``WORD``s, given the columns of ``Words`` and their dependencies."""
    records = empty_table(columns.shape[1] + 1, WORD)
    _fill(columns, tree.links, tree.bottom_up, as_matrix(records), records)
    return records


@compiled
def _fill(columns: Ints, links: Ints, bottom_up: Ints, matrix: Ints, words: Records) -> None:
    """``matrix`` is the memory of ``words``, as rows by fields."""
    for word in range(len(matrix)):
        for field in range(matrix.shape[1]):
            matrix[word, field] = -1
    for word in range(len(matrix) - 1):
        for field in range(_N_RECORDED):
            matrix[word, field] = columns[field, word]
        for field in range(_N_LINKS):
            matrix[word, _N_RECORDED + field] = links[field, word]
    _add_neighbours(words)
    _add_relatives(words, bottom_up)


@step
def _add_neighbours(words: Records) -> None:
    n = len(words) - 1
    nobody = words[n]
    nobody.shape = nobody.entity = nobody.continues_entity = nobody.is_be = 0
    nobody.content_after = n
    for i in range(n):
        word, before = words[i], words[i - 1]
        word.content_before = before.content_before if PUNCTUATION[word.tag] else i
        word.is_be = 0
        for form in _BE:
            word.is_be |= VERB[word.tag] & (word.lower == form)
        word.segment_first = word.opens = word.closes = i
        if word.segment == before.segment:
            word.previous, before.next, word.segment_first = i - 1, i, before.segment_first
        words[word.left].opens = i  # of nested subtrees with one start, the largest comes last
    for i in range(n - 1, -1, -1):
        word, after = words[i], words[i + 1]
        word.content_after = after.content_after if PUNCTUATION[word.tag] else i
        word.segment_last = i if word.next < 0 else after.segment_last
        words[word.right].closes = i


@step
def _add_relatives(words: Records, bottom_up: Ints) -> None:
    for i in range(len(bottom_up) - 1, -1, -1):  # from the right, so that the first one stays
        word = words[i]
        if word.parent < 0:
            continue
        parent, dep = words[word.parent], word.dep
        if dep == _DET:
            parent.det = i
        elif dep == _POSS:
            parent.poss = i
        elif dep == _CONJ:
            parent.conj = i
        elif dep == _APPOS:
            parent.appos = i
        elif dep == _AMOD:
            parent.adjective = i
        elif dep == _AUX:
            parent.aux = i
        elif SUBJECT[dep]:
            parent.subject = i
        elif _COMPLEMENT[dep]:
            parent.complement = i
        elif _CLAUSE[dep]:
            parent.clause = i
        if dep == _MARK or word.tag == _WH_ADVERB:
            parent.mark = i
        if i > word.parent:
            parent.post = i
    for i in range(len(bottom_up) - 1, -1, -1):
        word = words[bottom_up[i]]
        parent = words[word.parent]
        word.verb = word.parent if VERB[parent.tag] and parent.dep != _AMOD else parent.verb
