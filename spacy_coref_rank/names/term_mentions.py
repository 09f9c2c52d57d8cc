"""Give a mention to each party's name, each defined term and each use of one."""

import numpy as np

from ..mentions.finder import Spans, head_words
from ..syntax.forest import uncrossed
from ..syntax.labels import TAG
from ..syntax.words import Words
from .prose import Range
from .spans import rows_of, with_added
from .term_uses import Definition, term_uses


def party_names(words: Words, definitions: list[Definition]) -> list[Range]:
    """Return each place that spells out the name of a party, in text order."""
    places = {each.meaning for each in definitions if each.meaning and each.names_party}
    uses = term_uses(words, definitions) if places else ()
    places |= {
        use[:2] for use in uses if use.spells_out and definitions[use.definition].names_party
    }
    return sorted(places)


def with_terms(words: Words, spans: Spans, definitions: list[Definition]) -> Spans:
    """Add the mentions. They replace those of the finder, which has seen few contracts."""
    exact = {_with_article(words, *place) for place in party_names(words, definitions)}
    # An acronym is part of its long form's mention, and "Plaintiff" before a name is a title.
    exact |= {
        term
        for term, meaning, is_acronym, *_ in definitions
        if not is_acronym and not (meaning and meaning[0] == term[1])
    }
    if exact:
        places = np.array(sorted(exact), np.int64)
        at = np.maximum(places[:, 0].searchsorted(spans.head, side="right") - 1, 0)
        outside = (spans.head < places[at, 0]) | (spans.head >= places[at, 1])
        spans = with_added(spans.take(outside), _spans(words, sorted(exact)))
    defining = {definition.term[0] for definition in definitions}
    uses = [use for use in term_uses(words, definitions) if use.start not in defining]
    wanted = {definition.meaning for definition in definitions if definition.meaning}
    ranges = sorted(wanted | {use[:2] for use in uses if not use.is_modifier})
    missing = [
        _with_article(words, *place)
        for place, row in zip(ranges, rows_of(spans, ranges), strict=True)
        # A mention that runs on into "and the Customer" is no mention of the term alone.
        if row < 0 or (place[1] < spans.end[row] and words.tag[place[1]] == TAG["CC"])
    ]
    spans = with_added(spans, _spans(words, missing)) if missing else spans
    return _with_bracketed_acronyms(words, spans, definitions)


def _with_bracketed_acronyms(words: Words, spans: Spans, definitions: list[Definition]) -> Spans:
    """Make "the Orchard Board (OB)" one mention, as the output's scheme does."""
    past_brackets = np.arange(len(words) + 1, dtype=np.int64)  # by the end of a span
    for term, meaning, is_acronym, *_ in definitions:
        if is_acronym and meaning:
            (_, opening), (inside, closing) = sorted((term, meaning))
            is_closed = closing < len(words) and words.spelling(closing).text in (")", "]")
            if inside == opening + 1 and is_closed:
                past_brackets[opening] = closing + 1
    end = past_brackets[spans.end]
    if (end == spans.end).all():
        return spans
    is_longer = (end > spans.end).astype(np.float64)
    return spans._replace(end=end).take(uncrossed(spans.start, end, is_longer))


def _spans(words: Words, ranges: list[Range]) -> Spans:
    start, end = np.array(ranges, np.int64).T.copy()
    return Spans(start, end, head_words(words, start, end), np.ones(len(start), bool))


def _with_article(words: Words, start: int, end: int) -> Range:
    has_article = start > 0 and words.tag[start - 1] == TAG["DT"] and words.newlines[start] < 2
    return (start - 1 if has_article else start), end
