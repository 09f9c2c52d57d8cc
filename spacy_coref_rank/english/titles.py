"""Titles before a person's name, and what each says about its bearer."""

from enum import Enum
from typing import NamedTuple


class Style(Enum):
    """What kind of title it is, which decides the other titles that its bearer can have."""

    PLAIN = "Mr, Ms"
    MARRIED = "Mrs"
    UNMARRIED = "Miss"
    NOBLE = "Sir, Lady, King"
    RANK = "Captain, General"
    LEARNED = "Dr, Professor, Reverend"
    KIN = "Aunt, Cousin"
    OFFICE = "President, Senator"


class Title(NamedTuple):
    """A title under its usual spelling, with the pronoun of its bearers if they share one."""

    word: str
    style: Style
    pronoun: str | None


# The spellings of one title are joined by slashes.
_LISTED = [
    (Style.PLAIN, "he", "mr/mister/mistah/monsieur/herr/signor/signore/señor/senor master"),
    (Style.PLAIN, "she", "ms"),
    (Style.PLAIN, None, "mx"),
    (Style.MARRIED, "she", "mrs/missus/missis/mistress/madam/madame/mme/frau/signora/señora"),
    (Style.UNMARRIED, "she", "miss/mademoiselle/mlle/fräulein/signorina/señorita"),
    (Style.NOBLE, "he", "sir lord king prince duke count baron emperor viscount sheikh squire"),
    (Style.NOBLE, "she", "lady dame queen princess duchess countess baroness empress"),
    (
        Style.RANK,
        None,
        "general/gen colonel/col major/maj captain/capt lieutenant/lt/lieut sergeant/sgt "
        "admiral/adm corporal/cpl commander/cmdr inspector constable",
    ),
    (Style.LEARNED, None, "dr/doctor professor/prof reverend/rev rabbi bishop archbishop judge"),
    (Style.KIN, "he", "uncle father brother grandpa papa"),
    (Style.KIN, "she", "aunt/auntie/aunty mother sister grandma granny mama/mamma"),
    (Style.KIN, None, "cousin"),
    (Style.OFFICE, "he", "pope congressman spokesman"),
    (Style.OFFICE, "she", "congresswoman spokeswoman chairwoman"),
    (
        Style.OFFICE,
        None,
        "president senator/sen representative/rep governor/gov mayor justice minister secretary "
        "chancellor chairman premier ambassador envoy commissioner director officer detective "
        "coach nurse chief ceo mp speaker leader councillor attorney spokesperson",
    ),
]
TITLE_OF = {
    spelling + stop: Title(spellings.split("/")[0], style, pronoun)
    for style, pronoun, titles in _LISTED
    for spellings in titles.split()
    for spelling in spellings.split("/")
    for stop in ("", ".")
}
WOMENS_STYLES = frozenset({Style.MARRIED, Style.UNMARRIED})
# Abbreviations whose full stop the tokenizer takes for the end of a sentence.
CLIPPED_TITLES = frozenset("mr mrs ms dr mme mlle capt col lt lieut sgt maj cpl cmdr".split())
# Titles that begin no name of a firm or place, as General, Prince and Justice do.
_COURTESIES = (Style.PLAIN, Style.MARRIED, Style.UNMARRIED)


def is_courtesy(title: Title) -> bool:
    """Return whether only a person's name follows this title."""
    return title.style in _COURTESIES and title.word != "master" or title.word in ("sir", "dr")
