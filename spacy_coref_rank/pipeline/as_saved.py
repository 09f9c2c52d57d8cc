"""Parse text as people save it.

A statistical parser changes its mind over a line break, a doubled space or a curly quote. So the
base pipeline reads a tidy copy, and its annotations move to a Doc over the text as given.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from spacy.language import Language
from spacy.tokens import Doc, Span

from ..readers.plain import tidy
from .component import Component

_ATTRIBUTES: Any = ["HEAD", "DEP", "TAG", "POS", "LEMMA", "MORPH", "ENT_IOB", "ENT_TYPE"]


def parse(nlp: Language, texts: Sequence[str], batch_size: int | None = None) -> Iterator[Doc]:
    """Run the components that come before ours."""
    for text, doc in zip(
        texts,
        nlp.pipe(map(tidy, texts), disable=own_components(nlp), batch_size=batch_size),
        strict=True,
    ):
        doc.tensor = np.zeros((0,), np.float32)
        yield doc if doc.text == text else _moved(doc, text)


def own_components(nlp: Language) -> list[str]:
    """The names of the first of our components and of all after it."""
    first = min(
        i for i, (_, component) in enumerate(nlp.pipeline) if isinstance(component, Component)
    )
    return nlp.pipe_names[first:]


def _moved(parsed: Doc, text: str) -> Doc:
    texts: list[str] = []
    spaces: list[bool] = []
    source = []
    position = 0
    for token in [*(token for token in parsed if not token.is_space), None]:
        start = position
        while start < len(text) and text[start].isspace():
            start += 1
        if texts and text.startswith(" ", position):
            spaces[-1], position = True, position + 1
        for piece, origin in (
            (text[position:start], -1),
            (text[start : start + len(token or "")], token.i if token else -1),
        ):
            if piece:
                texts.append(piece)
                spaces.append(False)
                source.append(origin)
        position = start + len(token or "")
    doc, origins = Doc(parsed.vocab, words=texts, spaces=spaces), np.array(source, np.int64)
    words = np.flatnonzero(origins >= 0)
    if not len(words):
        return doc
    old = parsed.to_array(_ATTRIBUTES).view(np.int64)
    # A whitespace token of either Doc hangs on the word before it, and stands for that word.
    new_index = words[
        np.maximum(origins[words].searchsorted(np.arange(len(parsed)), side="right") - 1, 0)
    ]
    word_of = words[np.maximum(words.searchsorted(np.arange(len(doc)), side="right") - 1, 0)]
    heads = np.arange(len(parsed)) + old[:, 0]
    on_space = origins[new_index[heads]] != heads
    heads = np.where(on_space, np.arange(len(parsed)), heads)
    table = old[origins[word_of]]
    table[:, 0] = np.where(origins >= 0, new_index[heads[origins]], word_of) - np.arange(len(doc))
    strings, gaps = doc.vocab.strings, np.flatnonzero(origins < 0)
    inside = np.append(table[:, 6] == 1, False)[gaps + 1]  # of an entity
    table.view(np.uint64)[gaps, 1:6] = [
        strings.add(label) for label in ("dep", "_SP", "SPACE", "", "")
    ]
    table[gaps, 6], table[gaps, 7] = np.where(inside, 1, 2), table[gaps, 7] * inside
    doc.from_array(_ATTRIBUTES, table.view(np.uint64))  # type: ignore[arg-type]
    for key, group in parsed.spans.items():
        doc.spans[key] = [
            Span(doc, new_index[span.start], new_index[span.end - 1] + 1, label=span.label)
            for span in group
        ]
    return doc
