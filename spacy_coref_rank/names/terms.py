"""Give each use of a defined term the identity of what the term stands for."""

from collections import Counter
from collections.abc import Hashable, Iterator

from ..core.arrays import Array
from ..english.entity_types import ABSTRACT
from ..english.word_facts import Dictionary
from ..mentions import schema as s
from ..mentions.finder import Spans
from ..syntax.words import Words
from .identity import Identity
from .prose import Range
from .spans import rows_of
from .term_uses import Definition, term_uses, wording

_MANY_TERMS = 3


def settle_terms(
    mentions: Array, words: Words, definitions: list[Definition], keys: dict[int, Hashable]
) -> tuple[dict[int, Range], dict[int, Range]]:
    """Change ``keys``, which are equal for the rows of one entity, to follow the definitions.

    Return by row the words of each use of a term, and those of each long form that it spells out.
    """
    spans = Spans(*(mentions[name] for name in Spans._fields))
    meanings = rows_of(spans, [definition.meaning or (0, 0) for definition in definitions])
    meant: list[Hashable] = []
    by_wording: dict[Hashable, Hashable] = {}
    terms: dict[int, Range] = {}
    long_forms: dict[int, Range] = {}
    for definition, row in zip(definitions, meanings, strict=True):
        start, end = definition.meaning or definition.term
        key = by_wording.setdefault(wording(words, start, end), keys.get(row, definition))
        meant.append(key if definition.is_acronym else keys.get(row, definition))
        if row >= 0:
            keys[row] = meant[-1]
            if definition.is_acronym:
                long_forms[row] = start, end
    uses = list(term_uses(words, definitions))
    renamed: dict[Hashable, Hashable] = {}  # "Twain" follows "Mark Twain" to Clemens
    for use, row in zip(uses, rows_of(spans, [use[:2] for use in uses]), strict=True):
        if row >= 0 and mentions["kind"][row] != s.COORDINATION:
            old, new = keys.get(row), meant[use.definition]
            if _is_person(old) and _is_person(new) and use.end - use.start > 1:
                renamed[old] = new
            keys[row] = new
            (long_forms if use.spells_out else terms)[row] = use.start, use.end
    if renamed:
        keys.update({row: renamed.get(key, key) for row, key in keys.items()})
    return terms, long_forms


def undefined_terms(
    keys: dict[int, Hashable],
    names: dict[int, Range],
    words: Words,
    definitions: list[Definition],
    dictionary: Dictionary,
) -> Iterator[int]:
    """Yield the rows of names such as "Subscription License" in a text that defines many terms.

    A contract gives capitals to all its terms, including those that it defines elsewhere.
    """
    defined = Counter(words.document.item(d.term[0]) for d in definitions if not d.is_acronym)
    for row, (start, _) in names.items():
        key = keys.get(row)
        if defined[words.document.item(start)] >= _MANY_TERMS and isinstance(key, Identity):
            is_ordinary = (dictionary(w).is_word for each in key.spellings for w in each.words)
            if key.types.argmax() == ABSTRACT and all(is_ordinary):
                yield row


def _is_person(key: Hashable) -> bool:
    return isinstance(key, Identity) and key.personal > 0.5
