"""Short passages of the training documents, as texts of their own.

The corpora's documents are long, while people often resolve two or three sentences. A pronoun that
has few candidates in such a text behaves differently from one at the start of a long text.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from ..corpora.document import Document
from ..english.wordlists import PERSONAL_PRONOUNS
from .gold import Sample

MAX_SENTENCES, MAX_TOKENS = 3, 60
TRIES = 20  # for each excerpt that is wanted
_THIRD_PERSON = frozenset(
    " ".join(" ".join(PERSONAL_PRONOUNS[kind]) for kind in ("he", "she", "it", "they")).split()
)


def excerpts(samples: Sequence[Sample], count: int) -> Iterator[Sample]:
    """Yield up to ``count`` random passages that have a link, and that can be read alone."""
    sources = [s for s in samples if s.gold.coverage != "pairs" and len(s.doc) > 2 * MAX_TOKENS]
    bounds = [[*(sentence.start for sentence in s.doc.sents), len(s.doc)] for s in sources]
    seen = set()
    for _ in range(TRIES * count if sources else 0):
        i = np.random.randint(len(sources))
        first = np.random.randint(len(bounds[i]) - 1)
        last = min(first + 1 + np.random.randint(MAX_SENTENCES), len(bounds[i]) - 1)
        start, end = bounds[i][first], bounds[i][last]
        fresh = end - start <= MAX_TOKENS and (i, start) not in seen
        if fresh and (excerpt := _cut(sources[i], start, end)):
            seen.add((i, start))
            yield excerpt
            if len(seen) == count:
                return


def _cut(sample: Sample, start: int, end: int) -> Sample | None:
    """Return a passage, unless it has no link or has a pronoun whose antecedent lies before it."""
    span, text = sample.doc[start:end], sample.gold.text
    low, high = span.start_char, span.end_char
    clusters = []
    for cluster in sample.gold.clusters:
        if inside := sorted((a, b) for a, b in cluster if low <= a and b <= high):
            if text[slice(*inside[0])].lower() in _THIRD_PERSON and min(cluster)[0] < low:
                return None
            clusters.append([(a - low, b - low) for a, b in inside])
    if all(len(cluster) == 1 for cluster in clusters):
        return None
    doc = span.as_doc()
    gold = sample.gold
    return Sample(
        doc, Document(gold.id, doc.text, clusters, coverage=gold.coverage, extra=gold.extra)
    )
