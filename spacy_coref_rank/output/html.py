"""Clusters, speakers and the cast as self-contained HTML.

A mention shows its cluster's number, so colour is optional.
"""

from collections.abc import Iterable, Sequence
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple, Protocol

from spacy.tokens import Doc

from ..annotations import views
from ..annotations.prediction import Prediction
from ..entities import Entity, find_entities
from ..entities.quotes import Quote, find_quotes
from .html_cast import cast_list, hue, strip_place
from .html_elements import Element, in_blocks

PAGE_END = "</body></html>\n"
_EVENTS = ("mouseover", "mouseout", "click")


class Html(str):
    """A string that Jupyter shows as HTML."""

    def _repr_html_(self) -> str:
        return str(self)


class Mark(NamedTuple):
    """A mention, for the writers that need no tokens."""

    start: int  # characters
    end: int
    cluster: int
    main: str
    score: float | None


class Annotated(Protocol):
    """What the page takes from a ``Reading``."""

    @property
    def text(self) -> str: ...

    @property
    def entities(self) -> Sequence[Entity]: ...

    @property
    def quotes(self) -> Sequence[Quote]: ...

    def marks(self) -> Sequence[Mark]: ...


def render(doc: Doc | Annotated, *, page: bool = False) -> Html:
    """Return a Doc or a Reading as a fragment with its own style, or with ``page`` a whole page."""
    body = section(doc)
    return Html(
        page_start() + body + PAGE_END if page else f"<style>{_asset('style.css')}</style>{body}"
    )


def page_start() -> str:
    """Return what comes before the sections of a page. ``PAGE_END`` comes after them."""
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><title>Coreference</title>'
        f"<style>{_asset('style.css')}</style></head>"
        '<body style="max-width: 72em; margin: 1.5em auto; padding: 0 1em">\n'
    )


def section(document: Doc | Annotated) -> str:
    """Return one document's cast and text, without the style."""
    if isinstance(document, Doc):
        prediction = Prediction.of_doc(document)
        cast = find_entities(prediction)
        quotes = find_quotes(prediction, cast)
        return marked_up(document.text, _marks_of(document), cast.entities, quotes)
    if not hasattr(document, "marks"):
        raise TypeError(
            f"render takes a Doc or a Reading, not {type(document).__name__}. "
            "Pass nlp(text) or read(nlp, text)."
        )
    return marked_up(document.text, document.marks(), document.entities, document.quotes)


def marked_up(
    text: str, marks: Iterable[Mark], entities: Sequence[Entity] = (), quotes: Sequence[Quote] = ()
) -> str:
    """Return a text with its mentions and quotations marked, beside a list of its entities."""
    marks = list(marks)
    cluster_at = {(mark.start, mark.end): mark.cluster for mark in marks}
    clusters = {e.i: cluster_at[at] for e in entities for at in e.offsets[:1] if at in cluster_at}
    elements = [_quotation(quote, clusters) for quote in quotes]
    elements += [_mention(mark, len(text)) for mark in marks]
    # The handlers are attributes because notebooks do not run a fragment's scripts.
    handlers = " ".join(f'on{event}="{escape(_asset("hover.js"))}"' for event in _EVENTS)
    # MathJax would take the text between two dollar signs for a formula.
    return (
        f'<div class="coref-view tex2jax_ignore mathjax_ignore" {handlers}><div>'
        f"{cast_list(entities, quotes, clusters, len(text))}"
        f'<div class="coref-rank">{in_blocks(text, elements)}</div></div></div>\n'
    )


def _marks_of(doc: Doc) -> list[Mark]:
    return [
        Mark(mention.start_char, mention.end_char, cluster.i, main, views.score(mention))
        for cluster in views.clusters(doc)
        for main in [cluster.main.text]
        for mention in cluster
    ]


def _mention(mark: Mark, length: int) -> Element:
    score = "" if mark.score is None else f"{mark.score:.2f}"
    title = f"Cluster {mark.cluster + 1}: {mark.main}" + (f" (score {score})" if score else "")
    attributes = (
        f'class="mention" tabindex="0" data-cluster="{mark.cluster + 1}" data-score="{score}" '
        f'data-place="{strip_place(mark.start, length)}" title="{escape(title)}"'
    )
    return Element(mark.start, mark.end, attributes, f"--hue:{hue(mark.cluster)}")


def _quotation(quote: Quote, clusters: dict[int, int]) -> Element:
    name, style, title = "?", "", "The speaker is not known"
    if quote.speaker:
        name, title = quote.speaker.name, f"Said by {quote.speaker.name} (score {quote.score:.2f})"
        if quote.addressee:
            title += f" to {quote.addressee.name} (score {quote.addressee_score:.2f})"
        if quote.speaker.i in clusters:
            style = f"--voice:hsl({hue(clusters[quote.speaker.i])} 60% 50%)"
    attributes = f'class="quote" data-speaker="{escape(name)}" title="{escape(title)}"'
    return Element(quote.start_char, quote.end_char, attributes, style, is_box=False)


@cache
def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")
