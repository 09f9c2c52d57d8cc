import re
import shutil

import pytest
from helpers import need, need_package, with_clusters

from spacy_coref_rank import read, render
from spacy_coref_rank.entities import Entity
from spacy_coref_rank.entities.quotes import Quote
from spacy_coref_rank.output.html import Mark, marked_up

HOSTILE = "Nora sold her lamp. She said <script>document.title='x'</script> & <b>left</b>."


def test_the_text_is_escaped_and_jupyter_shows_html(base):
    html = render(with_clusters(base, '[1 The "a<b" test] broke, so we fixed [1 it] & left.'))
    assert "a<b" not in html and html.count("a&lt;b") >= 3 and html._repr_html_() == html
    assert not re.search(r"https?:|src=|@import", html)


def test_crossing_mentions_stay_well_formed():
    html = marked_up("abcdef", [Mark(0, 4, 0, "", None), Mark(2, 6, 1, "", None)])
    shape = re.sub(r'<span[^>]*data-cluster="(\d)"[^>]*>', r"[\1", html).replace("</span>", "]")
    assert "[1ab[2cd]][2ef]" in shape


@pytest.fixture(scope="module")
def browser():
    need_package("playwright")
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    need(path, "chromium")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


def test_hovering_lights_a_chain_and_shows_its_scores(browser, nlp):
    doc, page = nlp(HOSTILE), browser.new_page()
    page.set_content(render(doc, page=True))
    assert page.inner_text(".coref-rank") == HOSTILE and page.title() == "Coreference"
    page.hover(".mention:text-is('She')")
    assert page.locator(".lit").all_inner_texts() == ["Nora", "her", "She"]
    style = "(node, part) => getComputedStyle(node, part).content"
    she = page.locator(".lit").last
    assert she.evaluate(style, "::before") == f'"{doc[5:6]._.coref_score:.2f}"'
    assert she.evaluate(style, "::after") == '"1"'  # the number does the colour's work
    page.mouse.move(0, 0)
    assert page.locator(".lit").count() == 0


def test_nested_mentions_on_a_dark_page(browser, base):
    doc, page = with_clusters(base, "[1 Tom] rang [2 [1 his] mother]."), browser.new_page()
    page.set_content(f'<body style="background: #111; color: #eee">{render(doc)}')
    outer, inner = (page.locator(".mention").nth(i) for i in (1, 2))
    assert inner.evaluate("node => getComputedStyle(node).color") == "rgb(238, 238, 238)"
    assert outer.bounding_box()["height"] > inner.bounding_box()["height"] + 2


class Book:
    """A long text with one speaker at its start and another at its end."""

    text = (
        '"Hi," said Ann.\n\n'
        + "Nothing happened that day.\n\n" * 2000
        + '"Bye," said <Bo>. He left.'
    )

    def __init__(self):
        end = len(self.text)
        bo = Entity(1, '<Bo> "B"', "person", "he", [], [(end - 14, end - 10), (end - 8, end - 6)])
        self.entities = [Entity(0, "Ann", "person", None, [], [(11, 14)]), bo]
        self.quotes = [Quote(0, 5, self.entities[0], 0.9), Quote(end - 26, end - 20, bo, 0.9)]

    def marks(self):
        return [Mark(*at, 0, "<Bo>", 0.9) for at in self.entities[1].offsets]


def test_the_cast_shows_where_an_entity_is_and_leads_there(browser):
    page = browser.new_page()
    page.set_content(render(Book(), page=True))
    assert page.text_content(".coref-rank") == Book.text
    assert page.locator(".entity b").all_inner_texts() == ['<Bo> "B"', "Ann"]
    assert page.inner_text(".entity small") == "2 mentions, 1 quotation"
    strip, bar = (page.locator(part).first.bounding_box() for part in (".strip", ".strip path"))
    assert bar["x"] > strip["x"] + 0.95 * strip["width"]
    assert page.locator(".block").count() > 10
    page.click(".strip")
    page.wait_for_function("document.querySelector('.lit').getBoundingClientRect().y < innerHeight")
    speaker = "node => getComputedStyle(node, '::before').content"
    assert page.locator(".quote").first.evaluate(speaker) == '"Ann"'
    assert page.locator(".quote").last.get_attribute("data-speaker") == '<Bo> "B"'


def test_a_doc_and_a_reading_show_their_speakers(nlp):
    text = 'Arnold closed the window. "I am cold," said Lydia.'
    for document in (nlp(text), read(nlp, text)):
        assert 'data-speaker="Lydia"' in render(document)
    with pytest.raises(TypeError, match="a Doc or a Reading, not str"):
        render(text)
