"""The words at which a mention may start or end, and what the finder's network knows of each."""

from collections.abc import Iterator

from ..core.arrays import Records, record_type, string_id
from ..core.jit import compiled, step
from ..learning.features import Atoms, bin_of, bits, in_blocks
from ..syntax.labels import DEP, NOUN, PROPER, PUNCTUATION, TAG, VERB
from ..syntax.words import Words
from .function_words import listed

SLOTS = LEFT, RIGHT, COORDINATION = range(3)  # the edges to choose for one head
MAX_LEFT, MAX_RIGHT = 12, 60  # words searched from the head; the subtree's own edges count too
BEFORE, BEYOND = 2, 14  # of those, words searched outside the subtree
MAX_REACH = 150  # words from a head to an edge of its subtree that may end its mention
_MOST_EDGES = MAX_LEFT + MAX_RIGHT + 4  # with the head on both sides, and the subtree's two

PRONOUN = TAG.among("PRP PRP$")
NEVER_HEAD = TAG.among("WDT WP WP$ WRB EX , . : `` '' -LRB- -RRB- HYPH CC TO POS MD")
_NEVER_FIRST = TAG.among(", . : -RRB- HYPH CC TO POS MD VBZ VBP")
_NEVER_LAST = TAG.among(", . : -LRB- HYPH CC `` MD PRP$ WDT")
_ARGUMENT = DEP.among("nsubj nsubjpass dobj pobj attr dative poss appos")
_MODIFIER = DEP.among("det nummod mark")
_COMPOUND, _CONJ = DEP.codes("compound conj")
_NUMERAL, _COMMA, _OPENING, _CLOSING = TAG.codes("CD , -LRB- -RRB-")
_QUOTE = string_id('"')

CANDIDATE = record_type(
    "slot",
    # Words; -1 is none.
    "head",
    "governor",
    "det",
    "previous",  # on either side of the head
    "next",
    "edge",
    "outer",  # the first and the second word outside the edge
    "beyond",
    "branch",  # the head's dependent that holds the edge
    "block",  # the head of the largest subtree that comes next outside, past one punctuation mark
    # Values.
    "distance",
    "place",  # whether the edge is in the head's subtree, at its end, or the head itself
    "closes_branch",
    "block_place",  # whether the block hangs on the head, inside the span, or on the governor
    "entity_cut",
    "head_in_entity",
    # What lies from the head to the edge.
    "verbs",
    "commas",
    "quotes",  # whether one is left open
    "brackets",  # 1 if more open than close, -1 if fewer
)


def candidate_edges(words: Words) -> Iterator[Atoms]:
    """Yield, in blocks of ``CANDIDATE``s, the edges of every word that may head a mention.

    They come by head, and then by slot.
    """
    return in_blocks(_list_edges, CANDIDATE, words.records, _MOST_EDGES)


@compiled
def _list_edges(words: Records, start: int, rows: Records) -> tuple[int, int]:
    """See ``in_blocks``."""
    count, stop = 0, len(words) - 1
    for head in range(start, len(words) - 1):
        if count + _MOST_EDGES > len(rows):
            stop = head
            break
        word = words[head]
        tag, dep, is_pronoun = word.tag, word.dep, PRONOUN[word.tag]
        # Only a name can corefer from inside a compound.
        is_noun = NOUN[tag] and (dep != _COMPOUND or PROPER[tag])
        acts_as_noun = (
            _ARGUMENT[dep]
            or word.det >= 0
            or word.poss >= 0
            or (not _MODIFIER[dep] and (tag == _NUMERAL or listed(word).stands_alone != 0))
        )
        if not (is_noun or is_pronoun or (acts_as_noun and not NEVER_HEAD[tag])):
            continue

        own = word.left if head - word.left <= MAX_REACH else head
        limit = word.left if is_pronoun else word.left - BEFORE
        limit = max(max(limit, head - MAX_LEFT), word.segment_first)
        for edge in range(min(own, limit), head + 1):
            plausible = edge >= limit and not _NEVER_FIRST[words[edge].tag]
            ends_subtree = edge == own
            if ends_subtree or plausible or edge == head:
                row = rows[count]
                row.head, row.slot, row.edge = head, LEFT, edge
                count += 1

        own = word.right - 1 if PUNCTUATION[words[word.right].tag] else word.right
        own = own if own - head <= MAX_REACH else head
        limit = word.right if is_pronoun else word.right + BEYOND
        limit = min(min(limit, head + MAX_RIGHT), word.segment_last)
        coordinates = dep != _CONJ and word.conj > head
        for edge in range(head, max(own, limit) + 1):
            last = words[edge]
            closes = last.parent < edge and (
                last.right == edge or NOUN[last.tag] or edge <= word.right
            )
            plausible = edge <= limit and (closes or edge <= head + 2) and not _NEVER_LAST[last.tag]
            ends_subtree = edge == own
            if ends_subtree or plausible or edge == head:
                row = rows[count]
                row.head, row.edge = head, edge
                row.slot = COORDINATION if coordinates and edge >= word.conj else RIGHT
                count += 1
    _describe_edges(words, rows[:count])
    return stop, count


@step
def _describe_edges(words: Records, rows: Records) -> None:
    """Write the fields that follow from ``head``, ``slot`` and ``edge``."""
    for i in range(len(rows)):
        row = rows[i]
        head, edge = words[row.head], row.edge
        row.governor, row.det = head.parent, head.det
        row.previous, row.next = head.previous, head.next
        row.head_in_entity = bits(
            head.continues_entity != 0, words[row.head + 1].continues_entity != 0, False
        )
        inside = head.left <= edge <= head.right
        row.branch, child = -1, head.eldest if inside and edge != row.head else -1
        while child >= 0 and words[child].left <= edge:
            row.branch, child = child, words[child].sibling
        if row.slot == LEFT:
            low, high, subtree_edge, branch_edge = edge, row.head, head.left, words[row.branch].left
            row.outer = words[edge].previous
            row.beyond = words[row.outer].previous
            row.block = words[row.beyond if PUNCTUATION[words[row.outer].tag] else row.outer].closes
            row.entity_cut = words[edge].continues_entity
        else:
            low, high, subtree_edge = row.head, edge, head.right
            branch_edge = words[row.branch].right
            row.outer = words[edge].next
            row.beyond = words[row.outer].next
            row.block = words[row.beyond if PUNCTUATION[words[row.outer].tag] else row.outer].opens
            row.entity_cut = words[edge + 1].continues_entity
        row.distance, row.closes_branch = bin_of(high - low), branch_edge == edge
        row.place = bits(inside, edge == subtree_edge, edge == row.head)
        row.block_place, above = 0, words[row.block].parent
        if row.block >= 0:
            row.block_place = 1 + bits(
                above == row.head, low <= above <= high, above == head.parent
            )
        verbs = commas = quotes = brackets = 0
        for between in range(low, high + 1):
            word = words[between]
            verbs += 1 if VERB[word.tag] else 0
            commas += 1 if word.tag == _COMMA else 0
            quotes += 1 if word.lower == _QUOTE else 0
            brackets += 1 if word.tag == _OPENING else -1 if word.tag == _CLOSING else 0
        row.verbs, row.commas, row.quotes = min(verbs, 3), min(commas, 3), quotes % 2
        row.brackets = max(-1, min(brackets, 1))
