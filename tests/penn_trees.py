"""Bracket strings as nested tuples, and as the kernel's arrays."""

import re

import numpy as np

from spacy_coref_rank.core.arrays import offsets_of, string_id
from spacy_coref_rank.syntax.fragments import FOCUS, Fragments


def nested(brackets):
    stack = [[]]
    for token in re.findall(r"[()]|[^\s()]+", brackets):
        if token == "(":
            stack.append([])
        else:
            item = tuple(stack.pop()) if token == ")" else token
            stack[-1].append(item)
    return stack[0][0]


def fragments(*trees):
    rows, sizes = [], []

    def add(node, parent, first):
        name, own = node[0].removesuffix("-CUR"), len(rows) - first
        is_word = isinstance(node[1], str)
        label = string_id(name) ^ int(FOCUS) * (name != node[0])
        rows.append((label, string_id(node[1].lower()) if is_word else 0, parent))
        for child in () if is_word else node[1:]:
            add(child, own, first)

    for tree in trees:
        first = len(rows)
        add(nested(tree) if isinstance(tree, str) else tree, -1, first)
        sizes.append(len(rows) - first)
    return Fragments(offsets_of(sizes), *np.array(rows, np.int64).T.copy())
