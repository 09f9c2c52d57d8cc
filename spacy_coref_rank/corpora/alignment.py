"""Alignment of two annotations of one text, which may differ in spacing, words and sentences."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from ..core.errors import CorpusError
from ..core.spans import Offsets
from .brackets import crossing
from .document import Document


def respaced(document: Document, like: Document) -> Document:
    """Return ``like`` with the clusters of ``document``, on the same characters.

    A CoNLL file without a column of words is aligned by the words' positions.
    """
    if "".join(document.text.split()) == "".join(like.text.split()):
        old_starts, starts = _visible(document.text), _visible(like.text)
        lasts = starts
    elif len(document.words) == len(like.words) > 0 and not any(map(str.isalpha, document.text)):
        old_starts, starts = ([start for start, _ in side.words] for side in (document, like))
        lasts = [end - 1 for _, end in like.words]
    else:
        raise CorpusError(f"Document {like.id} has another text in the two files, spacing aside.")

    def moved(span: Offsets) -> Offsets:
        first, after = (bisect_left(old_starts, edge) for edge in span)
        return starts[first], lasts[after - 1] + 1

    return replace(
        like,
        clusters=[[moved(mention) for mention in cluster] for cluster in document.clusters],
        entities=[],
        types={moved(mention): name for mention, name in document.types.items()},
        mention_heads={moved(m): moved(head) for m, head in document.mention_heads.items()},
        original=like.original and replace(like.original, clusters=None),
    )


def _visible(text: str) -> list[int]:
    return [i for i, char in enumerate(text) if not char.isspace()]


def words_of(document: Document, span: Offsets) -> range:
    """Return the words that a span of characters touches."""
    first = bisect_right(document.words, span[0], key=lambda word: word[1])
    return range(first, bisect_left(document.words, span[1], key=lambda word: word[0]))


def on_whole_words(document: Document) -> Document:
    """Return the document with only such mentions as the official scorers can read.

    A mention grows to whole words, and one that runs over a sentence's end keeps its longest part.
    One that then repeats another, or crosses another of its cluster, is left out.
    """
    sentences = document.sentence_ranges()
    seen: set[Offsets] = set()
    clusters = []
    for cluster in document.clusters:
        mentions = set()
        for words in (words_of(document, mention) for mention in cluster):
            first, last = (bisect_right(document.sentences, words[end]) for end in (0, -1))
            parts = (
                range(max(words.start, sentence.start), min(words.stop, sentence.stop))
                for sentence in sentences[first - 1 : last]
            )
            part = max(parts, key=len)
            mentions.add((document.words[part[0]][0], document.words[part[-1]][1]))
        mentions -= seen
        mentions -= set(crossing(mentions))
        seen |= mentions
        clusters.append(sorted(mentions))
    return replace(document, clusters=sorted(filter(None, clusters)))


def tree_head(document: Document, words: Sequence[int]) -> int | None:
    """Return the one of ``words`` that is highest in the dependency tree, if there is a tree."""
    parents, labels = document.columns.get("heads"), document.columns.get("deps")
    if not parents or not labels:
        return None
    inside = set(words)
    tops = [word for word in words if parents[word] == word or parents[word] not in inside]

    def depth(word: int) -> int:
        above = accumulate(range(len(parents)), lambda child, _: parents[child], initial=word)
        return next((i for i, node in enumerate(above) if parents[node] == node), len(parents))

    return min(tops or words, key=lambda word: (labels[word] == "punct", depth(word)))


def has_heads(document: Document) -> bool:
    """Return whether the document's file marks the head of every mention."""
    mentions = (mention for cluster in document.clusters for mention in cluster)
    return all(mention in document.mention_heads for mention in mentions)


def head_of(document: Document, mention: Offsets) -> int | None:
    """Return a mention's head word: the one that its file marks, or else the tree's."""
    if mention in document.mention_heads:
        return words_of(document, document.mention_heads[mention]).start
    return tree_head(document, words_of(document, mention))
