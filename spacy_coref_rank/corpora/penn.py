"""Penn Treebank brackets. Traces, function tags and wrapper roots are removed."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..core.errors import CorpusError
from ..core.spans import Phrase
from ..readers.encoding import read_lines
from .detokenize import detokenize
from .document import Document

_TOKEN = re.compile(r"[()]|[^\s()]+")
_WRAPPERS = {"", "ROOT", "TOP", "TITLE", "HEADING", "CAPTION"}
_NOT_TEXT = {"-NONE-", "CODE"}


class Sentence(NamedTuple):
    """The words, tags and phrases of one tree."""

    words: list[str]
    tags: list[str]
    phrases: list[Phrase]  # in pre-order


def category(label: str) -> str:
    """Return a label without its function tags and index: ``NP`` for ``NP-SBJ-1``."""
    return label if label.startswith("-") else re.split(r"[-=|]", label)[0]


def parse_trees(lines: Iterable[tuple[int, str]], source: str) -> Iterator[Sentence]:
    """Read the trees in numbered lines, a sentence each."""
    sentence = Sentence([], [], [])
    stack: list[int] = []  # open phrases
    previous, opened_at = "", 0
    for number, line in lines:
        for token in _TOKEN.findall(line):
            words, tags, phrases = sentence
            if token == "(":
                opened_at = opened_at if stack else number
                stack.append(len(phrases))
                phrases.append(Phrase("", len(words), len(words)))
            elif not stack:
                raise CorpusError.at(source, number, f"'{token}' stands outside any tree")
            elif token == ")":
                at = stack.pop()
                if previous != "word":
                    phrases[at] = phrases[at]._replace(end=len(words))
                if not stack:
                    kept = [p for p in phrases if p.end > p.start and p.label not in _WRAPPERS]
                    if words:
                        yield Sentence(words, tags, kept)
                    sentence = Sentence([], [], [])
            elif previous == "(":
                phrases[-1] = phrases[-1]._replace(label=category(token))
            elif _NOT_TEXT.isdisjoint(phrases[at].label for at in stack):
                words.append(token)
                tags.append(phrases[stack[-1]].label)
            previous = token if token in "()" else "label" if previous == "(" else "word"
    if stack:
        raise CorpusError.at(source, opened_at, "a tree opens but never closes")


def add_trees(document: Document, trees: Iterable[Sentence]) -> None:
    """Attach trees that cover the document's words in order."""
    offset = 0
    for tree in trees:
        document.phrases += [
            Phrase(p.label, p.start + offset, p.end + offset) for p in tree.phrases
        ]
        offset += len(tree.words)
    if offset != len(document.words):
        raise CorpusError(
            f"{document.id}: the trees have {offset} words and the text has {len(document.words)}"
        )


def read_penn(path: Path) -> Document:
    """Read a file of trees as one document without clusters."""
    trees = list(parse_trees(read_lines(path), str(path)))
    document = Document(path.stem, "", coverage="partial")
    detokenize(document, [tree.words for tree in trees], [False] * len(trees))
    document.columns["tags"] = [tag for tree in trees for tag in tree.tags]
    add_trees(document, trees)
    return document
