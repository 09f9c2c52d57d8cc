"""The clean name in a mention, and the fullest of an entity's names.

A clean name has no greeting, punctuation, role or stray word.
"""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from spacy.tokens import Span, Token

from .pronouns import plain, pronoun_of
from .titles import TITLE_OF, Style, Title, is_courtesy
from .wordlists import GREETINGS, LEGAL_FORMS, NAME_PARTICLES

MAX_NAME = 14  # tokens on either side of the head

_NO_NAME = frozenset("DATE TIME PERCENT MONEY QUANTITY ORDINAL CARDINAL".split())
_NOT_IN_NAME = frozenset("DT PRP PRP$ POS CC MD WRB WP WDT VBD VBZ IN RB UH".split())
_LINKS = frozenset("of for on upon & the".split())
_AFTER_COMMA = LEGAL_FORMS | {"jr", "sr"}
_PARTS = frozenset(
    "north south east west northern southern eastern western central upper lower greater".split()
)
_RARE = 0.1  # a later name with a smaller share of the uses may be a wrong link
_USUAL_TITLE = 0.25  # the share of uses from which a title belongs to a one-word name


class _Name(NamedTuple):
    span: Span
    own: tuple[str, ...]  # its capitalised words less titles, in lower case
    is_personal: bool


def spelled(span: Span) -> str:
    """Return a span's text on one line, with single spaces."""
    return " ".join(span.text.split())


def name_in(mention: Span) -> Span | None:
    """Return the name that a mention is or has in apposition, or None if it has none."""
    name = _read(mention)
    return name.span if name else None


def fullest_name(mentions: Sequence[Span]) -> Span | None:
    """Return the fullest clean name among an entity's mentions, or None if none has a name."""
    wordings = Counter(mention.text for mention in mentions)
    is_person = any(wording.lower() in ("he", "she", "his", "her", "him") for wording in wordings)
    names: dict[str, _Name] = {}
    uses: Counter[str] = Counter()
    for mention in mentions:
        if (count := wordings.pop(mention.text, 0)) and (name := _read(mention, is_person)):
            names.setdefault(spelled(name.span), name)
            uses[spelled(name.span)] += count
    if not names:
        return None
    counted = [(name, uses[text]) for text, name in names.items()]
    if 2 * sum(count for name, count in counted if name.is_personal) >= uses.total():
        return _fullest_of_person(counted)
    own = _fullest_of_thing(counted).own
    spellings = [(name.span, count) for name, count in counted if name.own == own]
    return max(spellings, key=lambda entry: (not entry[0].text.isupper(), entry[1]))[0]


def _fullest_of_person(counted: list[tuple[_Name, int]]) -> Span:
    uses_of: Counter[tuple[str, ...]] = Counter()
    for name, count in counted:
        uses_of[name.own] += count

    def merit(entry: tuple[_Name, int]) -> tuple[int, ...]:
        name, count = entry
        has_title = _title(name.span[0]) is not None and len(name.span) > len(name.own)
        needs_title = len(name.own) == 1 and count >= _USUAL_TITLE * uses_of[name.own]
        is_shouted = name.span.text.isupper()
        return len(name.own), uses_of[name.own], not is_shouted, has_title == needs_title, count

    return max(counted, key=merit)[0].span


def _fullest_of_thing(counted: list[tuple[_Name, int]]) -> _Name:
    """The first name, or a later one that spells it out. A defined term spells out nothing."""
    best, total = counted[0][0], sum(count for _, count in counted)
    for name, count in counted[1:]:
        is_acronym = len(best.own) == 1 and best.span[-1].is_upper
        is_short = len(best.own) == 1 and plain(best.span[0]) in ("the", "this")
        spells_out = (is_short or set(best.own) <= set(name.own)) and count >= _RARE * total
        if len(name.own) > len(best.own) and (is_acronym or spells_out):
            best = name
    return best


def _title(token: Token) -> Title | None:
    return TITLE_OF.get(token.lower_)


def _is_proper(token: Token) -> bool:
    if not token.tag_:
        return token.is_title
    if token.text == "plc":
        return True
    return not token.is_lower and (token.tag_.startswith("NNP") or token.ent_type_ == "PERSON")


def _is_capital(token: Token) -> bool:
    text = token.text
    is_plain = text.islower() or "--" in text or token.tag_ in _NOT_IN_NAME
    return text[0].isalpha() and not is_plain


def _read(mention: Span, is_person: bool = False) -> _Name | None:
    root = mention.root
    if not root.text[0].isalnum() or pronoun_of(root) or _is_coordination(mention):
        return None
    if not _is_proper(root):
        return _long_form(mention) or _apposed(mention, is_person)
    if root.ent_type_ in _NO_NAME or plain(mention[0]) in ("a", "an") and len(mention) > 1:
        return None
    tokens = [
        token
        for token in mention.doc[max(mention.start, root.i - MAX_NAME) : mention.end][
            : 2 * MAX_NAME
        ]
        if not token.is_space
    ]
    at = tokens.index(root)
    start, end = _run(tokens, at)
    title = _title(tokens[end - 1])
    if title and title.style == Style.OFFICE or title and is_courtesy(title):
        return _after_role(tokens, end) or _apposed(mention, is_person)
    titled = any((t := _title(token)) and is_courtesy(t) for token in tokens[start : end - 1])
    is_firm = tokens[end - 1].lower_.replace(".", "") in LEGAL_FORMS
    if not is_firm and (is_person and not title or titled or root.ent_type_ == "PERSON"):
        return _personal(tokens, start, end)
    return _of_thing(tokens, start, end)


def _is_coordination(mention: Span) -> bool:
    """Whether it joins several phrases. "Marks and Spencer" is one, if it is one entity."""
    root = mention.root
    last = max((c.i for c in root.rights if c.dep_ == "conj" and c.i < mention.end), default=None)
    if last is None or all(token.tag_ != "CC" for token in mention):
        return False
    return root.ent_type_ in ("PERSON", "") or any(
        token.ent_iob_ != "I" for token in mention.doc[root.i + 1 : last + 1]
    )


def _apposed(mention: Span, is_person: bool) -> _Name | None:
    """``her brother Tom`` gives ``Tom``. What stands in brackets is more often a remark."""
    doc, root = mention.doc, mention.root
    for child in root.rights if root.tag_ != "NNS" else ():
        if child.dep_ == "appos" and child.i < mention.end and _is_proper(child):
            start, end = child.left_edge.i, min(child.right_edge.i + 1, mention.end)
            if start > root.i and not {"(", "["} & {doc[start - 1].text, doc[start].text}:
                return _read(doc[start:end], is_person)
    return None


def _long_form(mention: Span) -> _Name | None:
    """``blue marker protein (BMP)`` names its thing, though it has no capitals."""
    doc, after = mention.doc, mention.root.i + 1
    if after + 2 >= len(doc) or (doc[after].text, doc[after + 2].text) != ("(", ")"):
        return None
    acronym = doc[after + 1].text.removesuffix("s")
    initials = [
        token.i for token in doc[mention.start : after] if token.lower_[0] == acronym[:1].lower()
    ]
    if len(acronym) < 2 or not acronym.isupper() or not initials:
        return None
    span = doc[mention.start : after]
    if plain(span[0]) in ("a", "an"):
        return None
    return _Name(span, tuple(token.lower_ for token in doc[initials[0] : after]), False)


def _run(tokens: list[Token], at: int) -> tuple[int, int]:
    """The capitalised words around one, with the hyphens, stops and particles between them."""

    def joins(i: int) -> bool:
        text, before = tokens[i].lower_, tokens[i - 1]
        if text in ("-", "/"):
            return not before.whitespace_ and not tokens[i].whitespace_
        if text == ".":
            return len(before) == 1 or _title(before) is not None
        return text in NAME_PARTICLES or text == "&"

    start, end = at, at + 1
    while start > 0:
        if _is_capital(tokens[start - 1]):
            start -= 1
        elif start > 1 and joins(start - 1) and _is_capital(tokens[start - 2]):
            start -= 2
        elif start > 2 and joins(start - 1) and joins(start - 2) and _is_capital(tokens[start - 3]):
            start -= 3  # van der, al-
        else:
            break
    while end < len(tokens):
        token, following = tokens[end], tokens[end + 1 : end + 2]
        if _is_capital(token) or token.lower_.replace(".", "") in LEGAL_FORMS:
            end += 1
        elif following and (
            joins(end)
            and (_is_capital(following[0]) or following[0].is_digit)
            or token.text == ","
            and following[0].lower_.replace(".", "") in _AFTER_COMMA
        ):
            end += 2
        else:
            break
    return start, end


def _after_role(tokens: list[Token], end: int) -> _Name | None:
    """``Envoy to Peru Martin Selwood`` ends in a name, and ``the President of Peru`` has none."""
    if end + 1 >= len(tokens) or tokens[end].tag_ not in ("IN", "TO"):
        return None
    first = end + 1 + (tokens[end + 1].lower_ == "the")
    if first >= len(tokens) or not _is_capital(tokens[first]):
        return None
    start, stop = _run(tokens, first)
    is_personal = stop - start > 2 and tokens[stop - 1].ent_type_ == "PERSON"
    return _personal(tokens, start, stop) if is_personal else None


def _personal(tokens: list[Token], start: int, end: int) -> _Name:
    before = [token for token in tokens[max(start - 3, 0) : start] if token.lower_ != "the"][-2:]
    if len(before) == 2 and _title(before[0]) and before[1].tag_ in ("IN", "TO"):
        # What follows "Ambassador to" is a place. It takes one word at least, and leaves two.
        starts = [i for i in range(start + 1, end - 1) if tokens[i].ent_iob_ == "B"]
        start = starts[-1] if starts else max(end - 2, start)
    titles = [i for i in range(start, end - 1) if _title(tokens[i])]
    first = titles[-1] + 1 + (tokens[titles[-1] + 1].text == ".") if titles else start
    first = min(first, end - 1)
    while first < end - 1 and not titles and _is_stray(tokens[first], tokens[end - 1]):
        first += 1
    own = tuple(token.lower_ for token in tokens[first:end] if _is_capital(token))
    title = _title(tokens[titles[-1]]) if titles else None
    keeps_title = title is not None and title.style != Style.OFFICE
    if title and len(own) > 1:
        keeps_title = title.style in (Style.MARRIED, Style.NOBLE)
    span = tokens[0].doc[tokens[titles[-1] if keeps_title else first].i : tokens[end - 1].i + 1]
    return _Name(span, own, True)


def _is_stray(token: Token, last: Token) -> bool:
    """Whether a word at the start of a person's name is no part of it."""
    if token.lower_ in GREETINGS or not token.text[0].isalpha():
        return True
    if last.ent_type_ == "PERSON" and token.ent_type_ != "PERSON":
        # The recogniser also misses an unfamiliar given name, and then calls it nothing.
        return bool(token.ent_type_) or token.tag_ != "NNP" or last.i - token.i > 1
    return False


def _of_thing(tokens: list[Token], start: int, end: int) -> _Name:
    while start > 0 and (tokens[start].ent_iob_ == "I" or tokens[start - 1].is_digit):
        if tokens[start - 1].is_quote or tokens[start - 1].is_bracket:
            break
        start -= 1
    word = end
    while word < len(tokens) and tokens[word].text not in ("(", "[", ",", ";", "!", "?", '"'):
        token = tokens[word]
        is_number = word == end and token.text[0].isdigit()
        if token.tag_ == "POS" or token.is_punct and token.ent_iob_ == "I":
            if token.ent_iob_ != "I":
                break
        elif _is_capital(token) or is_number or token.ent_iob_ == "I" and token.tag_[:1] == "N":
            end = word + 1
        elif token.lower_ not in _LINKS and token.ent_iob_ != "I":
            break
        word += 1
    while start < end - 1 and (tokens[start].is_punct or tokens[start].lower_ in ("dear", "oh")):
        start += 1
    own = tuple(
        t.lower_ for t in tokens[start:end] if t.text[0].isalnum() and t.lower_ not in _LINKS
    )
    if start > 0 and tokens[start - 1].lower_ in _PARTS:
        start -= 1
    # "the new Lumen X2" keeps its article. "the software giant Microsoft" loses its description.
    before = tokens[:start]
    if (
        before
        and plain(before[0]) in ("the", "this")
        and all(t.tag_[:1] in ("J", "V") for t in before[1:])
    ):
        start = 0
    return _Name(tokens[0].doc[tokens[start].i : tokens[end - 1].i + 1], own, False)
