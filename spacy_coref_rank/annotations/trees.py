"""Constituency trees on a Doc: stored as a span group in pre-order, read as ``Tree`` objects."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from spacy.tokens import Doc, Span

from . import storage

_ESCAPES = str.maketrans({"(": "-LRB-", ")": "-RRB-", " ": "_", "\n": "_"})


@dataclass(eq=False, repr=False)
class Tree:
    """A phrase, or a word under its tag (with no children). ``str`` gives Penn brackets."""

    label: str
    span: Span
    children: list["Tree"] = field(default_factory=list)

    def walk(self) -> Iterator["Tree"]:
        """Yield this node and all below it, in pre-order."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += reversed(node.children)

    def __str__(self) -> str:
        parts: list[str] = []
        stack: list[Tree | str] = [self]
        while stack:  # no recursion: trees can be deeper than Python's stack
            node = stack.pop()
            if isinstance(node, str):
                parts.append(node)
            elif node.children:
                parts.append(f" ({node.label}")
                stack += [")", *reversed(node.children)]
            else:
                parts.append(
                    f" ({node.label} {node.span.text.strip().translate(_ESCAPES)}".rstrip() + ")"
                )
        return "".join(parts)[1:]

    __repr__ = __str__


def read_trees(doc: Doc) -> list[Tree]:
    """Return the Doc's trees, one for each sentence, with its words as their leaves."""
    roots: list[Tree] = []
    stack: list[Tree] = []
    position = 0

    def close_to(token: int) -> None:
        """Add the words before ``token`` to the phrases that hold them."""
        nonlocal position
        while stack:
            end = stack[-1].span.end
            stack[-1].children += [
                Tree(word.tag_ or "XX", doc[word.i : word.i + 1])
                for word in doc[position : min(token, end)]
                if not word.is_space
            ]
            position = max(position, min(token, end))
            if end > token:
                break
            stack.pop()
        position = max(position, token)

    for span in storage.read_group(doc, storage.TREES):
        close_to(span.start)
        node = Tree(span.label_, span)
        (stack[-1].children if stack else roots).append(node)
        stack.append(node)
    close_to(len(doc))
    return roots
