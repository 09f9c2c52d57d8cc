"""What the user's ``EntityRuler`` and ``SpanRuler`` have marked on the Docs of a batch."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.pipeline import EntityRuler, SpanRuler
from spacy.tokens import Doc, Span

from ..annotations import storage
from ..core.known import Entry
from ..english.known_words import TYPE_OF_WORD
from ..english.pronouns import is_pronoun_word
from ..mentions.entries import Match
from ..syntax.words import Words

DEFAULT_KEY = "ruler"  # of ``doc.spans``, where a SpanRuler writes unless it is told otherwise
_RULERS = EntityRuler, SpanRuler


def rulers_before(nlp: Language, name: str) -> list[Any]:
    """Return the active rulers that run before a component."""
    rulers = []
    for other, component in nlp.components:
        if other == name:
            break
        if isinstance(component, _RULERS) and other not in nlp.disabled:
            rulers.append(component)
    return rulers


def ruled_matches(words: Words, docs: Sequence[Doc], rulers: Sequence[Any]) -> list[Match]:
    """Return the rulers' spans, each with an entry that has its id and label.

    Spans of one id are one entity. So are spans of one wording and label, where a document has
    that wording under labels of different types: Jordan the person is not Jordan the country.
    """
    if not (rulers or any(map(_has_marks, docs))):
        return []
    marked = [(piece, span) for piece, doc in enumerate(docs) for span in _spans(doc, rulers)]
    places, types = [], defaultdict(set)
    for piece, span in marked:
        chars = np.array([[span.start_char], [span.end_char]], np.int64)
        start, end = (int(word[0]) for word in words.at_chars(chars[0], chars[1], piece))
        if start < end and words.segment[start] == words.segment[end - 1]:
            wording = words.document.item(start), span.text
            places.append((start, end, span, wording))
            types[wording].add(_type_of(span.label_))
    matches = []
    for start, end, span, wording in places:
        entry = Entry(type=_type_of(span.label_), id=span.id_ or None, label=span.label_ or None)
        if not entry.id:
            is_ambiguous = bool(entry.type) and len(types[wording] - {None}) > 1
            entry = entry._replace(aliases=(span.text,) * is_ambiguous, links=is_ambiguous)
        matches.append(Match(start, end, (entry,)))
    return matches


def _has_marks(doc: Doc) -> bool:
    """Return whether a ruler of another pipeline may have marked a Doc."""
    return DEFAULT_KEY in doc.spans or doc.has_annotation("ENT_ID")


def _type_of(label: str) -> str | None:
    """A date is left to the model: a ruler that finds dates does not ask for a row for each."""
    entity_type = TYPE_OF_WORD.get(label.lower())
    return None if entity_type == "time" else entity_type


def _spans(doc: Doc, rulers: Sequence[Any]) -> Iterator[Span]:
    """An entity without an id does not show who made it, so the rulers match the Doc again."""
    keys = dict.fromkeys([DEFAULT_KEY, *(r.key for r in rulers if isinstance(r, SpanRuler))])
    spans = [span for key in keys if key for span in storage.read_group(doc, key)]
    matched = set()
    for ruler in filter(len, rulers):
        if isinstance(ruler, EntityRuler):
            for label, start, end in ruler.match(doc):
                matched.add((start, end, doc.vocab.strings[label].split(ruler.ent_id_sep)[0]))
        elif ruler.annotate_ents:
            matched.update((span.start, span.end, span.label_) for span in ruler.match(doc))
    if matched or doc.has_annotation("ENT_ID"):
        spans += [ent for ent in doc.ents if ent.id or (ent.start, ent.end, ent.label_) in matched]
    return (span for span in spans if span.text.isupper() or not is_pronoun_word(span.text))
