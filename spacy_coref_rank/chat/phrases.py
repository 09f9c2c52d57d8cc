"""The noun phrases of an earlier message, whole enough to be put into a question.

Parsers learn from statements, and misread short questions and answers that are no sentences. So
the resolver's mentions are mended at their ends, and phrases that it missed are added.
"""

from collections.abc import Iterator
from itertools import groupby

from spacy.tokens import Doc, Span, Token

from ..english.conversation_words import MODEL_WORDS, PHRASE_OPENERS
from ..english.main_mention import trimmed
from ..output.noun_phrases import binds, is_well_formed
from .history import Excerpt

MAX_PHRASE = 12  # tokens
_MAX_BARE = 6  # tokens of a phrase that is found without the parse
_PAUSES = (":", "-", "–", "—", ".", "!")


def phrases_of(doc: Doc, excerpt: Excerpt, mentions: list[Span]) -> list[Span]:
    """Return the phrases in text order, the longer first, given the resolver's mentions."""
    sure = [span for span in _framed(doc, excerpt) if _can_stand(span, excerpt)]
    found = list(sure)
    for span in (_mended(trimmed(mention)) for mention in mentions):
        if _can_stand(span, excerpt) and not any(_rivals(span, other) for other in sure):
            found.append(span)
    for span in _names_and_nouns(doc):
        if _can_stand(span, excerpt) and not any(_overlap(span, other) for other in found):
            found.append(span)
    places = sorted({(span.start, -span.end) for span in found})
    return [doc[start:-end] for start, end in places]


def is_introduced(span: Span) -> bool:
    """Return whether it stands as in "Tell me about X", "What is X?" or "Explain X"."""
    before = [word.lower_ for word in span.doc[max(span.start - 3, 0) : span.start]]
    if span.doc[span.end : span.end + 1].text not in ("", "?", ".", ",", "and"):
        return False
    is_defined = before[-2:-1] in (["what"], ["who"]) and span[0].nbor(-1).lemma_ == "be"
    return is_defined or before[-1:] in (["about"], ["regarding"], ["explain"], ["describe"])


def _framed(doc: Doc, excerpt: Excerpt) -> Iterator[Span]:
    """Yield phrases whose place shows their extent: "What is X?", a bare answer, a list's item."""
    if excerpt.is_users:
        for run in _runs(doc, [_is_content(word) or word.lower_ in PHRASE_OPENERS for word in doc]):
            has_verb = len(run) > 1 and run[-1].tag_ in ("VBN", "VBD", "VBG", "JJ", "RB")
            has_second = any(word.lower_ in PHRASE_OPENERS for word in run[1:])
            if is_introduced(run) and not has_second and not (has_verb and run[-1].is_lower):
                yield run
        return
    for start, end in excerpt.items or [(0, len(doc.text))]:
        item = doc.char_span(start, end, alignment_mode="expand") or doc[:0]
        pauses = (w.i for w in item if w.text in _PAUSES and (w.whitespace_ or w.i == item.end - 1))
        label = doc[item.start : next(pauses, item.end)]
        if (excerpt.items or label.end >= len(doc) - 1) and _is_title(label):
            yield label


def _is_title(span: Span) -> bool:
    """Return whether a few words all have capitals or digits, but for the small ones."""
    if not 0 < len(span) <= _MAX_BARE or not _is_content(span[-1]) or "and" in span.text.split():
        return False
    opens_well = span[0].tag_ not in ("IN", "UH", "RB", "PRP", "CD")
    return opens_well and all(w.is_stop or not (w.is_lower or w.text in ",()") for w in span)


def _is_content(word: Token) -> bool:
    is_inner_mark = word.text == "-" and word.i > 0 and not word.nbor(-1).whitespace_
    is_word = word.text[0].isalnum() and word.tag_ not in ("UH", "IN")
    is_in_name = word.is_title and not word.is_sent_start and word.text != "I"
    return is_inner_mark or (is_word and (is_in_name or not word.is_stop))


def _runs(doc: Doc, is_inside: list[bool]) -> Iterator[Span]:
    for inside, group in groupby(range(len(doc)), key=is_inside.__getitem__):
        places = list(group)
        if inside and len(places) <= _MAX_BARE:
            yield doc[places[0] : places[-1] + 1]


def _names_and_nouns(doc: Doc) -> Iterator[Span]:
    yield from _runs(doc, [_is_content(w) and not w.is_lower and not w.is_sent_start for w in doc])
    yield from _runs(doc, [_is_content(w) and w.tag_.startswith("NN") for w in doc])


def _overlap(one: Span, other: Span) -> bool:
    return one.start < other.end and other.start < one.end


def _rivals(span: Span, sure: Span) -> bool:
    """Return whether a mention is another reading of a sure phrase, and no modifier within it."""
    if sure.start <= span.start and span.end < sure.end:
        return span.root.dep_ != "compound"
    return _overlap(span, sure)


def _can_stand(span: Span, excerpt: Excerpt) -> bool:
    """Return whether a phrase is whole, and is not what a question asks for."""
    if not 0 < len(span) <= MAX_PHRASE or span.end_char in excerpt.cuts:
        return False
    is_asked_for = span[0].tag_.startswith("W") or span[0].lower_ in ("what", "which", "how")
    is_pronoun = span[-1].text in ("one", "ones")
    return not (is_asked_for or is_pronoun or _is_misparsed(span) or binds(span))


def _is_misparsed(span: Span) -> bool:
    first, after = span[0], span.doc[span.end : span.end + 1]
    capitals = [word.text for word in span if word.is_title]
    runs_on = len(set(capitals)) < len(capitals) or any(word.is_space for word in span)  # a heading
    is_rest_of_name = first.like_num and first.i > 0 and first.nbor(-1).tag_ == "NNP"
    # "Use" in "Use `sorted`" is a verb, whatever its tag.
    is_verb = len(span) == 1 and first.is_sent_start and any(w.tag_ in ("DT", "NNP") for w in after)
    return runs_on or is_rest_of_name or is_verb or not is_well_formed(span)


def _mended(span: Span) -> Span:
    """Cut off the verb of "How does inflation work?" and the adjective of "Are eggs good?".

    A prepositional phrase goes too, unless it has *of* or a name. "iphone" gains its "15 pro".
    """
    doc, end = span.doc, span.end
    for word in span[1:]:
        if _is_predicate(word, end):
            return doc[span.start : word.i]
        is_adjunct = word.dep_ == "prep" and word.lower_ != "of" and word.ent_iob_ != "I"
        if is_adjunct and word.i > span.root.i and not span[-1].tag_.startswith("NNP"):
            return doc[span.start : word.i]
    if len(span) > 1 and span[-1].is_lower and _lacks_verb(span):
        return doc[span.start : end - 1]
    while end < len(doc) and _continues_name(doc[end - 1], doc[end]):
        end += 1
    return doc[span.start : end]


def _is_predicate(word: Token, end: int) -> bool:
    """Return whether an adjective follows the noun of a phrase that ends at ``end``."""
    if word.tag_ != "JJ" or not word.is_lower or _has_digit(word) or word.lower_ in MODEL_WORDS:
        return False
    before = word.nbor(-1)
    follows_noun = before.tag_.startswith(("NN", "CD")) and bool(before.whitespace_)
    return follows_noun and (word.i + 1 == end or word.nbor().tag_ == "IN")


def _lacks_verb(span: Span) -> bool:
    """Return whether the phrase is all that follows a question's *do* or *can*."""
    doc = span.doc
    if span.start == 0 or doc[span.end : span.end + 1].text not in ("", "?"):
        return False
    before = doc[span.start - 1]
    is_auxiliary = before.lower_ in ("do", "does", "did") or before.tag_ == "MD"
    has_subject = any(word.tag_ in ("PRP", "TO") for word in doc[before.sent.start : before.i])
    return is_auxiliary and not has_subject


def _has_digit(word: Token) -> bool:
    return any(map(str.isdigit, word.text))


def _continues_name(last: Token, word: Token) -> bool:
    if word.is_sent_start or not word.text[0].isalnum() or word.is_stop:
        return False
    if _has_digit(word):
        counts = word.i + 1 < len(word.doc) and word.nbor().tag_ == "NNS"
        return last.tag_ in ("NN", "NNP") and not counts
    is_variant = word.lower_ in MODEL_WORDS and (_has_digit(last) or last.lower_ in MODEL_WORDS)
    return is_variant or (word.is_title and not last.is_lower)
