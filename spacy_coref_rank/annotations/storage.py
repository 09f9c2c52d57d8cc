"""How annotations lie on a Doc: as span groups, which every kind of serialisation keeps.

Two spaCy operations damage span groups. ``retokenize`` leaves their token offsets stale, so ours
are anchored to characters. ``Doc.from_docs`` joins groups of one name, so the first span of each
cluster carries ``FIRST`` as its id.
"""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span

from ..core.arrays import Array
from ..core.versions import require_readable
from .anchored import AnchoredGroup, current_spans

FORMAT = 1
CLUSTER_PREFIX = "coref_clusters_"
MENTIONS = "coref_mentions"
SCORES = "coref_scores"
TREES = "constituents"
SPEAKER_LABELS = "coref_speaker_labels"
FIRST = "coref_first"
EXTENSION = "._."  # how spaCy starts the ``user_data`` key of an extension's value

_CLUSTER_KEY = re.compile(CLUSTER_PREFIX + r"\d+")

Table = dict[str, Array]  # columns of one length


def put_group(doc: Doc, key: str, spans: Iterable[Span], **attrs: Any) -> None:
    """Store spans under ``doc.spans[key]``, with the format's version and any plain data."""
    attrs = {"format": FORMAT, **attrs}
    doc.spans[key] = AnchoredGroup(doc, name=key, spans=list(spans), attrs=attrs)


def group_attrs(doc: Doc, key: str) -> dict[str, Any]:
    """Return the plain data of a group, which is empty if the Doc has no such group."""
    attrs = doc.spans[key].attrs if key in doc.spans else {}
    require_readable(attrs.get("format", FORMAT), FORMAT, f"doc.spans[{key!r}]")
    return attrs


def read_group(doc: Doc, key: str) -> list[Span]:
    """Return a group's spans on today's tokens, or none if the Doc has no such group."""
    if key not in doc.spans:
        return []
    group_attrs(doc, key)
    return current_spans(doc.spans[key])


def mend_groups(doc: Doc) -> None:
    """Mend the mentions and trees of a Doc that was loaded, and so lost its anchored groups."""
    for key in (MENTIONS, TREES):
        if key in doc.spans and not isinstance(doc.spans[key], AnchoredGroup):
            read_group(doc, key)


@cache
def _name_of(dtype: np.dtype) -> str:
    return dtype.str  # NumPy formats it anew each time


def packed(table: Table) -> dict[str, list[Any]]:
    """Turn arrays into plain data."""
    return {
        name: [_name_of(array.dtype), list(array.shape), array.tobytes()]
        for name, array in table.items()
    }


def unpacked(data: dict[str, list[Any]]) -> Table:
    """Turn plain data back into arrays, which are read-only."""
    return {
        name: np.frombuffer(content, dtype).reshape(shape)
        for name, (dtype, shape, content) in data.items()
    }


def put_table(doc: Doc, key: str, spans: Iterable[Span], table: Table) -> None:
    """Keep arrays with a group. ``table["chars"]`` says whose each row is."""
    put_group(doc, key, spans, table=packed(table))


def read_table(doc: Doc, key: str) -> Table:
    """Return the arrays that are kept with a group, if any."""
    return unpacked(group_attrs(doc, key).get("table", {}))


def put_scores(doc: Doc, **attrs: Any) -> None:
    """Store the ranker's plain data, as the attributes of a group and as an extension's value.

    A ``DocBin`` drops the second by default. ``Doc.from_docs`` drops the first, but moves the
    second's offsets to where the Doc now lies.
    """
    put_group(doc, SCORES, [], **attrs)
    user_data: dict[Any, Any] = doc.user_data
    for key in _extension_keys(doc, SCORES):
        del user_data[key]
    user_data[EXTENSION, SCORES, 0, text_length(doc)] = doc.spans[SCORES].attrs


def read_scores(doc: Doc) -> list[tuple[int, dict[str, Any]]]:
    """Return the ranker's plain data and its first character, for each Doc that was joined."""
    attrs = group_attrs(doc, SCORES)
    if "table" in attrs:
        return [(0, attrs)]
    if SCORES not in doc.spans:  # ``Span.as_doc`` copies extensions, but no clusters
        return []
    user_data: dict[Any, Any] = doc.user_data
    parts = [(key[2], user_data[key]) for key in sorted(_extension_keys(doc, SCORES))]
    for _, part in parts:
        require_readable(part["format"], FORMAT, f"doc.user_data's {SCORES!r}")
    return parts


def text_length(doc: Doc) -> int:
    """Return ``len(doc.text)`` without building the text."""
    if not len(doc):
        return 0
    last = doc[-1]
    return last.idx + len(last) + len(last.whitespace_)


def _extension_keys(doc: Doc, name: str) -> list[tuple[str, str, int, int]]:
    """Return the ``user_data`` keys of a Span extension: each ends in a range of characters."""
    user_data: dict[Any, Any] = doc.user_data
    return [
        key
        for key in user_data
        if isinstance(key, tuple) and key[:2] == (EXTENSION, name) and None not in key
    ]


class TokenOffsets:
    """The characters at which each token of a Doc starts and ends."""

    def __init__(self, doc: Doc) -> None:
        table = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2)
        self.start, self.end = table[:, 0], table.sum(1)

    def covering(self, chars: Array) -> Array:
        """Turn rows of character offsets into rows of token offsets."""
        return np.stack(
            [
                self.end.searchsorted(chars[:, 0], side="right"),
                self.start.searchsorted(chars[:, 1]),
            ],
            axis=1,
        )


def cluster_keys(doc: Doc) -> list[str]:
    """Return the keys of ``doc.spans`` that hold clusters."""
    return [key for key in doc.spans if _CLUSTER_KEY.fullmatch(key)]


def write_clusters(doc: Doc, clusters: Iterable[Sequence[Span]]) -> None:
    """Replace all clusters. Each is in text order."""
    for key in cluster_keys(doc):
        del doc.spans[key]
    for number, spans in enumerate(clusters, 1):
        spans[0].id_ = FIRST
        put_group(doc, f"{CLUSTER_PREFIX}{number}", spans)


def read_clusters(doc: Doc) -> list[list[Span]]:
    """Return disjoint clusters in text order."""
    first, seen = doc.vocab.strings[FIRST], set()
    clusters: list[list[Span]] = []
    for key in cluster_keys(doc):
        clusters.append([])
        for span in read_group(doc, key):
            if span.id == first:
                clusters.append([])
            if (span.start, span.end) not in seen:  # merging tokens can make two mentions one
                seen.add((span.start, span.end))
                clusters[-1].append(span)
    ordered = [sorted(cluster, key=_text_order) for cluster in clusters if cluster]
    return sorted(ordered, key=lambda cluster: _text_order(cluster[0]))


def _text_order(span: Span) -> tuple[int, int]:
    return span.start, -span.end


def write_speaker(doc: Doc, start_char: int, end_char: int, speaker: str) -> None:
    """Set ``span._.speaker`` for a range of characters, which need not fit the tokens."""
    user_data: dict[Any, Any] = doc.user_data
    user_data[EXTENSION, "speaker", start_char, end_char] = speaker


def read_speakers(doc: Doc) -> list[tuple[int, int, str]]:
    """Return all values of ``span._.speaker``, as character ranges, longest first."""
    user_data: dict[Any, Any] = doc.user_data
    turns = [
        (key[2], key[3], str(user_data[key]))
        for key in _extension_keys(doc, "speaker")
        if user_data[key] is not None
    ]
    return sorted(turns, key=lambda turn: turn[0] - turn[1])
