"""What the network knows of a mention on its own: its words, its clause and its document.

To add a feature, add a field to ``DESCRIPTION``, set it in a loop below, name it in
``TEMPLATES`` and retrain. A stored model keeps the templates that it was trained with.
"""

import numpy as np

from ...core.arrays import Ints, Records, record_type, zero_table
from ...core.hashing import empty_slots, link_equal
from ...core.jit import compiled
from ...learning.features import Atoms, bin_of, bits
from ...mentions import schema as s
from ..analysis import Analysis
from .summary import clash

TEMPLATES = """
    kind kind+role word kind+head_dep kind+determiner_word first_word adjective_word head_tag+shape
    before_word after_word kind+before_tag kind+after_tag kind+after_word kind+further_word
    governor_word kind+governor_word+head_dep governor_tag+head_dep verb_word kind+role+verb_word
    kind+verb_tag kind+verb_dep kind+mark_word kind+aux_word kind+complement_word
    kind+complement_dep
    kind+clause_dep+role upper_word entity supersense semclass+animacy+gender number name_gender
    may_be_person suffix length kind+nested post_dep+post_tag post_word kind+place_in_sentence
    sentence_index kind+quoted in_title+final_word kind+head_before kind+head_after
    kind+string_before kind+string_after kind+sentences_since_head kind+place_in_turn
    kind+turn_length kind+first_persons kind+second_persons possessor_kind refers kind+has_voice
    titled+name_length supersense+kind kind+awaited_fit+awaited_seen role+awaited_fit+awaited_kind
    role+awaited_fit+verb_dep first_name_frequency+entity role+verb_dep+upper_dep dummy
""".split()

MAX_REPEATS = 4  # counted on each side
NEARBY = 30  # mentions on each side, among which I and you are counted
_CLASHES, _AGREES, _AGREES_AS_PERSON = 1, 2, 3  # a pronoun and the subject that it awaits

DESCRIPTION = record_type(
    # Words; -1 is none.
    *("head", "governor", "adjective", "post"),  # post: the head's first dependent that follows it
    *("before", "after", "further", "final"),  # beside the mention, and the last of its segment
    *("verb", "upper", "mark", "aux", "complement", "clause"),
    # Spellings; 0 where they must not count.
    *("word", "first_word", "determiner_word", "suffix", "shape"),
    # From the mention table.
    *("kind", "role", "entity", "supersense", "semclass", "animacy", "gender", "number"),
    *("may_be_person", "in_title", "refers", "dummy", "length", "nested", "quoted", "has_voice"),
    *("titled", "name_length", "name_gender", "first_name_frequency", "possessor_kind"),
    # Among the other mentions of its document.
    *("head_before", "head_after", "string_before", "string_after", "sentences_since_head"),
    *("place_in_sentence", "sentence_index", "place_in_turn", "turn_length"),
    *("first_persons", "second_persons", "awaited_fit", "awaited_kind", "awaited_seen"),
)


class MentionFeatures:
    """The description of every mention of a batch."""

    def __init__(self, analysis: Analysis) -> None:
        self._words, mentions, tables = (
            analysis.words.records,
            analysis.mentions,
            analysis.word_tables,
        )
        self._rows = zero_table(len(mentions), DESCRIPTION)
        # Each mention's two rows of the word tables' vectors: its head's and its verb's.
        self.vector_rows = np.empty((len(mentions), 2), np.int64)
        _describe_alone(
            *(self._rows, mentions, self._words, tables.entries),
            *(tables.lookup(analysis.words).vector, self.vector_rows),
        )
        alike = np.empty((3, len(mentions)), np.int64)
        _describe_among_others(self._rows, mentions, alike, empty_slots(len(mentions)))

    def atoms(self, rows: slice) -> Atoms:
        """Return what the templates are filled from, for a run of mentions."""
        return Atoms(self._rows[rows], self._words)


@compiled
def _describe_alone(
    rows: Records,
    mentions: Records,
    words: Records,
    entries: Records,
    word_vector: Ints,
    vector_rows: Ints,
) -> None:
    for k in range(len(mentions)):
        row, m = rows[k], mentions[k]
        head, verb = words[m.head], words[m.verb]
        vector_rows[k, 0], vector_rows[k, 1] = m.vector, word_vector[m.verb]
        row.head, row.governor, row.adjective = m.head, m.governor, head.adjective
        row.post = head.post if head.post < m.end else -1
        row.before, row.after = words[m.start].previous, words[m.end - 1].next
        row.further, row.final = words[row.after].next, head.segment_last
        row.verb, row.upper, row.mark, row.aux = m.verb, m.upper_verb, verb.mark, verb.aux
        row.complement, row.clause = verb.complement, verb.clause

        # People's names, and words that the user has typed, say nothing by their spelling.
        if not (m.known or (m.personal_name and m.kind == s.NAME)):
            row.word, row.first_word = head.lower, words[m.start].lower
            row.determiner_word = words[m.determiner].lower
        row.suffix, row.shape = 0 if m.known else head.suffix, head.shape

        row.kind, row.role, row.entity = s.UNGENDERED[m.kind], m.role, m.entity
        row.supersense, row.semclass, row.animacy = m.supersense, m.semclass, m.animacy
        row.gender, row.number, row.may_be_person = m.gender, m.number, m.may_be_person
        row.in_title, row.refers, row.dummy = m.in_title, m.refers, m.dummy
        row.length, row.nested, row.quoted = bin_of(m.end - 1 - m.start), m.outer >= 0, m.quote > 0
        row.has_voice = bits(m.voice != 0, m.speaker >= 0, m.addressee >= 0)
        row.titled, row.name_length = m.title != 0, min(m.name_end - m.name_start, 4)
        row.name_gender = m.female_share
        row.first_name_frequency = entries[m.given_row].name_frequency
        row.possessor_kind = mentions[m.possessor].kind if m.possessor >= 0 else -1


@compiled
def _describe_among_others(rows: Records, mentions: Records, alike: Ints, slots: Ints) -> None:
    """The last two arrays are room for finding each mention's nearest earlier one that is alike."""
    keys, same_head, same_string = alike[0], alike[1], alike[2]
    for k in range(len(mentions)):
        keys[k] = mentions[k].kind if s.IS_PERSONAL[mentions[k].kind] else mentions[k].lemma
    link_equal(keys, slots, same_head)
    for k in range(len(mentions)):
        keys[k] = mentions[k].bare
    link_equal(keys, slots, same_string)

    turn_start = segment_start = 0
    for k in range(len(mentions)):
        row, m = rows[k], mentions[k]
        row.sentences_since_head = -1
        if same_head[k] >= m.document_start:
            row.head_before = min(rows[same_head[k]].head_before + 1, MAX_REPEATS)
            row.sentences_since_head = bin_of(m.segment - mentions[same_head[k]].segment)
        if same_string[k] >= m.document_start:
            row.string_before = min(rows[same_string[k]].string_before + 1, MAX_REPEATS)
        if m.segment != mentions[segment_start].segment:
            segment_start = k
        if m.turn != mentions[turn_start].turn:
            turn_start = k
        row.place_in_sentence = min(k - segment_start, 5)
        row.sentence_index = bin_of(m.segment - mentions[m.document_start].segment)
        row.place_in_turn = bin_of(m.segment - mentions[turn_start].segment) // 2
        row.turn_length = k - turn_start + 1  # so far; the loop below takes the turn's last count
        first_persons = second_persons = 0
        for j in range(max(k - NEARBY, m.document_start), min(k + NEARBY, len(mentions))):
            other = mentions[j]
            if other.document_start == m.document_start:
                first_persons += 1 if other.kind == s.I_ else 0
                second_persons += 1 if other.kind == s.YOU else 0
        row.first_persons = bin_of(first_persons) // 2
        row.second_persons = bin_of(second_persons) // 2

    turn_length = 0
    for k in range(len(mentions) - 1, -1, -1):
        row, m = rows[k], mentions[k]
        if k == len(mentions) - 1 or m.turn != mentions[k + 1].turn:
            turn_length = row.turn_length
        row.turn_length = bin_of(turn_length) // 2
        if same_head[k] >= m.document_start:
            rows[same_head[k]].head_after = min(row.head_after + 1, MAX_REPEATS)
        if same_string[k] >= m.document_start:
            rows[same_string[k]].string_after = min(row.string_after + 1, MAX_REPEATS)
        if m.awaits >= 0 and s.IS_PERSONAL[m.kind]:
            subject = mentions[m.awaits]
            row.awaited_kind, row.awaited_seen = subject.kind, rows[m.awaits].head_before > 0
            if (
                clash(m.gender, subject.gender)
                or clash(m.number, subject.number)
                or clash(m.animacy, subject.animacy)
            ):
                row.awaited_fit = _CLASHES
            else:
                row.awaited_fit = _AGREES_AS_PERSON if subject.semclass == s.PERSON else _AGREES
