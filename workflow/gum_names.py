"""The names in GUM, which marks and types whole noun phrases rather than the names in them."""

from collections.abc import Iterator
from itertools import groupby

from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.corpora.name_labels import MarkedName, NameLabels

_PROPER = ("NNP", "NNPS")
_JOINING_WORDS = frozenset("of the for on and & - . 's ’s".split())
_NAME_PARTS = ("flat", "compound", "amod", "nummod", "dep")
_TITLE = "nmod:desc"


class _Syntax:
    """A document's gold words, tags and dependencies."""

    def __init__(self, document: Document) -> None:
        self.texts = [document.text[start:end] for start, end in document.words]
        self.tags, self.heads, self.deps = (document.columns[c] for c in ("tags", "heads", "deps"))
        self._openers = set(document.sentences)

    def looks_named(self, word: int) -> bool:
        """Return whether a word is a proper noun, or has a capital inside a sentence."""
        is_capital = self.texts[word][0].isupper() and word not in self._openers
        return self.tags[word] in _PROPER or is_capital and not self.tags[word].startswith("PRP")

    def head_of(self, words: range) -> int:
        """Return the first of these words whose governor lies outside them."""
        return next(w for w in words if self.heads[w] == w or self.heads[w] not in words)

    def is_title(self, word: int, head: int) -> bool:
        """Return whether a word is in a phrase like "Prime Minister" before the name ``head``."""
        while word < head and self.heads[word] != word:
            if self.deps[word] == _TITLE:
                return True
            word = self.heads[word]
        return False

    def name_in(self, mention: range, is_person: bool) -> range | None:
        """Return the name that heads a mention, if its boundaries are beyond doubt."""
        head = self.head_of(mention)
        if self.tags[head] not in _PROPER:
            return None
        start, end = head, head + 1
        while start > mention.start and self._is_part(start - 1, head):
            start -= 1
        while end < mention.stop and (self._is_part(end, head) or self.deps[end] == "flat"):
            end += 1
        if self.texts[start] == "-" or self.texts[end - 1] == "-":
            return None
        if start > mention.start and self.texts[start - 1] in ("&", "and", "'s", "’s", "."):
            return None
        if end < mention.stop and self.looks_named(end):  # a title, such as "Chasing Liberty"
            return None
        rest = range(end, mention.stop - (self.tags[mention[-1]] == "POS"))
        if not rest or self.texts[end] not in _JOINING_WORDS or self.tags[end] == "POS":
            return range(start, end)
        # "University of Texas" is one name, while "Anna and Boris" and "Anna of Kent" may be two.
        goes_on = all(self.looks_named(w) or self.texts[w] in _JOINING_WORDS for w in rest)
        if goes_on and not is_person and self.texts[end] != "and" and self.looks_named(rest[-1]):
            return range(start, rest.stop)
        return None

    def _is_part(self, word: int, head: int) -> bool:
        if self.texts[word] == "-":
            return self.tags[word] == "HYPH"
        is_attached = self.deps[word].partition(":")[0] in _NAME_PARTS
        return is_attached and self.looks_named(word) and not self.is_title(word, head)


def names_in(document: Document) -> NameLabels:
    """Return the outermost names of a document that has GUM's own mentions and its syntax.

    Capitalised words that are in no sure name stay unjudged. Days and months are no names.
    """
    syntax = _Syntax(document)
    first = {start: i for i, (start, _) in enumerate(document.words)}
    last = {end: i for i, (_, end) in enumerate(document.words)}
    found: dict[range, str] = {}
    for (start, end), entity_type in sorted(
        document.types.items(), key=lambda m: m[0][1] - m[0][0]
    ):
        mention = range(first[start], last[end] + 1)
        if name := syntax.name_in(mention, entity_type == "person"):
            found.setdefault(name, entity_type)
    labels, settled = NameLabels(), set[int]()
    for name in sorted(found, key=len, reverse=True):
        if settled.isdisjoint(name):
            settled.update(name)
            if found[name] != "time":
                start, end = document.words[name.start][0], document.words[name[-1]][1]
                # A plural such as "Americans" is tagged as a proper noun too.
                sure = found[name] != "person" or syntax.tags[name[-1]] == "NNP"
                labels.names.append(MarkedName(start, end, [found[name]], sure))
    labels.names.sort()
    labels.unjudged = [document.words[word] for word in _doubtful(syntax, settled)]
    return labels


def _doubtful(syntax: _Syntax, settled: set[int]) -> Iterator[int]:
    """Yield the words of each capitalised phrase that has a proper noun outside the sure names."""

    def may_be_in_name(word: int) -> bool:
        return syntax.looks_named(word) or syntax.texts[word] in _JOINING_WORDS

    for fits, run in groupby(range(len(syntax.texts)), key=may_be_in_name):
        named = [word for word in run if fits and syntax.looks_named(word)]
        loose = [word for word in named if word not in settled and syntax.deps[word] != _TITLE]
        if len(loose) > 1 or any(syntax.tags[word] in _PROPER for word in loose):
            yield from range(named[0], named[-1] + 1)
