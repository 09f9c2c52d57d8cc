"""Fill the mention table from the words, their syntax and the lexicon."""

from collections.abc import Sequence

import numpy as np

from ..core.arrays import Array, mix, offsets_of
from ..english import wordlists
from ..syntax import labels
from ..syntax.forest import Forest, enclosing
from ..syntax.labels import DEP, ENTITY, NOUN, PUNCTUATION, TAG, VERB
from ..syntax.words import UPPER, Words
from . import schema as s
from .dummies import dummy_patterns
from .finder import Spans
from .known import apply_known
from .names import add_names, proper_nouns
from .word_tables import FEMALE, MALE, NEUTER, SUPERSENSES, WordTables


def _table(names: Sequence[str], values: dict[int, str]) -> Array:
    """From each name's index to the value that lists the name; 0 for the others."""
    table = np.zeros(len(names), np.int64)
    for value, listed in values.items():
        table[[list(names).index(name) for name in listed.split()]] = value
    return table


_CLASS = s.CLASSES.index
_CLASS_OF_ENTITY = _table(
    ENTITY.names,
    {
        s.PERSON: "PERSON",
        _CLASS("location"): "GPE LOC FAC",
        _CLASS("organization"): "ORG",
        _CLASS("date"): "DATE",
        _CLASS("time"): "TIME",
        _CLASS("money"): "MONEY",
        _CLASS("percent"): "PERCENT",
        _CLASS("object"): "PRODUCT WORK_OF_ART",
    },
)
_CLASS_OF_SUPERSENSE = _table(
    SUPERSENSES,
    {
        s.PERSON: "person",
        _CLASS("location"): "location",
        _CLASS("organization"): "group",
        _CLASS("date"): "time",
        _CLASS("money"): "possession",
        _CLASS("object"): "animal artifact body food object plant substance",
    },
)
_ROLE = _table(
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
# What each personal pronoun says, by kind.
_PRONOUN = {
    "number": [s.SINGULAR, s.PLURAL, 0, s.SINGULAR, s.SINGULAR, s.SINGULAR, s.PLURAL],
    "gender": [0, 0, 0, MALE, FEMALE, NEUTER, 0],
    "semclass": [s.PERSON] * 5 + [0, 0],
    "animacy": [s.ANIMATE] * 5 + [s.INANIMATE, 0],
    "takes": [0, 0, 0, s.TAKES_HE, s.TAKES_SHE, s.TAKES_IT, s.TAKES_THEY],
    "refuses": [0, 0, 0, s.TAKES_SHE, s.TAKES_HE, 0, 0],
    "pronoun_type": list(range(1, 8)),
}
_PRONOUN_KIND = {
    word: kind
    for kind, forms in enumerate(wordlists.PERSONAL_PRONOUNS.values())
    for word in " ".join(forms).split()
}
_ALONE_KIND = {
    **dict.fromkeys(wordlists.INDEFINITE_PRONOUNS, s.ONE),
    "this": s.THIS,
    "that": s.THIS,
    "these": s.THESE,
    "those": s.THESE,
}
_DETERMINER_KIND = {
    **dict.fromkeys(wordlists.INDEFINITE_DETERMINERS, s.INDEFINITE),
    **dict.fromkeys(wordlists.QUANTIFIERS, s.QUANTIFIED),
    **dict.fromkeys(wordlists.DEMONSTRATIVES, s.DEMONSTRATIVE),
    "the": s.DEFINITE,
}
_REFLEXIVES = frozenset(" ".join(f[-1] for f in wordlists.PERSONAL_PRONOUNS.values()).split())
_CONTENT = NOUN | TAG.among("JJ JJR JJS CD VBG VBN FW")
_BE = frozenset("be am is are was were been being 's 're 'm".split())


def is_be(words: Words) -> Array:
    return words.has_form(_BE) & VERB[words.tag]


def mention_at_head(words: Words, head: Array) -> Array:
    """Return the mention that each word heads (the shorter, of two), or -1. Index -1 is none."""
    at_head = np.full(len(words) + 1, -1, np.int64)
    np.maximum.at(at_head, head, np.arange(len(head), dtype=np.int64))
    return at_head


def describe(
    words: Words,
    forest: Forest,
    spans: Spans,
    word_tables: WordTables,
    known: Sequence[tuple[int, int, str]] = (),
) -> Array:
    """The table for these spans; see ``schema.MENTION``."""
    mentions = np.zeros(len(spans.start), s.MENTION)
    if not len(mentions):
        return mentions
    for field in Spans._fields:
        mentions[field] = getattr(spans, field)
    at_head = mention_at_head(words, spans.head)
    rows, singulars = word_tables.lookup(words)
    _add_place(mentions, words, forest)
    _add_syntax(mentions, words, at_head)
    proper = proper_nouns(words, word_tables, singulars)
    name_head = _add_kind(mentions, words, proper, word_tables.entries[singulars[spans.head]])
    its = np.flatnonzero((mentions["kind"] == s.IT) & (mentions["role"] == s.SUBJECT))
    mentions["dummy"][its] = dummy_patterns(words, spans.head[its], is_be(words))
    _add_wording(mentions, words, singulars)
    _add_meaning(mentions, words, word_tables, rows, singulars)
    add_names(mentions, words, word_tables, proper, name_head)
    sense = mentions["sense"]
    for level in range(1, 5):
        sense = mentions[f"hypernym_{level}"] = word_tables.hypernym[sense]
    apply_known(mentions, list(known))
    return mentions


def _add_place(mentions: Array, words: Words, forest: Forest) -> None:
    start, end, head = mentions["start"], mentions["end"], mentions["head"]
    mentions["node"] = forest.nodes(np.ascontiguousarray(start), np.ascontiguousarray(end))
    mentions["segment"] = words.segment[head]
    mentions["document_start"] = words.document[head].searchsorted(words.document[head])
    outer = mentions["outer"] = enclosing(start, end)
    mentions["outermost"] = np.maximum.accumulate(np.where(outer < 0, np.arange(len(outer)), 0))
    first, last = words.segment_offsets[:-1], words.segment_offsets[1:] - 1
    alone = np.bincount(words.paragraph[first])[words.paragraph[first]] == 1
    mentions["in_title"] = (alone & (words.tag[last] != TAG["."]) & (last - first < 15))[
        words.segment[head]
    ]


def _add_syntax(mentions: Array, words: Words, at_head: Array) -> None:
    tree, head = words.dependencies, mentions["head"]
    parent, dep = np.append(tree.parent, -1), np.append(words.dep, 0)
    governor = mentions["governor"] = parent[head]
    verb_above = np.append(tree.nearest_above(VERB[words.tag] & (words.dep != DEP["amod"])), -1)
    verb = mentions["verb"] = verb_above[head]
    mentions["upper_verb"] = verb_above[verb]
    mentions["verb_word"] = words.context[verb, 0]
    mentions["role"] = np.where(words.has_form(_REFLEXIVES)[head], s.REFLEXIVE, _ROLE[dep[head]])
    mentions["apposed_to"] = np.where(dep[head] == DEP["appos"], governor, -1)
    mentions["has_apposition"] = tree.child("appos")[head] >= 0
    subject = tree.first_child(labels.SUBJECT[words.dep])
    mentions["subject_of_predicate"] = np.where(
        (dep[head] == DEP["attr"]) & is_be(words)[governor], subject[governor], -1
    )
    awaited, clause = np.full(len(head), -1), verb
    for _ in range(3):
        following = np.append(subject, -1)[clause]
        awaited = np.where(
            (awaited < 0) & (np.append(tree.left, -1)[following] > head), following, awaited
        )
        clause = verb_above[clause]
    mentions["awaits"] = at_head[awaited]
    for _ in range(3):  # a conjoined verb without a subject shares the first one's
        subject = np.where(
            (subject < 0) & (words.dep == DEP["conj"]), subject[tree.parent], subject
        )
    mentions["co_subject"] = at_head[np.where(_ROLE[dep[head]] == s.OBJECT, subject[governor], -1)]
    floating = np.append(words.has_form(wordlists.FLOATING_QUANTIFIERS), False)
    counting = floating | np.append(words.tag == TAG["CD"], False)
    mentions["several"] = (mentions["role"] == s.SUBJECT) & floating[words.beside(head, 1)] | (
        np.append(words.has_form({"of"}), False)[governor] & counting[parent[governor]]
    )
    scope = np.where(governor < 0, head, governor)
    mentions["scope_start"], mentions["scope_end"] = tree.left[scope], tree.right[scope] + 1
    mentions["possessor"] = at_head[_inside(mentions, tree.child("poss")[head])]


def _inside(mentions: Array, word: Array) -> Array:
    return np.where((mentions["start"] <= word) & (word < mentions["end"]), word, -1)


def _lookup(words: Words, table: dict[str, int], word: Array) -> Array:
    return np.array([table.get(form.lower, -1) for form in words.forms])[words.form[word]]


def _add_kind(mentions: Array, words: Words, proper: Array, entry: Array) -> Array:
    """Returns the head of each mention's name, or -1."""
    tree, head, start = words.dependencies, mentions["head"], mentions["start"]
    tag, length = words.tag[head], mentions["end"] - start
    determiner = _inside(mentions, tree.child("det")[head])
    determiner = mentions["determiner"] = np.where(determiner < 0, start, determiner)
    pronoun = _lookup(words, _PRONOUN_KIND, head)
    not_pronoun = NOUN[tag] & ((words.shape[head] == UPPER) | (length > 1)) | (tag == TAG["POS"])
    alone, by_determiner = (
        _lookup(words, _ALONE_KIND, head),
        _lookup(words, _DETERMINER_KIND, determiner),
    )
    # "the Court" and "this President" describe, in spite of their capital.
    capitalised = (
        (by_determiner >= s.DEFINITE)
        & (head == determiner + 1)
        & (entry["sense"] != entry["name_sense"])
        & (words.shape[head] != UPPER)
        & ~words.continues_entity.take(head + 1, mode="clip")
    )
    conjunct = _inside(mentions, tree.child("conj")[head])
    one_name = words.continues_entity[conjunct] & (words.entity[head] != ENTITY["PERSON"])
    kind = mentions["kind"] = np.select(
        [
            (conjunct > head) & ~one_name,
            (pronoun >= 0) & ~not_pronoun,
            (alone >= 0) & (head == start),
            proper[head] & (by_determiner != s.INDEFINITE) & ~capitalised,
            _inside(mentions, tree.child("poss")[head]) >= 0,
            by_determiner >= 0,
            (words.tag[start] == TAG["CD"]) | (tag == TAG["CD"]),
            labels.PLURAL[tag],
        ],
        [
            s.COORDINATION,
            pronoun,
            alone,
            s.NAME,
            s.POSSESSED,
            by_determiner,
            s.NUMBERED,
            s.BARE_PLURAL,
        ],
        s.BARE_SINGULAR,
    )
    apposed = _inside(mentions, tree.first_child((words.dep == DEP["appos"]) & proper)[head])
    return np.select([kind == s.NAME, kind > s.NAME], [head, apposed], -1)


def _add_wording(mentions: Array, words: Words, singulars: Array) -> None:
    start, head, kind = mentions["start"], mentions["head"], mentions["kind"]
    end = mentions["end"] - (
        (words.tag[mentions["end"] - 1] == TAG["POS"]) & (mentions["end"] - 1 > head)
    )
    lemma = np.where(singulars > 0, mix(singulars, 1), words.lower)
    hashed, bit = mix(words.lower, 2), 1 << (lemma >> 8) % 63
    content, numeral = _CONTENT[words.tag], words.tag == TAG["CD"]

    def total(values: Array, low: Array, high: Array) -> Array:
        sums = offsets_of(values)
        return sums[high] - sums[low]

    def union(bits: Array, low: Array, high: Array) -> Array:
        edges = np.stack([low, high], axis=1).ravel()
        return np.bitwise_or.reduceat(np.append(bits, 0), edges)[::2] * (high > low)

    pairs = mix(words.lower, np.roll(words.lower, 1))
    mentions["string"] = mix(words.lower[start], total(pairs, start + 1, end))
    mentions["bare"] = total(
        hashed * ~(PUNCTUATION[words.tag] | (words.tag == TAG["DT"])), start, end
    )
    mentions["lemma"] = lemma[head]
    mentions["core"] = hashed[head] + total(hashed * content, start, head)
    mentions["modifiers"] = total(hashed * content, start, end) - (hashed * content)[head]
    mentions["word_mask"] = union(bit * content, start, end) | bit[head]
    mentions["modifier_mask"] = union(bit * content, start, head)
    # Its own numbers run from the start to just after the head: "two cats", "Figure 3".
    after = np.minimum(head + 2, end)
    counted = (kind > s.ONE) & (kind != s.COORDINATION)
    own = numeral & ((words.dep == DEP["nummod"]) | (words.dep != DEP["compound"]))
    mentions["numbers"] = total(hashed * own, start, after) * counted
    mentions["number_mask"] = union(bit * own, start, after) * counted


def _add_meaning(
    mentions: Array, words: Words, word_tables: WordTables, rows: Array, singulars: Array
) -> None:
    head, kind = mentions["head"], mentions["kind"]
    entry, is_name = word_tables.entries[singulars[head]], kind == s.NAME
    nominal = kind >= s.NAME
    entity = mentions["entity"] = words.entity[head] * nominal
    # A lone name is not what it spells: Veronica is no plant. Eton College is a college.
    lone = is_name & ((head == mentions["start"]) | (entity == ENTITY["PERSON"]))
    sense = np.where(lone | is_name & (entry["sense"] == 0), entry["name_sense"], entry["sense"])
    mentions["sense"], mentions["second_sense"] = (
        sense * nominal,
        entry["second_sense"] * (nominal & (sense == entry["sense"])),
    )
    supersense = mentions["supersense"] = word_tables.supersense[sense] * nominal
    mentions["may_be_person"] = entry["may_be_person"] * nominal
    vector = word_tables.entries["vector"][rows[head]]
    mentions["vector"] = np.where(vector > 0, vector, entry["vector"])
    semclass = np.where(
        _CLASS_OF_ENTITY[entity] > 0, _CLASS_OF_ENTITY[entity], _CLASS_OF_SUPERSENSE[supersense]
    )
    animate = (semclass == s.PERSON) | (supersense == SUPERSENSES.index("animal")) & ~is_name
    typed = (semclass > 0) | (supersense > 0) | (kind == s.THIS)
    # The recogniser takes many unfamiliar people for places or firms, so a name's type is a hint.
    doubtful = np.where(
        is_name,
        (supersense == 0) | (supersense == SUPERSENSES.index("person")),
        semclass == _CLASS("organization"),
    )
    mentions["semclass"] = semclass
    mentions["animacy"] = np.select([animate, typed & ~doubtful], [s.ANIMATE, s.INANIMATE])
    mentions["gender"] = np.select(
        [
            animate | (entry["may_be_person"] > 0) & (entry["gender"] > 0) & ~is_name,
            typed & ~doubtful,
        ],
        [entry["gender"] * (kind != s.COORDINATION), NEUTER],
    )
    tag = words.tag[head]
    plural = (
        labels.PLURAL[tag] & ~(lone & (entity == ENTITY["PERSON"]))
        | (kind == s.COORDINATION)
        | words.has_form(wordlists.PLURAL_WORDS)[head]
    )
    mentions["number"] = np.select([plural, NOUN[tag] | (kind <= s.ONE)], [s.PLURAL, s.SINGULAR])
    pronouns = np.flatnonzero(kind < s.THIS)
    for field, values in _PRONOUN.items():
        mentions[field][pronouns] = np.array(values)[kind[pronouns]]
