"""Clusters as self-contained HTML. A mention shows its cluster's number, so colour is optional."""

from collections.abc import Iterable, Iterator
from functools import cache
from html import escape
from pathlib import Path
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations import views

PAGE_END = "</body></html>\n"
MAX_LEVELS = 3  # of nesting that widen a box
_GOLDEN_ANGLE = 137.5  # degrees of hue between consecutive clusters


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


@cache
def _asset(name: str) -> str:
    return (Path(__file__).parent / name).read_text(encoding="utf-8")


def page_start() -> str:
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">'
        '<meta name="viewport" content="width=device-width, initial-scale=1">'
        '<meta name="color-scheme" content="light dark"><title>Coreference</title>'
        f"<style>{_asset('style.css')}</style></head>"
        '<body style="max-width: 48em; margin: 1.5em auto; padding: 0 1em">\n'
    )


def _opening(mark: Mark, levels: int) -> str:
    score = "" if mark.score is None else f"{mark.score:.2f}"
    title = f"Cluster {mark.cluster + 1}: {mark.main}" + f" (score {score})" * bool(score)
    return (
        f'<span class="mention" tabindex="0" data-cluster="{mark.cluster + 1}" '
        f'data-score="{score}" title="{escape(title)}" '
        f'style="--hue:{(210 + mark.cluster * _GOLDEN_ANGLE) % 360:.0f};'
        f'--levels:{min(levels, MAX_LEVELS)}">'
    )


def _nested(text: str, marks: list[Mark]) -> Iterator[str]:
    """A mention that crosses the end of another is drawn in two parts."""
    parts: list[str] = []
    stack: list[list] = []  # each open mention, where its tag goes, and the levels inside it
    pending = sorted(marks, key=lambda mark: (-mark.start, mark.end))
    position = 0
    while pending or stack:
        if stack and (not pending or stack[-1][0].end <= pending[-1].start):
            mark, at, levels = stack.pop()
            parts += [escape(text[position : mark.end]), "</span>"]
            parts[at], position = _opening(mark, levels), mark.end
            if stack:
                stack[-1][2] = max(stack[-1][2], levels + 1)
            continue
        mark = pending.pop()
        if stack and mark.end > (limit := stack[-1][0].end):
            pending.append(mark._replace(start=limit))
            pending.sort(key=lambda mark: (-mark.start, mark.end))
            mark = mark._replace(end=limit)
        parts += [escape(text[position : mark.start]), ""]
        stack.append([mark, len(parts) - 1, 0])
        position = mark.start
    yield from parts
    yield escape(text[position:])


def marked_up(text: str, marks: Iterable[Mark]) -> str:
    handlers = " ".join(
        f'on{event}="{escape(_asset("hover.js"))}"' for event in ("mouseover", "mouseout")
    )
    # MathJax would take the text between two dollar signs for a formula.
    return (
        f'<div class="coref-rank tex2jax_ignore mathjax_ignore" {handlers}>'
        f"{''.join(_nested(text, list(marks)))}</div>\n"
    )


def render(doc: Doc, *, page: bool = False) -> Html:
    """A fragment with its own style, or with ``page`` a whole document."""
    marks = [
        Mark(
            mention.start_char, mention.end_char, cluster.i, cluster.main.text, views.score(mention)
        )
        for cluster in views.clusters(doc)
        for mention in cluster
    ]
    body = marked_up(doc.text, marks)
    return Html(
        page_start() + body + PAGE_END if page else f"<style>{_asset('style.css')}</style>{body}"
    )
