"""Data augmentation: copies of a document with genders swapped, or with its speakers given."""

from functools import cache

import numpy as np

from ..core.arrays import Array
from ..english.gender_swaps import GENDER_SWAPS
from ..english.word_tables import WordTables
from ..ranking.analysis import Analysis
from ..syntax.forms import form_of
from ..syntax.labels import ENTITY, NOUN, TAG
from .gold import Sample


@cache
def _first_names(word_tables: WordTables) -> dict[int, Array]:
    """Return the rows of common first names that are no ordinary words, by female share."""
    entries = word_tables.entries
    usable = (entries["name_frequency"] >= 3) & (entries["sense"] == entries["name_sense"])
    return {
        share: np.flatnonzero(usable & (entries["female_share"] == share)) for share in range(1, 8)
    }


def swapped(analysis: Analysis) -> Analysis:
    """Return a copy with *he* and *she* swapped, and nouns, titles and first names to match.

    The copy keeps the original's parse, since the words' tags and attachments do not change.
    """
    words, word_tables = analysis.words, analysis.word_tables
    mentions = analysis.mentions[(analysis.mentions["personal_name"] > 0)]
    family = {
        words.spelling(m["name_end"] - 1).lower
        for m in mentions
        if m["name_end"] - m["name_start"] > 1
    }
    names = {}
    for m in mentions:
        given = words.spelling(m["name_start"]).lower
        share = word_tables.entries["female_share"][m["given_row"]]
        if (
            share
            and given not in family
            and given not in names
            and len(pool := _first_names(word_tables)[8 - share])
        ):
            names[given] = word_tables.words[np.random.choice(pool)]
    forms, form = list(words.forms), words.form.copy()
    for word in range(len(words)):
        old, tag = words.spelling(word), words.tag[word]
        if old.lower in ("her", "his"):
            new = {"her": ("him", "his"), "his": ("hers", "her")}[old.lower][
                int(tag == TAG["PRP$"])
            ]
        elif old.lower in names and not old.text.islower():
            new = names[old.lower]
        elif old.lower in GENDER_SWAPS and (NOUN[tag] or tag == TAG["PRP"]):
            new = GENDER_SWAPS[old.lower]
        elif NOUN[tag] and words.entity[word] in (0, ENTITY["PERSON"]):
            new = word_tables.words[
                word_tables.entries["opposite"][word_tables.rows.get(old.lower, 0)]
            ]
        else:
            continue
        if new:
            form[word] = len(forms)
            forms.append(form_of(new if old.text.islower() else new.capitalize()))
    return _copy(analysis, words=words.respelled(forms, form))


def with_speakers(sample: Sample, analysis: Analysis) -> Analysis:
    """Return a copy that is given the corpus's speakers."""
    start, end = analysis.words.at_chars(
        *np.array([turn[:2] for turn in sample.gold.speakers], np.int64).T
    )
    names = [turn.speaker for turn in sample.gold.speakers]
    return _copy(analysis, speakers=list(zip(start.tolist(), end.tolist(), names, strict=True)))


def _copy(analysis: Analysis, **changes: object) -> Analysis:
    """Return an analysis with these changes, and with the same trees and mention spans."""
    same = {name: getattr(analysis, name) for name in ("words", "speakers", "labels", "events")}
    settings: dict = {**same, **changes}
    return Analysis(
        weights=analysis.weights, phrases=analysis.phrases, spans=analysis.spans, **settings
    )
