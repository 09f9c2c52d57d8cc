"""A span group that follows its Doc through ``retokenize``.

spaCy leaves a group's token offsets as they were, so that its spans cover other words or lie past
the Doc's end, and the Doc can no longer be serialised. Their character offsets stay right.
"""

import struct
from bisect import bisect_left, bisect_right

import srsly
from spacy.tokens import Doc, Span, SpanGroup

from ..core.spans import Place

# A serialised span: id, kb_id, label, start, end, start_char, end_char.
_SPAN = struct.Struct(">QQQllll")


class AnchoredGroup(SpanGroup):
    """Mends itself whenever a stale span is read, which serialising and copying a Doc also do."""

    def __getitem__(self, i: int) -> Span:
        span = _current(self, i)
        if span is None:
            mend(self)
            return super().__getitem__(i)
        return span

    def to_bytes(self) -> bytes:
        """Serialise the spans as they lie on today's tokens."""
        current_spans(self)
        return super().to_bytes()

    def copy(self, doc: Doc | None = None) -> SpanGroup:
        """Return a copy that is anchored too."""
        plain = super().copy(doc)  # type: ignore[call-arg]
        return AnchoredGroup(plain.doc, name=plain.name, attrs=plain.attrs, spans=list(plain))


def current_spans(group: SpanGroup) -> list[Span]:
    """Return any group's spans on today's tokens, and mend the group if it is stale."""
    spans = [span for i in range(len(group)) if (span := _current(group, i)) is not None]
    if len(spans) == len(group):
        return spans
    mend(group)
    return list(group)


def mend(group: SpanGroup) -> None:
    """Put each span on the tokens that cover its characters."""
    doc = group.doc
    # Only the bytes can be read of a span that lies past the last token.
    for i, data in enumerate(srsly.msgpack_loads(SpanGroup.to_bytes(group))["spans"]):
        span_id, kb_id, label, _, _, start_char, end_char = _SPAN.unpack(data)
        start, end = tokens_covering(doc, start_char, end_char)
        group[i] = Span(doc, start, end, label, kb_id=kb_id, span_id=span_id)  # type: ignore


def tokens_covering(doc: Doc, start_char: int, end_char: int) -> Place:
    """Return the fewest tokens that hold a range of characters."""
    tokens = range(len(doc))
    start = bisect_right(tokens, start_char, key=lambda i: doc[i].idx + len(doc[i]))
    return start, bisect_left(tokens, end_char, lo=start, key=lambda i: doc[i].idx)


def _current(group: SpanGroup, i: int) -> Span | None:
    """Return a span of the group, or None if its tokens and characters disagree."""
    try:
        span = SpanGroup.__getitem__(group, i)
    except IndexError:
        return None
    if span.start == span.end:
        return span
    first, last = span.doc[span.start], span.doc[span.end - 1]
    return span if (first.idx, last.idx + len(last)) == (span.start_char, span.end_char) else None
