"""What a text calls an entity: its noun phrases, its appositions and its predicates."""

from collections import Counter
from collections.abc import Iterable, Iterator

from spacy.tokens import Span, Token

from ..english.main_mention import conjoined_heads, is_nominal, trimmed
from ..english.names import spelled
from ..english.predicates import COPULAS, DOUBTING_WORDS, NAMING_VERBS, VERBS_WITH_AS
from ..english.pronouns import is_pronoun_word
from ..english.titles import TITLE_OF, Style

MAX_WORDS = 12  # a longer phrase is a statement rather than a description
_MAX_GAP = 5  # tokens before an apposition, as in "Ida Crane, 54, a pilot"
_COMMON_NOUNS = ("NN", "NNS")
_AWAITING_A_NOUN = ("amod", "advmod", "det", "prep", "cc", "poss", "compound")
_CLAUSES_NOT_ASSERTED = ("xcomp", "csubj")
_HAS_CAPITAL_BY_PLACE = ("DT", "PRP$", "JJ", "JJS", "CD", *_COMMON_NOUNS)


def descriptions_of(mentions: Iterable[tuple[Span, Span | None]], is_one: bool) -> list[str]:
    """Return the descriptions, the most used first. Each mention comes with its name, if any.

    ``is_one`` says that the entity is one person, whom no plural or coordination describes.
    """
    places = {
        (phrase.doc, phrase.start): phrase
        for mention, name in mentions
        for phrase in _phrases(mention, name)
        if _is_whole(phrase) and not (is_one and _is_many(phrase))
    }
    uses: Counter[str] = Counter()
    spellings: dict[str, str] = {}
    for wording in map(_in_mid_sentence, places.values()):
        uses[spellings.setdefault(wording.casefold(), wording)] += 1
    return [wording for wording, _ in uses.most_common()]


def _is_whole(phrase: Span) -> bool:
    """Return whether a phrase is short, and was not cut off as "a man of somewhat" is."""
    if not 0 < len(phrase) <= MAX_WORDS or is_pronoun_word(phrase.text.rstrip(".")):
        return False
    last = phrase[-1]
    return last == phrase.root or last.dep_ not in _AWAITING_A_NOUN


def _is_many(phrase: Span) -> bool:
    return phrase.root.tag_ in ("NNS", "NNPS") or len(conjoined_heads(phrase)) > 1


def _phrases(mention: Span, name: Span | None) -> Iterator[Span]:
    root = mention.root
    if name is None:
        is_address = root.dep_ in ("npadvmod", "intj", "appos") and not _has_article(root)
        if (
            is_nominal(mention)
            and not is_address
            and (root.tag_ in _COMMON_NOUNS or _has_article(root))
        ):
            yield trimmed(mention)
    elif name.start > mention.start:
        yield from _before_name(mention, name)
    nouns = [child for child in root.rights if name and _is_apposition(child)]
    if name and _is_apposition(root) and root.head.tag_ == "NN":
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
    """Return whether a noun is a role. A bare one is more often a misread verb or adjective."""
    if noun.tag_ not in _COMMON_NOUNS or noun.ent_type_:
        return _is_office(noun)
    is_modified = any(word.dep_ in ("det", "poss", "compound", "prep") for word in noun.children)
    return is_modified or _is_office(noun)


def _has_article(noun: Token) -> bool:
    return any(word.dep_ == "det" for word in noun.lefts)


def _is_apposition(noun: Token) -> bool:
    """Return whether only a comma or a dash parts it from its host. Brackets hold remarks."""
    if noun.dep_ != "appos":
        return False
    between = noun.doc[noun.head.i + 1 : noun.left_edge.i]
    marks = [token.text for token in between if token.is_punct]
    return len(between) <= _MAX_GAP and marks[:1] in ([","], ["—"], ["–"], ["--"])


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
