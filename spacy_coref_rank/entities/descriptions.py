"""What a text calls an entity: its noun phrases, its appositions and its predicates."""

from collections import Counter
from collections.abc import Iterable, Iterator

from spacy.tokens import Span, Token

from ..english.main_mention import is_nominal, trimmed
from ..english.names import spelled
from ..english.predicates import COPULAS, DOUBTING_WORDS, NAMING_VERBS, VERBS_WITH_AS
from ..english.titles import TITLE_OF, Style

MAX_WORDS = 12  # a longer phrase is a statement rather than a description
_COMMON_NOUNS = ("NN", "NNS")
_CLAUSES_NOT_ASSERTED = ("xcomp", "csubj")
_HAS_CAPITAL_BY_PLACE = ("DT", "PRP$", "JJ", "JJS", "CD", *_COMMON_NOUNS)


def descriptions_of(mentions: Iterable[tuple[Span, Span | None]]) -> list[str]:
    """Return the descriptions, the most used first. Each mention comes with its name, if any."""
    places = {
        (phrase.doc, phrase.start): phrase
        for mention, name in mentions
        for phrase in _phrases(mention, name)
        if 0 < len(phrase) <= MAX_WORDS
    }
    uses: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for wording in map(_in_mid_sentence, places.values()):
        uses[spellings.setdefault(wording.casefold(), wording)] += 1
    return [wording for wording, _ in uses.most_common()]


def _phrases(mention: Span, name: Span | None) -> Iterator[Span]:
    root = mention.root
    if name is None:
        if is_nominal(mention):
            yield trimmed(mention)
    elif name.start > mention.start:
        yield from _before_name(mention, name)
    nouns = [child for child in root.rights if child.dep_ == "appos" and _is_set_off(child)]
    if root.dep_ == "appos" and name and _is_set_off(root) and root.head.tag_ == "NN":
        nouns.append(root.head)
    nouns += _predicates(root)
    for noun in nouns:
        for head in (noun, *_further_roles(noun)):
            if _describes(head) and not (name and name.start <= head.i < name.end):
                yield _phrase_of(head)


def _before_name(mention: Span, name: Span) -> Iterator[Span]:
    """Yield the role in "her brother Tom" and "harbour master Ida Crane"."""
    doc, root = mention.doc, mention.root
    if root.i < name.start and root.tag_ == "NN":
        yield trimmed(doc[mention.start : name.start])
    elif doc[name.start - 1].tag_ == "NN" or _is_office(doc[name.start - 1]):
        yield doc[mention.start : name.start]


def _is_office(word: Token) -> bool:
    title = TITLE_OF.get(word.lower_)
    return title is not None and title.style == Style.OFFICE


def _describes(noun: Token) -> bool:
    return noun.tag_ in _COMMON_NOUNS and not noun.ent_type_ or _is_office(noun)


def _is_set_off(apposition: Token) -> bool:
    """Return whether a comma or a dash stands before it. Brackets more often hold a remark."""
    start = apposition.left_edge.i
    around = apposition.doc[max(start - 2, 0) : start + 1]
    return any(token.text in (",", "—", "–", "--") for token in around)


def _further_roles(noun: Token) -> Iterator[Token]:
    """Yield "poet" for "baker" in "a baker and a poet"."""
    while following := next((w for w in noun.rights if w.dep_ == "conj"), None):
        yield (noun := following)


def _predicates(argument: Token) -> list[Token]:
    """Return the nouns that a clause asserts its subject or object to be."""
    verb, role = argument.head, argument.dep_
    if role not in ("nsubj", "nsubjpass", "dobj"):
        return []
    verbs = [verb] if role != "dobj" else []
    for clause in argument.rights:  # "Ida, who is the harbour master"
        if clause.dep_ == "relcl" and any(_is_relative_subject(w) for w in clause.lefts):
            verbs.append(clause)
    nouns = [noun for each in verbs if _is_asserted(each) for noun in _complements(each)]
    if role != "nsubj" and verb.lemma_ in NAMING_VERBS and _is_asserted(verb):
        nouns += [child for child in verb.rights if child.dep_ == "oprd"] + _after_as(verb)
    return nouns


def _is_relative_subject(word: Token) -> bool:
    return word.dep_ == "nsubj" and word.lower_ in ("who", "which")


def _complements(verb: Token) -> list[Token]:
    if verb.lemma_ in COPULAS:
        return [child for child in verb.rights if child.dep_ == "attr"]
    return _after_as(verb) if verb.lemma_ in VERBS_WITH_AS else []


def _after_as(verb: Token) -> list[Token]:
    return [
        noun
        for child in verb.rights
        if child.lower_ == "as"
        for noun in child.rights
        if noun.dep_ == "pobj"
    ]


def _is_asserted(verb: Token) -> bool:
    """Return whether the clause is no denial, question, condition or mere possibility."""
    if verb.dep_ in _CLAUSES_NOT_ASSERTED:
        return False
    return not any(
        child.dep_ == "neg"
        or child.tag_ == "MD"
        or child.lower_ in DOUBTING_WORDS
        or child.dep_ == "nsubj"
        and child.i > verb.i
        or child.dep_ == "attr"
        and any(word.lower_ == "no" for word in child.lefts)
        for child in verb.children
    )


def _phrase_of(head: Token) -> Span:
    later = (w.left_edge.i for w in head.rights if w.dep_ in ("cc", "conj", "appos"))
    return trimmed(head.doc[head.left_edge.i : min(later, default=head.right_edge.i + 1)])


def _in_mid_sentence(phrase: Span) -> str:
    wording, first = spelled(phrase).strip('"“”_ '), phrase[0]
    is_common = first.tag_ in _HAS_CAPITAL_BY_PLACE and not first.ent_type_
    if first.is_title and (first.tag_ in ("DT", "PRP$") or is_common and first.is_sent_start):
        return wording[:1].lower() + wording[1:]
    return wording
