"""The compiled loops that find turns and vocatives."""

from ..core._loops cimport BOOL, Bool, CodeSet, Handover, Int, code_set, has, size, within
from ..mentions cimport schema as s
from ..mentions._loops cimport read_mentions
from ..syntax._loops cimport Words, read_words, word_at

from ..core.arrays import string_id
from ..mentions.schema import IS_NOMINAL, IS_PARTICIPANT, kinds_among
from ..syntax.labels import ENTITY, TAG

cdef enum:
    MAX_VOCATIVE = 5  # words, as in *my dear old Mr. Bennet*

_DETERMINED = kinds_among(
    s.DEFINITE, s.DEMONSTRATIVE, s.INDEFINITE, s.QUANTIFIED, s.COORDINATION, s.NUMBERED
)
cdef CodeSet CALLS_A_PERSON = code_set(IS_NOMINAL & ~_DETERMINED)
cdef CodeSet PARTICIPANT = code_set(IS_PARTICIPANT)
cdef CodeSet NOT_ADDRESSED = code_set(ENTITY.among("DATE TIME CARDINAL MONEY PERCENT"))
cdef Int BASE_VERB = TAG["VB"], QUESTION = string_id("?"), EXCLAMATION = string_id("!")


def add_turns(table, records, voices, turn_starts):
    """Mark where the voice or the document changes, and write each mention's turn and voice.

    Where no speaker is known, each paragraph counts as a turn.
    """
    hand = Handover()
    cdef Words words = read_words(hand, records)
    cdef Int count = 0
    mentions, voice = read_mentions(hand, table, words.n), hand.ints(voices, words.n)
    starts_turn, turn = <Bool*>hand.write(turn_starts, BOOL, words.n), hand.filled(words.n, 0)
    for at in range(words.n):
        word, before = word_at(words, at), word_at(words, at - 1)
        if at == 0 or word.document != before.document or voice[at] != voice[at - 1]:
            starts_turn[at] = True
        if starts_turn[at] or (word.paragraph != before.paragraph and voice[at] == 0):
            count += 1
        turn[at] = count
    for k in range(size(table, 0)):
        m = &mentions[k]
        m.turn, m.voice, m.speaker, m.addressee = turn[m.head], voice[m.head], -1, -1


def possible_vocatives(table, records):
    """Return the rows of the short names and nouns for people in the segments that are spoken."""
    hand, rows = Handover(), []
    cdef Words words = read_words(hand, records)
    cdef Int n = size(table, 0)
    cdef bint is_order, can_call, is_label
    mentions, is_spoken = read_mentions(hand, table, words.n), hand.filled(words.n, False)
    for at in range(words.n):
        word = word_at(words, at)
        is_order = word.tag == BASE_VERB and word.parent < 0
        if is_order or word.lower == QUESTION or word.lower == EXCLAMATION:
            is_spoken[within(word.segment, words.n)] = True
    for k in range(n):
        m = &mentions[k]
        if has(PARTICIPANT, m.kind) or m.quote > 0 or m.voice != 0:
            is_spoken[m.segment] = True
    for k in range(n):
        m = &mentions[k]
        if m.semclass == s.PERSON:
            can_call = has(CALLS_A_PERSON, m.kind)
        else:
            can_call = m.kind == s.NAME and not has(NOT_ADDRESSED, word_at(words, m.head).entity)
        is_label = m.party != 0
        if can_call and is_spoken[m.segment] and m.end - m.start <= MAX_VOCATIVE and not is_label:
            rows.append(k)
    return rows
