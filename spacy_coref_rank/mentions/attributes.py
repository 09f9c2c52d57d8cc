"""Fill the mention table from the words, their syntax and the word tables."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Bools, Ints, Records, zero_table
from ..core.jit import compiled, step
from ..syntax.forest import Forest, enclosing, node_over
from ..syntax.labels import DEP, TAG, code_table
from ..syntax.words import Words
from . import schema as s
from .dummies import add_dummies
from .finder import Spans
from .function_words import listed
from .kinds import add_kinds, inside
from .known import apply_known
from .meaning import add_hypernyms, add_meaning, add_wording
from .names import add_names, proper_nouns
from .word_tables import WordTables

MAX_TITLE = 15  # words
MAX_CLAUSES = 3  # searched upwards for a subject

_ROLE = code_table(
    DEP.names,
    {
        s.SUBJECT: "nsubj nsubjpass",
        s.OBJECT: "dobj dative",
        s.PREPOSITIONAL: "pobj",
        s.POSSESSOR: "poss",
        s.PREDICATE: "attr oprd",
        s.APPOSITION: "appos",
        s.CONJUNCT: "conj",
        s.MODIFIER: "compound nmod amod",
    },
)
_APPOS, _ATTR, _CONJ = DEP.codes("appos attr conj")
_FULL_STOP, _NUMERAL = TAG.codes(". CD")


def describe(
    words: Words,
    forest: Forest,
    spans: Spans,
    word_tables: WordTables,
    known: Sequence[tuple[int, int, str]] = (),
) -> tuple[Records, Ints]:
    """Return the mention table of these spans; see ``schema.MENTION``.

    Also return the mention that each word heads (the shorter, of two), or -1. Index -1 is none.
    """
    mentions = zero_table(len(spans.start), s.MENTION)
    rows, proper = word_tables.lookup(words), proper_nouns(words, word_tables)
    name_head, at_head = np.empty(len(mentions), np.int64), np.empty(len(words) + 1, np.int64)
    tree = forest.preterminal, forest.start, forest.end, forest.parent
    _add_places(mentions, *spans, *tree, np.empty(len(mentions), np.int64), at_head)
    _add_attributes(
        mentions,
        words.records,
        at_head,
        proper,
        *rows,
        word_tables.entries,
        word_tables.supersense,
        name_head,
    )
    add_dummies(mentions, words.records)
    add_names(mentions, words, word_tables, proper, name_head)
    add_hypernyms(mentions, word_tables.hypernym)
    apply_known(mentions, list(known))
    return mentions, at_head


@compiled
def _add_places(
    mentions: Records,
    start: Ints,
    end: Ints,
    head: Ints,
    refers: Bools,
    preterminal: Ints,
    node_start: Ints,
    node_end: Ints,
    node_parent: Ints,
    outer: Ints,
    at_head: Ints,
) -> None:
    """Copy the spans, and write each one's node and the mention around it."""
    for word in range(len(at_head)):
        at_head[word] = -1
    for k in range(len(mentions)):
        m = mentions[k]
        m.start, m.end, m.head, m.refers = start[k], end[k], head[k], refers[k]
        m.node = node_over(m.start, m.end, preterminal[m.start], node_start, node_end, node_parent)
        at_head[m.head] = k
        m.outer = outer[k] = enclosing(k, end, outer)


@compiled
def _add_attributes(
    mentions: Records,
    words: Records,
    at_head: Ints,
    proper: Bools,
    singulars: Ints,
    vectors: Ints,
    entries: Records,
    supersenses: Ints,
    name_head: Ints,
) -> None:
    _add_syntax(mentions, words, at_head)
    add_kinds(mentions, words, singulars, entries, proper, name_head)
    add_wording(mentions, words, singulars)
    add_meaning(mentions, words, singulars, vectors, entries, supersenses)


@step
def _add_syntax(mentions: Records, words: Records, at_head: Ints) -> None:
    """Write each mention's place in its document and in its clause."""
    document, document_start, outermost = -1, 0, 0
    for k in range(len(mentions)):
        m = mentions[k]
        head = words[m.head]
        if head.document != document:
            document, document_start = head.document, k
        if m.outer < 0:
            outermost = k
        m.segment, m.document_start, m.outermost = head.segment, document_start, outermost
        first, last = head.segment_first, head.segment_last
        m.in_title = (
            words[first - 1].paragraph != head.paragraph != words[last + 1].paragraph
            and words[last].tag != _FULL_STOP
            and last - first < MAX_TITLE
        )

        governor, verb, role = words[head.parent], words[head.verb], _ROLE[head.dep]
        scope = head if head.parent < 0 else governor
        m.role = s.REFLEXIVE if listed(head).is_reflexive else role
        m.governor, m.scope_start, m.scope_end = head.parent, scope.left, scope.right + 1
        m.verb, m.verb_word, m.upper_verb = head.verb, verb.lower, verb.verb
        m.possessor = at_head[inside(m, head.poss)]
        m.apposed_to = head.parent if head.dep == _APPOS else -1
        m.has_apposition = head.appos >= 0
        is_predicate = head.dep == _ATTR and governor.is_be != 0
        m.subject_of_predicate = governor.subject if is_predicate else -1

        m.awaits, clause = -1, verb
        for _ in range(MAX_CLAUSES):
            if words[clause.subject].left > m.head:
                m.awaits = at_head[clause.subject]
                break
            clause = words[clause.verb]
        clause = governor
        for _ in range(MAX_CLAUSES):  # a conjoined verb without a subject shares the first one's
            if clause.subject < 0 and clause.dep == _CONJ:
                clause = words[clause.parent]
        m.co_subject = at_head[clause.subject] if role == s.OBJECT else -1

        # "they both" and "two of them"
        floated = m.role == s.SUBJECT and listed(words[head.next]).is_floating != 0
        counts = (
            listed(words[governor.parent]).is_floating != 0
            or words[governor.parent].tag == _NUMERAL
        )
        m.several = floated or (listed(governor).is_of != 0 and counts)
