"""Chunks that a splitter has altered are found, at a cost that follows their own length."""

import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from spacy_coref_rank.integrations import locating, search
from spacy_coref_rank.integrations.chunks import resolve_chunks
from spacy_coref_rank.readers.formats import read_source

LETTERS = "ab\U0001f600\ud800"


@given(st.text(st.sampled_from(LETTERS), max_size=200), st.data())
def test_the_index_finds_what_a_scan_finds(text, data):
    start, at = (data.draw(st.integers(0, len(text))) for _ in range(2))
    taken = text[at : at + data.draw(st.integers(1, 40))]
    needle = taken + data.draw(st.text(st.sampled_from(LETTERS), min_size=not taken, max_size=1))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(search, "NEAR", 0)
        assert search.TextSearch(text).find(needle, start) == text.find(needle, start)


class Metered(str):
    """A text that counts the characters which searches read in it."""

    work = 0

    def find(self, needle, start=0, end=None):
        at = super().find(needle, start, end)
        Metered.work += (at + len(needle) if at >= 0 else min(end or len(self), len(self))) - start
        return at

    def startswith(self, needle, start):
        Metered.work += len(needle)
        return super().startswith(needle, start)


def varied(count):
    choose = random.Random(0).choices
    return ["".join(choose("abcdefghij ", k=80)) + "." for _ in range(count)]


ALTERATIONS = {
    "rewritten": lambda lines: [line.upper() for line in lines],
    "a line added": lambda lines: [f"Source: a.txt\n{line}" for line in lines],
    "the title repeated": lambda lines: [f"{lines[0]}\n{line}" for line in lines],
    "the footer repeated": lambda lines: [f"{line}\n{lines[-1]}" for line in lines],
    "reversed": lambda lines: lines[::-1],
    "lengthened": lambda lines: [line + line[:-2] + line for line in lines],
}


@pytest.mark.parametrize("alter", ALTERATIONS.values(), ids=ALTERATIONS)
@pytest.mark.parametrize("make", [varied, lambda n: ["It rained all day."] * 4 * n])
def test_four_times_the_text_is_four_times_the_work(monkeypatch, make, alter):
    visible = locating._visible
    monkeypatch.setattr(locating, "_visible", lambda t: (Metered(visible(t)[0]), visible(t)[1]))
    monkeypatch.setattr(search, "MAX_TRIES", 8)

    def work(lines):
        locator = locating.Locator(read_source("\n\n".join(lines), "text"), "text")
        Metered.work = 0
        found = [passage for chunk in alter(lines) for passage in locator.passages(chunk)]
        return Metered.work + sum(int(p.ends[-1] - p.starts[0]) for p in found)  # to be resolved

    assert work(make(400)) < 5.5 * work(make(100))


def test_an_added_line_that_occurs_later_does_not_hide_the_chunk(nlp):
    source = "Hilda Marsh came.\n\nShe sang.\n\nIt was in the News"
    chunks = resolve_chunks(nlp, source, "text", ["Hilda Marsh came.", "News\nShe sang."], {})
    assert chunks[1].text == "News\nHilda Marsh sang."


def test_a_repeated_title_brings_nothing_that_lies_between(nlp):
    filler = "The harbour of Dover was closed for the whole of a long and cold winter. " * 2
    parts = ["Hilda Marsh came.", "She sang.", filler, "Later Rosa Whitlock came.", "She sang."]
    source = "\n\n".join(["Village News", *parts])
    chunks = resolve_chunks(nlp, source, "text", [f"Village News\n{part}" for part in parts], {})
    assert chunks[-1].text == "Village News\nRosa Whitlock sang."
    assert "Rosa Whitlock" in chunks[-1].entities and "Hilda Marsh" not in chunks[-1].entities
