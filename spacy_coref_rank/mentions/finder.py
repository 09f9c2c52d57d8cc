"""Mention detection: for each possible head, learn whether it heads a mention and how far it goes.

The two ends are chosen apart, among positions that reach inside and beyond the head's subtree,
which recovers mentions whose modifiers the parser attached wrongly. The first conjunct of a
coordination has two right ends: its own and the whole coordination's.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array, best_per_group, binned, chunks, offsets_of, ranges, sigmoid
from ..core.weights import Part
from ..learning.classifier import FeatureClassifier
from ..syntax.forest import uncrossed
from ..syntax.labels import DEP, NOUN, PROPER, PUNCTUATION, TAG, VERB
from ..syntax.words import Words

LEFT, RIGHT, COORDINATION = range(3)  # the slots of one head
EDGE, REFERS, COREFERS = range(3)  # the network's outputs
MAX_LEFT, MAX_RIGHT, BEYOND = 12, 60, 14  # words searched; the subtree's own edges count too
MAX_REACH = 150  # words from a head to an edge of its subtree that may end its mention

_PRONOUN = TAG.among("PRP PRP$")
_ARGUMENT = DEP.among("nsubj nsubjpass dobj pobj attr dative poss appos")
_NEVER_HEAD = TAG.among("WDT WP WP$ WRB EX , . : `` '' -LRB- -RRB- HYPH CC TO POS MD")
_NEVER_FIRST = TAG.among(", . : -RRB- HYPH CC TO POS MD VBZ VBP")
_NEVER_LAST = TAG.among(", . : -LRB- HYPH CC `` MD PRP$ WDT")
_ALONE = frozenset({"this", "that", "these", "those", "both", "all", "here", "there"})

TEMPLATES = """
    slot head_word head_tag+head_dep head_entity+slot governor_tag+head_dep governor_word head_shape
    det_word slot+edge_word slot+edge_tag+edge_dep slot+outer_word slot+outer_tag+outer_dep
    slot+edge_tag+outer_tag slot+outer_tag+beyond_tag slot+beyond_word slot+distance slot+place
    slot+branch_dep+closes_branch slot+block_dep+block_place slot+block_dep+block_tag
    slot+entity_cut+head_entity slot+verbs+commas slot+brackets+quotes slot+place+head_tag
    slot+edge_shape+outer_shape+head_shape slot+block_place+outer_word
    slot+place+branch_dep+head_dep
    previous_word next_word previous_tag+head_tag+next_tag slot+block_dep+block_place+head_tag
    slot+head_in_entity+head_dep
""".split()


class Spans(NamedTuple):
    """Mentions as word offsets, by start and then longest first."""

    start: Array
    end: Array  # exclusive
    head: Array
    refers: Array  # false for a candidate kept only in case something corefers with it


class Edges(NamedTuple):
    """Candidate first and last words."""

    head: Array
    slot: Array
    word: Array
    atoms: dict[str, Array]


def possible_heads(words: Words) -> Array:
    tree = words.dependencies
    modifier = (words.dep == DEP["det"]) | (words.dep == DEP["nummod"]) | (words.dep == DEP["mark"])
    # Only a name can corefer from inside a compound.
    noun = NOUN[words.tag] & ((words.dep != DEP["compound"]) | PROPER[words.tag])
    other = (
        _ARGUMENT[words.dep]
        | (tree.child("det") >= 0)
        | (tree.child("poss") >= 0)
        | ((words.tag == TAG["CD"]) | words.has_form(_ALONE)) & ~modifier
    )
    return noun | _PRONOUN[words.tag] | other & ~_NEVER_HEAD[words.tag]


def first_conjuncts(words: Words) -> Array:
    """For a word that starts a coordination its next conjunct, else -1."""
    conjunct = words.dependencies.child("conj")
    return np.where((words.dep == DEP["conj"]) | (conjunct < np.arange(len(words))), -1, conjunct)


def head_words(words: Words, start: Array, end: Array) -> Array:
    """The head of each given span: of the words attached outside it, the one that covers most."""
    tree = words.dependencies
    owner, word = ranges(start, end)
    outside = (tree.parent[word] < start[owner]) | (tree.parent[word] >= end[owner])
    covered = np.minimum(tree.right[word], end[owner]) - np.maximum(tree.left[word], start[owner])
    nominal = NOUN[words.tag[word]] | _PRONOUN[words.tag[word]]
    score = outside * (1 + ~_NEVER_HEAD[words.tag[word]] * (1 + covered + 1.5 * nominal))
    return word[best_per_group(owner, score + 1e-4 * (word - end[owner]))]


def given_spans(words: Words, start: Array, end: Array) -> Spans:
    """The user's own mentions. They may cross; repeats are merged."""
    start, end = np.unique(np.stack([start, -end]), axis=1) * np.array([[1], [-1]])
    return Spans(start, end, head_words(words, start, end), np.ones(len(start), bool))


class _Search:
    """The tables that describe a candidate edge, made once per batch."""

    def __init__(self, words: Words) -> None:
        self.words, self.tree = words, words.dependencies
        tree, n = self.tree, len(words)
        self.conjunct, self.det = first_conjuncts(words), tree.child("det")
        self.child_keys = np.append(
            tree.parent[tree.children] * n + tree.left[tree.children], n * n
        )
        self.children = np.append(tree.children, -1)
        # The largest subtree that starts, or ends, at each word.
        self.starting, self.ending = np.arange(n), np.arange(n)
        np.maximum.at(self.starting, tree.left, np.arange(n))
        np.minimum.at(self.ending, tree.right, np.arange(n))
        self.continues = np.append(words.continues_entity, False)
        self.shape = np.append(words.shape, 0)
        self.verbs, self.commas = offsets_of(VERB[words.tag]), offsets_of(words.tag == TAG[","])
        self.quotes = offsets_of(words.has_form(frozenset('"')))
        self.brackets = offsets_of((words.tag == TAG["-LRB-"]) * 1 - (words.tag == TAG["-RRB-"]))

    def positions(self, heads: Array) -> tuple[Array, Array, Array]:
        words, tree = self.words, self.tree
        lowest = words.segment_offsets[words.segment[heads]]
        highest = words.segment_offsets[words.segment[heads] + 1] - 1
        free = ~_PRONOUN[words.tag[heads]]
        first = np.maximum(np.maximum(tree.left[heads] - 2 * free, heads - MAX_LEFT), lowest)
        owner, word = ranges(first, heads + 1)
        left = np.stack([heads[owner], word])[:, ~_NEVER_FIRST[words.tag[word]]]
        last = np.minimum(np.minimum(tree.right[heads] + BEYOND * free, heads + MAX_RIGHT), highest)
        owner, word = ranges(heads, last + 1)
        head = heads[owner]
        closes = (tree.parent[word] < word) & (
            (tree.right[word] == word) | NOUN[words.tag[word]] | (word <= tree.right[head])
        )
        plausible = (closes | (word <= head + 2)) & ~_NEVER_LAST[words.tag[word]]
        right = np.stack([head, word])[:, plausible]
        n = len(words)
        edge = tree.right[heads]
        edge = np.maximum(edge - PUNCTUATION[words.tag[edge]], heads)
        edge = np.where(edge - heads > MAX_REACH, heads, edge)
        start = np.where(heads - tree.left[heads] > MAX_REACH, heads, tree.left[heads])
        left_keys = np.unique(
            np.concatenate([left[0] * n + left[1], heads * n + heads, heads * n + start])
        )
        right_keys = np.unique(
            np.concatenate([right[0] * n + right[1], heads * n + heads, heads * n + edge])
        )
        head, word = np.divmod(np.concatenate([left_keys, right_keys]), n)
        coordinated = (self.conjunct[head] >= 0) & (word >= self.conjunct[head])
        slot = np.where(np.arange(len(head)) < len(left_keys), LEFT, RIGHT + coordinated)
        return head, slot, word

    def atoms(self, head: Array, slot: Array, word: Array) -> dict[str, Array]:
        words, tree, is_left = self.words, self.tree, slot == LEFT
        outer = np.where(is_left, words.beside(word, -1), words.beside(word, 1))
        beyond = np.where(is_left, words.beside(word, -2), words.beside(word, 2))
        low, high = np.minimum(head, word), np.maximum(head, word) + 1
        inside = (tree.left[head] <= word) & (word <= tree.right[head])
        # The branch is the head's dependent that holds the edge; the block is what comes next.
        branch = self.children[self.child_keys.searchsorted(head * len(words) + word, "right") - 1]
        branch = np.where(inside & (word != head), branch, -1)
        neighbour = np.where((outer >= 0) & PUNCTUATION[words.tag[outer]], beyond, outer)
        block = np.where(is_left, self.ending[neighbour], self.starting[neighbour])
        block = np.where(neighbour < 0, -1, block)
        above = tree.parent[block]
        at_edge = np.where(is_left, tree.left[head], tree.right[head]) == word
        atoms = words.atoms(
            head=head,
            governor=tree.parent[head],
            det=self.det[head],
            edge=word,
            outer=outer,
            beyond=beyond,
            branch=branch,
            block=block,
            previous=words.beside(head, -1),
            next=words.beside(head, 1),
        )
        atoms.update(
            slot=slot,
            head_entity=words.entity[head],
            head_shape=words.shape[head],
            edge_shape=words.shape[word],
            outer_shape=self.shape[outer],
            distance=binned(high - low - 1),
            place=inside + 2 * at_edge + 4 * (word == head),
            closes_branch=(np.where(is_left, tree.left[branch], tree.right[branch]) == word)
            & (branch >= 0),
            block_place=(block >= 0)
            * (
                1
                + (above == head)
                + 2 * ((low <= above) & (above < high))
                + 4 * (above == tree.parent[head])
            ),
            entity_cut=self.continues[np.where(is_left, word, word + 1)],
            head_in_entity=self.continues[head] + 2 * self.continues[head + 1],
            verbs=np.minimum(self.verbs[high] - self.verbs[low], 3),
            commas=np.minimum(self.commas[high] - self.commas[low], 3),
            quotes=(self.quotes[high] - self.quotes[low]) % 2,
            brackets=np.sign(self.brackets[high] - self.brackets[low]),
        )
        return atoms


def candidate_edges(words: Words) -> Iterator[Edges]:
    search, heads = _Search(words), np.flatnonzero(possible_heads(words))
    for chunk in chunks(len(heads), 512):
        head, slot, word = search.positions(heads[chunk])
        yield Edges(head, slot, word, search.atoms(head, slot, word))


class MentionFinder:
    def __init__(self, part: Part) -> None:
        self.classifier = FeatureClassifier.from_part(part)
        self.min_corefers = part.meta["min_corefers"]

    def __call__(self, words: Words) -> Spans:
        found = [np.zeros((5, 0))]
        first_word = np.zeros(len(words), np.int64)
        for head, slot, word, atoms in candidate_edges(words):
            scores = self.classifier.predict(atoms)
            best = best_per_group(head * 3 + slot, scores[:, EDGE])
            left, right = best[slot[best] == LEFT], best[slot[best] != LEFT]
            first_word[head[left]] = word[left]
            refers, corefers = sigmoid(scores[right, REFERS]), sigmoid(scores[right, COREFERS])
            rows = np.stack(
                [
                    first_word[head[right]],
                    word[right] + 1,
                    head[right],
                    refers > 0.5,
                    refers + 2 * corefers,
                ]
            )
            found.append(rows[:, (refers > 0.5) | (corefers > self.min_corefers)])
        table = np.concatenate(found, axis=1)
        start, end, head, refers = table[:4].astype(np.int64)
        kept = uncrossed(start, end, table[4])
        return Spans(start[kept], end[kept], head[kept], refers[kept] > 0)
