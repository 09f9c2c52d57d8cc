"""How annotations lie on a Doc: as span groups, which every kind of serialisation keeps.

Two spaCy operations damage span groups, and reading mends both. ``retokenize`` leaves their token
offsets stale, so spans are found again by character offsets. ``Doc.from_docs`` joins groups of one
name, so the first span of each cluster carries ``FIRST`` as its id.
"""

import re
import struct
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..core.arrays import Array
from ..core.versions import require_readable

FORMAT = 1
CLUSTER_PREFIX = "coref_clusters_"
MENTIONS = "coref_mentions"
SCORES = "coref_scores"
TREES = "constituents"
FIRST = "coref_first"

_CLUSTER_KEY = re.compile(CLUSTER_PREFIX + r"\d+")
# A serialised span: id, kb_id, label, start, end, start_char, end_char.
_SPAN = np.dtype(
    [("id", ">u8"), ("kb_id", ">u8"), ("label", ">u8"), ("tokens", ">i4", 2), ("chars", ">i4", 2)]
)
assert _SPAN.itemsize == struct.calcsize(">QQQllll")


def put_group(doc: Doc, key: str, spans: Iterable[Span], **attrs: Any) -> None:
    doc.spans[key] = SpanGroup(doc, name=key, spans=list(spans), attrs={"format": FORMAT, **attrs})


def group_attrs(doc: Doc, key: str) -> dict[str, Any]:
    attrs = doc.spans[key].attrs if key in doc.spans else {}
    require_readable(attrs.get("format", FORMAT), FORMAT, f"doc.spans[{key!r}]")
    return attrs


def put_table(doc: Doc, key: str, spans: Iterable[Span], table: dict[str, Array]) -> None:
    """Keep arrays with a group, as plain data. ``table["chars"]`` says whose each row is."""
    put_group(
        doc,
        key,
        spans,
        tokens=len(doc),
        table={
            name: [array.dtype.str, list(array.shape), array.tobytes()]
            for name, array in table.items()
        },
    )


def read_table(doc: Doc, key: str) -> dict[str, Array]:
    return {
        name: np.frombuffer(data, dtype).reshape(shape)
        for name, (dtype, shape, data) in group_attrs(doc, key).get("table", {}).items()
    }


def mend_groups(doc: Doc) -> None:
    """Bring the mentions and trees up to date too, if the Doc was retokenised."""
    for key in (MENTIONS, TREES):
        if group_attrs(doc, key).get("tokens", len(doc)) != len(doc):
            read_group(doc, key)
            doc.spans[key].attrs["tokens"] = len(doc)


def read_group(doc: Doc, key: str) -> list[Span]:
    """A group's spans on today's tokens. A stale group is rewritten, so that it serialises."""
    if key not in doc.spans:
        return []
    group, attrs = doc.spans[key], group_attrs(doc, key)
    try:
        spans = list(group)
        if all(_is_current(span) for span in spans):
            return spans
    except IndexError:  # a span now lies past the last token, and only its bytes can be read
        pass
    stored = np.frombuffer(b"".join(srsly.msgpack_loads(group.to_bytes())["spans"]), _SPAN)
    tokens = TokenOffsets(doc).covering(stored["chars"]).tolist()
    spans = [
        Span(
            doc,
            start,
            end,
            label=int(row["label"]),
            kb_id=int(row["kb_id"]),
            span_id=int(row["id"]),
        )
        for row, (start, end) in zip(stored, tokens, strict=True)
    ]
    doc.spans[key] = SpanGroup(doc, name=key, spans=spans, attrs=attrs)
    return spans


def _is_current(span: Span) -> bool:
    if span.start == span.end:
        return True
    last = span.doc[span.end - 1]
    return span.doc[span.start].idx == span.start_char and last.idx + len(last) == span.end_char


class TokenOffsets:
    def __init__(self, doc: Doc) -> None:
        table = doc.to_array(["IDX", "LENGTH"]).astype(np.int64).reshape(-1, 2)
        self.start, self.end = table[:, 0], table.sum(1)

    def covering(self, chars: Array) -> Array:
        """Rows of character offsets to rows of token offsets."""
        return np.stack(
            [
                self.end.searchsorted(chars[:, 0], side="right"),
                self.start.searchsorted(chars[:, 1]),
            ],
            axis=1,
        )


def cluster_keys(doc: Doc) -> list[str]:
    return [key for key in doc.spans if _CLUSTER_KEY.fullmatch(key)]


def write_clusters(doc: Doc, clusters: Iterable[Sequence[Span]]) -> None:
    """Replace all clusters. Each is in text order."""
    for key in cluster_keys(doc):
        del doc.spans[key]
    for number, spans in enumerate(clusters, 1):
        spans[0].id_ = FIRST
        put_group(doc, f"{CLUSTER_PREFIX}{number}", spans)


def read_clusters(doc: Doc) -> list[list[Span]]:
    """Disjoint clusters in text order."""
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
    user_data: dict[Any, Any] = doc.user_data
    user_data["._.", "speaker", start_char, end_char] = speaker


def read_speakers(doc: Doc) -> list[tuple[int, int, str]]:
    """All values of ``span._.speaker``, as character ranges, longest first."""
    user_data: dict[Any, Any] = doc.user_data
    turns = [
        (key[2], key[3], str(value))
        for key, value in user_data.items()
        if isinstance(key, tuple)
        and key[:2] == ("._.", "speaker")
        and value is not None
        and key[2] is not None
        and key[3] is not None
    ]
    return sorted(turns, key=lambda turn: turn[0] - turn[1])
