"""The words that are inserted for a mention, as they read in mid-sentence."""

import re
from collections.abc import Collection, Sequence
from functools import cached_property
from typing import NamedTuple

from spacy.tokens import Span, Token

from ..english.edit_words import POSSESSIVE_IN_REPLY, USED_AS_NAMES
from ..english.entity_types import ANIMAL, OBJECT, ORGANIZATION, PERSON, PLACE
from ..english.main_mention import is_nominal
from ..english.pronouns import REFLEXIVE, pronoun_of
from .casing import is_capitalised_by_position, starts_sentence
from .noun_phrases import (
    bare,
    binds,
    definite,
    is_plural,
    is_well_formed,
    without_false_start,
)
from .pronoun_uses import is_possessive
from .quoted_words import is_in_title
from .referents import Referent, Referents
from .word_odds import is_first_name

# Past these a pronoun stays: "his son" ... "his son" would grow without end.
MAX_OWNERS, MAX_PHRASE = 20, 1000  # levels; characters
_ARGUMENTS = ("nsubj", "nsubjpass", "dobj", "pobj")
_DETERMINING = ("DT", "PDT", "PRP$", "POS", "CD", "WDT", "WP$")
_COUNTABLE = (ANIMAL, OBJECT, ORGANIZATION, PERSON, PLACE)


class Phrase(NamedTuple):
    """A noun phrase to insert."""

    text: str
    is_plural: bool = False
    ends_in_plural: bool = False  # "the farmers", whose possessive takes no second s
    names: tuple[str, ...] = ()  # the keys of all that it names, its own first
    sources: tuple[int, ...] = ()  # the rows of the pronouns that it spells out: "his" in "his dog"
    keeps_case: bool = False  # a product's name or a piece of code takes no capital from its place

    @classmethod
    def of_name(cls, name: str) -> "Phrase":
        """Return the phrase for a speaker, whose name is kept as it was given."""
        return cls(" ".join(name.split()), names=(bare(name),))


class Wording:
    """Finds the phrase for each mention. ``persons`` lists the pronouns that are being replaced."""

    def __init__(self, referents: Referents, persons: Collection[int]) -> None:
        self._referents, self._persons = referents, persons
        self._phrases: dict[tuple[Referent, bool, bool], Phrase | None] = {}
        self._main_rows: dict[Referent, int] = {}
        self._depth = 0

    def phrase(self, row: int) -> Phrase | None:
        """Return what can stand for a mention, or None if nothing says who is meant."""
        referents = self._referents
        if group := referents.groups.get(row):
            return _conjoined([self._phrase_at(member, row) for member in group.members])
        is_linked = len(referents.of_row[row].rows) > 1 or referents.given_name(row)
        return self._phrase_at(row, row) if is_linked else None

    def possessive(self, phrase: Phrase) -> str:
        """Return the phrase's possessive, with the kind of apostrophe that the text uses."""
        return phrase.text + self._apostrophe + ("" if phrase.ends_in_plural else "s")

    @cached_property
    def _apostrophe(self) -> str:
        text = "".join(doc.text for doc in self._referents.prediction.docs)
        return "’" if (text.count("’") or text.count("“")) > text.count("'") else "'"

    @cached_property
    def _always_capital(self) -> set[str]:
        """The words that have a capital in mid-sentence, and never lack it."""
        docs = self._referents.prediction.docs
        lower = {token.text for doc in docs for token in doc if token.is_lower}
        return {
            token.text
            for doc in docs
            for token in doc
            if token.is_title and token.lower_ not in lower and not starts_sentence(token)
        }

    def _phrase_at(self, row: int, place: int) -> Phrase | None:
        """Return the phrase for a mention, as the speaker of the mention ``place`` would say it."""
        referents = self._referents
        if phrase := _known_phrase(referents.of_row[row]):
            return phrase
        name = referents.given_name(row)
        if name and not name.isspace():
            return Phrase.of_name(name)
        referent = referents.of_row[row]
        if referent not in self._main_rows:
            self._main_rows[referent] = referents.main_row(referent)
        main_row = self._main_rows[referent]
        same_speaker = referents.have_one_speaker(main_row, place)
        key = referent, same_speaker, self._is_reply(place, main_row)
        if key not in self._phrases and self._depth < MAX_OWNERS:
            self._phrases[key] = None  # a phrase cannot be built from itself
            self._depth += 1
            self._phrases[key] = self._of_referent(referent, place, same_speaker)
            self._depth -= 1
        return self._phrases.get(key)

    def _of_referent(self, referent: Referent, place: int, same_speaker: bool) -> Phrase | None:
        main, labels = referent.main, self._referents.labels
        label = next((labels[row] for row in referent.rows if row in labels), None)
        if label is not None and (not referent.is_named or len(label.text) >= len(main.text)):
            return Phrase.of_name(label.text)
        if not is_nominal(main) or binds(main) or not is_well_formed(main):
            return None
        if not referent.is_named and self._referents.is_foreign(main):
            return None
        parts, names, sources = ["the "] * _lacks_article(referent), [referent.key], []
        for token in main:
            text, pronoun = definite(token, main), pronoun_of(token)
            if pronoun and pronoun.case != REFLEXIVE and not self._is_clear(token, main):
                can_stay = same_speaker and pronoun.person != 3
                row = self._referents.row_of(token)
                is_wanted = row is not None and (not can_stay or pronoun.person in self._persons)
                owner = self._phrase_at(row, place) if row is not None and is_wanted else None
                if row is not None and owner:
                    possessive = is_possessive(token, pronoun)
                    if possessive is None:
                        return None
                    text = self.possessive(owner) if possessive else owner.text
                    names += owner.names
                    sources += [row, *owner.sources]
                elif not can_stay:
                    if token.lower_ not in POSSESSIVE_IN_REPLY or not self._is_reply(place, row):
                        return None
                    text = POSSESSIVE_IN_REPLY[token.lower_]
            parts += [text, token.whitespace_]
        text = re.sub(r"\s*[\n\r\t]\s*| {2,}", " ", "".join(parts)).strip()
        text = without_false_start(text)
        if self._is_missed_name(referent):
            return Phrase(text, names=(*names,))
        if not any(name and name.span[0] == main[0] for name in referent.names):
            text = self._in_mid_sentence(text, main)
        if text[0].islower() and self._is_bare_count_noun(referent):
            text = f"the {text}"
        if len(text) > MAX_PHRASE:
            return None
        ends_in_plural = text.endswith("s") and main[-1].tag_ in ("NNS", "NNPS")
        keeps_case = main[0].ent_type_ == "PRODUCT" and main[0].tag_.startswith("NNP")
        return Phrase(text, is_plural(main), ends_in_plural, (*names,), (*sources,), keeps_case)

    def _is_bare_count_noun(self, referent: Referent) -> bool:
        """Return whether the main mention lacks its article, as "man" does in "Man bites dog"."""
        main, referents = referent.main, self._referents
        opening = main.doc[main.start : main.root.i]
        if referent.is_named or main.root.tag_ != "NN" or is_plural(main):
            return False
        if main.text.lower() in USED_AS_NAMES or any(w.tag_ in _DETERMINING for w in opening):
            return False
        pronouns = (referents.pronouns[row] for row in referent.rows)
        if any(pronoun and pronoun.base in ("he", "she") for pronoun in pronouns):
            return True
        types = referents.prediction.columns.get("types")
        return types is not None and int(types[referent.rows].sum(0).argmax()) in _COUNTABLE

    def _is_missed_name(self, referent: Referent) -> bool:
        """Return whether one word is a name that was tagged as a common noun, as "Ines" may be."""
        main = referent.main
        if len(main) > 1 or not main[0].is_title:
            return False
        if main[0].tag_ != "NNS":
            return is_first_name(main.text)
        pronouns = (self._referents.pronouns[row] for row in referent.rows)
        return {pronoun.base for pronoun in pronouns if pronoun} in ({"he"}, {"she"})

    def _is_clear(self, pronoun: Token, main: Span) -> bool:
        """Return whether the phrase itself says who is meant: "Tom and his wife"."""
        if is_in_title(pronoun):
            return True
        referents = self._referents
        row = referents.row_of(pronoun)
        earlier = (referents.row_of(token) for token in main.doc[main.start : pronoun.i])
        return row is not None and any(
            other is not None and referents.of_row[other] is referents.of_row[row]
            for other in earlier
        )

    def _is_reply(self, row: int, other: int | None) -> bool:
        return other is not None and self._referents.speak_to_each_other(row, other)

    def _in_mid_sentence(self, text: str, main: Span) -> str:
        could_be_lower = text.startswith(main[0].text) and is_capitalised_by_position(main[0])
        if could_be_lower and is_capitalised_by_position(main[0], self._always_capital):
            return text[0].lower() + text[1:]
        return text


def _known_phrase(referent: Referent) -> Phrase | None:
    """Return the name that the user has given a referent, with the article that the text uses."""
    name, main = referent.known_name, referent.main
    if name is None:
        return None
    if (
        main[0].lower_ == "the"
        and main[1:].text == name
        or main.text == name
        and _lacks_article(referent)
    ):
        name = f"the {name}"
    keeps_capital = main[0].text == "The" and not is_capitalised_by_position(main[0])
    text = name if keeps_capital else re.sub("^The ", "the ", name)
    is_many = name.endswith("s") and is_plural(main)
    return Phrase(text, is_many, is_many, (referent.key,))


def _lacks_article(referent: Referent) -> bool:
    """Return whether the main mention is as a heading's "Senate", which sentences call "the
    Senate".
    """
    main = referent.main
    has_determiner = main[0].tag_ in ("DT", "PRP$") or main[0].lower_ in ("the", "a", "an")
    if not referent.is_named or has_determiner or not main[0].text[0].isupper():
        return False
    left = main.doc[main.root.left_edge.i : main.start]  # "the U.S." of a Department
    if left[:1].text.lower() == "the" and not any(word.is_lower for word in left[1:]):
        return main.root.ent_type_ != "PERSON"
    uses = [
        mention
        for mention in referent.mentions
        if mention.root.lower_ == main.root.lower_ and mention.root.dep_ in _ARGUMENTS
    ]
    with_article = [
        use for use in uses if use[0].lower_ == "the" and all(not w.is_lower for w in use[1:2])
    ]
    return 2 * len(with_article) > len(uses) and all(word.tag_ != "POS" for word in main)


def _conjoined(members: Sequence[Phrase | None]) -> Phrase | None:
    """Return ``Tom, Ann and Mary``, or None unless each member has a phrase."""
    known = [member for member in members if member]
    if len(known) < len(members):
        return None
    text = f"{', '.join(member.text for member in known[:-1])} and {known[-1].text}"
    names = (bare(text), *(name for member in known for name in member.names))
    sources = tuple(row for member in known for row in member.sources)
    return Phrase(text, True, known[-1].ends_in_plural, names, sources)
