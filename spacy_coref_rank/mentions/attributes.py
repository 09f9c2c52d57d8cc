"""Fill the mention table from the words, their syntax and the word tables."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Bools, Ints, Records, indices
from ..core.jit import compiled
from ..syntax.forest import Forest, enclosing
from ..syntax.labels import DEP, TAG, VERB, code_table
from ..syntax.words import Words
from . import schema as s
from .dummies import dummy_patterns
from .finder import Spans
from .kinds import add_kinds, function_words, inside
from .known import apply_known
from .meaning import add_meaning, add_wording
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
_BE = frozenset("be am is are was were been being 's 're 'm".split())
_APPOS, _ATTR, _CONJ = DEP.codes("appos attr conj")
_FULL_STOP, _NUMERAL = TAG.codes(". CD")
_HYPERNYMS = ("hypernym_1", "hypernym_2", "hypernym_3", "hypernym_4")


def is_be(words: Words) -> Bools:
    """Return whether each word is a form of the verb *be*."""
    return words.has_form(_BE) & VERB[words.tag]


def mention_at_head(words: Words, head: Ints) -> Ints:
    """Return the mention that each word heads (the shorter, of two), or -1. Index -1 is none."""
    at_head = np.full(len(words) + 1, -1, np.int64)
    np.maximum.at(at_head, head, indices(len(head)))
    return at_head


def describe(
    words: Words,
    forest: Forest,
    spans: Spans,
    word_tables: WordTables,
    known: Sequence[tuple[int, int, str]] = (),
) -> Records:
    """Return the mention table of these spans; see ``schema.MENTION``."""
    mentions = np.zeros(len(spans.start), s.MENTION)
    if not len(mentions):
        return mentions
    for field, values in zip(Spans._fields, spans, strict=True):
        mentions[field] = values
    mentions["node"] = forest.nodes(spans.start, spans.end)
    mentions["outer"] = enclosing(spans.start, spans.end)

    records, function, copulas = words.records, function_words(words), is_be(words)
    singulars = word_tables.lookup(words)[1]
    entries = word_tables.entries.take(singulars)
    proper = proper_nouns(words, word_tables, singulars)
    name_head = np.empty(len(mentions), np.int64)
    _add_syntax(mentions, records, function, copulas, mention_at_head(words, spans.head))
    add_kinds(mentions, records, function, entries, proper, name_head)
    add_wording(mentions, records, singulars)
    vectors = word_tables.vector_rows(words)
    add_meaning(mentions, records, function, entries, vectors, word_tables.supersense)

    (its,) = ((mentions["kind"] == s.IT) & (mentions["role"] == s.SUBJECT)).nonzero()
    if len(its):
        mentions["dummy"][its], mentions["is_empty"][its] = dummy_patterns(
            words, spans.head[its], copulas
        )
    add_names(mentions, words, word_tables, proper, name_head)
    sense = mentions["sense"]
    for field in _HYPERNYMS:
        sense = mentions[field] = word_tables.hypernym[sense]
    apply_known(mentions, list(known))
    return mentions


@compiled
def _add_syntax(
    mentions: Records, words: Records, function: Records, copulas: Bools, at_head: Ints
) -> None:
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
        m.role = s.REFLEXIVE if function[m.head].is_reflexive else role
        m.governor, m.scope_start, m.scope_end = head.parent, scope.left, scope.right + 1
        m.verb, m.verb_word, m.upper_verb = head.verb, verb.lower, verb.verb
        m.possessor = at_head[inside(m, head.poss)]
        m.apposed_to = head.parent if head.dep == _APPOS else -1
        m.has_apposition = head.appos >= 0
        is_predicate = head.dep == _ATTR and head.parent >= 0 and copulas[head.parent]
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
        floated = m.role == s.SUBJECT and function[head.next].is_floating != 0
        counts = (
            function[governor.parent].is_floating != 0 or words[governor.parent].tag == _NUMERAL
        )
        m.several = floated or (function[head.parent].is_of != 0 and counts)
