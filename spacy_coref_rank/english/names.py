"""Names as Spans: the one in a mention, and the one that stands for an entity."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from spacy.tokens import Doc, Span

from ..core.arrays import Array
from ..core.weights import Weights
from ..syntax.words import Words
from .entity_types import PERSON
from .name_parts import NameParts, take_apart
from .name_reader import read_names
from .name_span import NameIndex
from .name_words import COMPASS_WORDS
from .pronouns import plain, pronoun_of

_SUPPORT = 0.1  # the share of the uses that must bear out a name, or it may be a wrong link
_USUAL_TITLE = 0.25  # the share of uses from which a title belongs to a one-word name
_INTRODUCTION = 1.5  # the uses that a person's first full name counts for, beside its own

_indexes: WeakKeyDictionary[Doc, tuple[int, NameIndex]] = WeakKeyDictionary()


class Named(NamedTuple):
    """The name in a mention, without a greeting, role or article."""

    span: Span
    types: Array  # the probability of each of ``ENTITY_TYPES``
    is_term: bool = False  # as "Supplier" is where a contract defines it

    @property
    def is_person(self) -> bool:
        return self.types.item(PERSON) > 0.5


def spelled(span: Span) -> str:
    """Return a span's text on one line, with single spaces."""
    return " ".join(span.text.split())


@cache
def _bundled_weights() -> Weights:
    return Weights.open("fast")


def read_name(mention: Span) -> Named | None:
    """Return the name that a mention is or has in apposition, by the bundled tagger.

    This serves clusters that come without names: the user's own, or those of an earlier release.
    """
    doc, root = mention.doc, mention.root
    if pronoun_of(root):
        return None
    if doc not in _indexes or _indexes[doc][0] != len(doc):
        words = Words.from_docs([doc])
        _indexes[doc] = len(doc), NameIndex(words, read_names(words, _bundled_weights()))
    index = _indexes[doc][1]
    token = index.words.token
    start, end, head = token.searchsorted([mention.start, mention.end, root.i]).tolist()
    if start == end:
        return None
    if not doc.has_annotation("DEP"):  # the root is then the first word
        head = end - 1
    number = index.of_mention(start, end, min(head, end - 1))
    if number < 0:
        return None
    name = index.names[number]
    first = max(name.shown_start(index.words), start)
    return Named(doc[token.item(first) : token.item(name.end - 1) + 1], name.types)


class _Form(NamedTuple):
    """One wording of an entity's name."""

    span: Span
    parts: NameParts
    uses: int


def fullest_name(
    mentions: Sequence[Span], names: Sequence[Named | None], as_phrase: bool = False
) -> Span | None:
    """Return the fullest name that the weight of the mentions bears out, or None if none has one.

    A defined term names the entity only if nothing else does, or if it is a person's full name.
    With ``as_phrase`` it is to stand in a sentence, so "the new Lumen X2" is kept whole.
    """
    borne = [(mention, name) for mention, name in zip(mentions, names, strict=True) if name]
    terms = {name.span.text.lower() for _, name in borne if name.is_term and not _is_full(name)}
    borne = [pair for pair in borne if pair[1].span.text.lower() not in terms] or borne
    if not borne:
        return None
    is_person = 2 * sum(name.is_person for _, name in borne) > len(borne)
    spans: dict[str, list[Span]] = {}
    for mention, name in borne:
        span = name.span
        if name.is_term or not is_person:
            span = _with_article(span, mention, as_phrase)
        spans.setdefault(spelled(span), []).append(span)
    forms = [_form(same, is_person) for same in spans.values()]
    return (_of_person if is_person else _of_thing)(forms).span


def _is_full(name: Named) -> bool:
    return name.is_person and len(name.span) > 1 and all(t.is_title for t in name.span)


def _with_article(name: Span, mention: Span, with_adjectives: bool) -> Span:
    """Add the mention's article, unless a noun follows it as in "the software giant Microsoft"."""
    doc, start = name.doc, name.start
    if with_adjectives and start > mention.start and doc[start - 1].lower_ in COMPASS_WORDS:
        start -= 1
    if start > mention.start and plain(mention[0]) in ("the", "this"):
        between = [token for token in doc[mention.start + 1 : start] if not token.is_space]
        if all(with_adjectives and token.tag_.startswith(("J", "V", "CD")) for token in between):
            start = mention.start
    return doc[start : name.end]


def _form(spans: list[Span], is_person: bool) -> _Form:
    tokens = [token.text for token in spans[0]]
    first = next((i for i, text in enumerate(tokens) if not text.islower()), 0)
    return _Form(spans[0], take_apart(tokens[first:], is_person), len(spans))


def _of_person(forms: list[_Form]) -> _Form:
    """Choose a given name and a surname if the text has them, in their commonest form."""
    weight: Counter[tuple[tuple[str, ...], str]] = Counter()
    with_word: Counter[str] = Counter()
    for _, parts, uses in forms:
        weight[parts.words, parts.generation] += uses
        with_word.update(dict.fromkeys(parts.words, uses))
    total = weight.total()
    first_full = next((key for key in weight if len(key[0]) > 1), None)

    def merit(form: _Form) -> tuple[float, ...]:
        span, (title, words, generation, _), uses = form
        own = weight[words, generation]
        is_supported = any(with_word[word] >= _SUPPORT * total for word in words)
        is_full = sum(len(word) > 1 for word in words) > 1
        needs_title = len(words) == 1 and uses >= _USUAL_TITLE * own
        own_weight = own + _INTRODUCTION * ((words, generation) == first_full)
        is_plain = not span.text.isupper(), (1 if needs_title else -1) * bool(title)
        # "Ada Byrne of Orlo Games" is a tagger's slip, if the text also has "Ada Byrne".
        runs_on = any((words[:n], generation) in weight for n in range(2, len(words) - 1))
        return is_supported and not runs_on, is_full, len(words) > 1, own_weight, *is_plain, uses

    return max(forms, key=merit)


def _of_thing(forms: list[_Form]) -> _Form:
    """Choose the commonest name, or one that spells it out."""
    weight: Counter[tuple[str, ...]] = Counter()
    for _, parts, uses in forms:
        weight[parts.words] += uses
    commonest = max(weight, key=weight.__getitem__)
    is_acronym = len(commonest) == 1 and any(
        form.span[-1].is_upper for form in forms if form.parts.words == commonest
    )

    def merit(form: _Form) -> tuple[float, ...]:
        words, legal_form = form.parts.words, form.parts.legal_form
        is_supported = weight[words] >= _SUPPORT * weight.total() or words == forms[0].parts.words
        spells_out = set(commonest) <= set(words) and (is_supported or bool(legal_form))
        is_full = spells_out or is_acronym and len(words) > 1 or is_supported and bool(legal_form)
        is_plain = not form.span.text.isupper()
        return is_full, bool(legal_form), len(words), weight[words], is_plain, form.uses

    return max(forms, key=merit)
