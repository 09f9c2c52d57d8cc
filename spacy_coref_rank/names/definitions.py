"""Names that a text defines: acronyms, a contract's terms, and "also known as"."""

import re
from collections.abc import Iterator

from ..english import legal
from ..syntax.words import Words
from .acronyms import long_form
from .meanings import best_meaning
from .party_names import name_at
from .prose import Prose, Range, any_of
from .term_uses import Definition, term_uses, wording

_SIGNALS = legal.LITIGANTS | legal.MEANING_VERBS | legal.NAMING_WORDS | {"(", "["}
_THE, _BE = r"(?i:the |this )?", "(?:is|was|are|were)"
_QUOTED = rf"""(?:"|``|«|(?<!\w)') ?{_THE}(\w[^"()\n\f]{{0,60}}?)[,.]? ?(?:"|»|''?(?!\w))"""
_TERMS = rf"{_QUOTED}(?:[ ,/]*(?:or |and |and/or )?{_THE}{_QUOTED}){{0,7}}"
_JOINTLY = r"(?:(?:collectively|together|jointly|individually|also|sometimes),? )*"
_CALLED = (
    rf"(?:here(?:in)?after,? {_JOINTLY}(?:referred to (?:as )?|called |known as )?{_JOINTLY}"
    r'|referred to (?:\w+ ){0,3}as(?= (?:the )?"))[:,]? ?'
)
_RENAMED = (
    rf"(?:{any_of(legal.NAMING_ADVERBS)} )*"
    r"(?:known (?:simply |professionally |locally )?as|a[./]?k[./]?a\.?|d/?b/?a/?|nicknamed"
    r"|(?:trading|doing business) as|goes by(?: the name(?: of)?)?) "
)
_CUE = re.compile(
    rf"(?:,? (?:who|which)(?: {_BE})? |(?P<copula> {_BE} )|[,(–—-] ?|[ \n])"
    rf"{_JOINTLY}(?:{_CALLED}|{_RENAMED})(?P<term>{_THE}(?:{_TERMS})?)"
)
_TERM = re.compile(_QUOTED)
_BRACKET = re.compile(rf"""(?:'s|")?[ \n]?([(\[])({_THE})([^()\[\]\f]{{1,300}})[)\]]""")
# Before a term in brackets there may be anything up to a comma, and then the words of a cue.
_LEAD = re.compile(
    rf'(?i)(?:^ ?|(?<!e\.g\.)(?<!i\.e\.), |\b(?=here)|" ?)(?P<cue>(?:and |or )?{_JOINTLY}'
    rf"(?:herein,? |called )*(?:{_CALLED})?(?:referred to (?:\w+ ){{0,3}})?(?:as )?{_THE})$"
)
_EXPLAINED = re.compile(rf"(?P<terms>{_TERMS}) (?:shall |will )?(?:means?|refers? to) {_THE}")
_LITIGANT = re.compile(rf"(?=[A-Z]){any_of(legal.LITIGANTS)}(?= [A-Z])")


def find_definitions(words: Words) -> list[Definition]:
    """Return the definitions in a batch, in text order."""
    if find_definitions not in words.derived:
        prose = Prose(words) if words.has_any(_SIGNALS) else None
        kinds = _litigants, _explained, _after_cues, _in_brackets  # a later one prevails
        found = {each.term: each for kind in kinds for each in kind(prose)} if prose else {}
        words.derived[find_definitions] = _confirmed(words, found)
    return words.derived[find_definitions]


def _confirmed(words: Words, found: dict[Range, Definition]) -> list[Definition]:
    """Follow a term that is defined by another term, and drop the doubtful ones that go unused."""
    definitions, parties = [], dict[object, Definition]()
    for term, each in sorted(found.items()):
        if party := parties.get(wording(words, *(each.meaning or term))):
            each = each._replace(meaning=party.meaning, names_party=True)
        if each.names_party:
            parties[wording(words, *term)] = each
        definitions.append(each)
    uses = () if all(each.has_cue for each in definitions) else term_uses(words, definitions)
    used = {u.definition for u in uses if not u.spells_out and (u.start, u.end) not in found}
    return [each for index, each in enumerate(definitions) if each.has_cue or index in used]


def _define(prose: Prose, term: Range, end: int, lead: str, cue: bool) -> Iterator[Definition]:
    """Define the characters ``term`` by what lies before ``end``. ``lead`` is the text between."""
    text, place = prose.text[term[0] : term[1]], prose.words_at(*term)
    is_collective = bool(re.search(r"\b(?:collectively|together|jointly|each|both)\b", lead))
    best = best_meaning(prose, text, end, is_collective=is_collective)
    is_quoted = prose.text[term[1]] != ")"
    is_marked = cue or is_quoted or bool(lead)  # otherwise it is a mere "(Tenant)"
    if text.lower() in legal.NEVER_TERMS or text.lower() == "we" and not (best and best.is_company):
        return
    if best and (is_marked or best.is_name and best.fits_term):
        is_clear = best.is_company + best.fits_term + is_quoted > 1
        yield Definition(place, best.words, has_cue=cue or is_clear, names_party=best.is_name)
    elif is_marked and not text.islower():
        yield Definition(place, None, has_cue=cue)


def _in_brackets(prose: Prose) -> Iterator[Definition]:
    """Yield ``Norvale Ltd (the "Supplier")``, ``blue marker protein (BMP)`` and the reverse."""
    text, at = prose.text, prose.words_at
    for bracket in prose.matches(_BRACKET, {"(", "["}):
        (start, end), (opening, inside) = bracket.span(3), bracket.span(1)
        short, before = re.split("[,;] ", bracket[3])[0], bracket.start()
        word = re.split(r"[\s(]", text[max(before - 12, 0) : before])[-1]
        if long := long_form(short, text, before):
            is_company = legal.has_legal_form(text[long[0] : long[1]])
            yield Definition(at(start, start + len(short)), at(*long), True, True, is_company)
        elif " " in bracket[3] and long_form(word, text, end) == (start, end):
            yield Definition(at(before - len(word), before), at(inside, end), is_acronym=True)
        elif text[end] == ")" and name_at(text, start) == (start, end):
            yield from _define(prose, (start, end), opening, bracket[2], False)
        for term in _TERM.finditer(text, start, end):
            if lead := _LEAD.search(text[inside : term.start()]):
                has_cue = bool(lead["cue"]) or text.startswith(" or ", term.end())
                yield from _define(prose, term.span(1), opening, lead.string, has_cue)


def _after_cues(prose: Prose) -> Iterator[Definition]:
    """Yield ``Samuel Clemens, also known as Mark Twain`` and ``hereinafter the Buyer``."""
    for cue in prose.matches(_CUE, legal.NAMING_WORDS):
        terms, end = [t.span(1) for t in _TERM.finditer(prose.text, *cue.span("term"))], cue.start()
        if cue["copula"]:
            subject = prose.words.records["subject"][prose.words_at(end, cue.start("term"))[1] - 2]
            end = int(prose.end[subject]) if subject >= 0 else 0
        for term in terms or filter(None, [name_at(prose.text, cue.end())]):
            yield from (d for d in _define(prose, term, end, cue[0], True) if d.meaning or terms)


def _explained(prose: Prose) -> Iterator[Definition]:
    """Yield ``"Company" means Norvale Ltd``. Only a name that ends its clause is the same thing."""
    for match in prose.matches(_EXPLAINED, legal.MEANING_VERBS):
        name = name_at(prose.text, match.end())
        after = prose.text[name[1] - 1 : name[1] + 8] if name else ""
        is_whole = re.match(r"\.|.(?:[.;\n\f]|, [a-z]| \(| and its)", after)
        meaning = prose.words_at(*name) if name and is_whole else None
        for term in _TERM.finditer(prose.text, *match.span("terms")):
            lower = term[1].lower()
            if lower not in legal.NEVER_TERMS and (meaning if lower == "we" else term[1] != lower):
                yield Definition(prose.words_at(*term.span(1)), meaning, names_party=bool(meaning))


def _litigants(prose: Prose) -> Iterator[Definition]:
    """Yield ``Plaintiff Ida Crane``, if the document has no other plaintiff."""
    first: dict[object, tuple[set[str], Definition | None]] = {}
    for role in prose.matches(_LITIGANT, legal.LITIGANTS):
        if name := name_at(prose.text, role.end() + 1):
            term, own = prose.words_at(*role.span()), set(prose.text[name[0] : name[1]].split())
            new = own, Definition(term, prose.words_at(*name), False, False, True)
            if own.isdisjoint(first.setdefault(wording(prose.words, *term), new)[0]):
                first[wording(prose.words, *term)] = set(), None
    return (definition for _, definition in first.values() if definition)
