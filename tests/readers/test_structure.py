"""Resolving never changes a document's structure.

Generated documents get awkward names written over every word that may be edited. Parsers that the
readers do not use then judge the result.
"""

import html
import re

import html5lib
import pytest
import webvtt
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from spacy_coref_rank.output.edits import apply_edits
from spacy_coref_rank.pipeline.reading import read
from spacy_coref_rank.readers.formats import FORMATS, read_source

NAMES = [
    *("Nora", "AT&T", "C++", "*nix", "a_b_", "_x", "[1]", "<b>", "&lt;", "A|B", "`q`", "# 1"),
    *("1. FC", "2019", "-x", "+ y", "Yahoo!", "a\\", "~~z~~", "$5", "é😀", "a --> b", "=", "> q"),
]
SENTENCES = ["Nora Lind bought a lamp.", "She carried it home.", "AT&T says it is hers.", "it"]
INLINE = {
    "markdown": "*{}* **{}** _{}_ ~~{}~~ `{}` [{}](/it) [{}][it] ![{}](it) <b>{}</b> ({}) *{}*s "
    '<code>{}</code> [{}] \\{} {}. {}&amp; "**{}**" {}[a](b) <http://it.org/> <!--{}-->',
    "html": "<em>{}</em> <code>{}</code> <b>{} {}</i> <!--{}--> &{} {}&nbsp; {}<br> <kbd>{}</kbd> "
    '<img/alt="{}"> <script>{}</script> <style>{}</style> <textarea>{}</textarea> ({})',
    "vtt": "<i>{}</i> <c.it>{}</c> {}&amp; <00:00:01.500>{} ({})",
    "srt": "<i>{}</i> {{\\an8}}{} ({})",
}
TIMES = "00:00:01.000 --> 00:00:02.000"
BLOCKS = {
    "markdown": [
        *("{}\n\n", "{}\n", "# {}\n", "{}\n===\n", "- {}\n", "1. {}\n", "> {}\n", "    {}\n\n"),
        *("```\n{}\n```\n", "\n| it | b |\n|---|---|\n| {} | it |\n\n", "\n<div>\n{}\n</div>\n\n"),
        *("\n[it]: /it\n\n", "{}  \r\n"),
    ],
    "html": [
        *("<p>{}", "<p>{}</p>\n", "<h1>{}</h1>", "<ul><li>{}<li>it</ul>", "<pre>{}</pre>", "{}\n"),
        *("<table><tr><td>{}<td>it</table>", "<div title='it'>{}", "</div>{}", "<title>{}</title>"),
    ],
    "vtt": [f"{TIMES}\n{{}}\n\n", f"it\n{TIMES}\n<v It>{{}}\nit\n\n", "NOTE it\n\n"],
    "srt": [f"1\n{TIMES.replace('.', ',')}\n{lines}\n\n" for lines in ("{}", "- {}\nIT: it")],
}


def documents(format):
    words = st.sampled_from(SENTENCES)
    marked = st.builds(str.format, st.sampled_from(INLINE[format].split()), words)
    line = st.lists(words | marked, min_size=1, max_size=3).map(" ".join)
    block = st.builds(str.format, st.sampled_from(BLOCKS[format]), line)
    start = {"vtt": "WEBVTT\n\n"}.get(format, "")
    return st.lists(block, min_size=1, max_size=6).map(lambda blocks: start + "".join(blocks))


def page_structure(page):
    """The tree with its attributes, comments and code, and apart from it the visible text."""
    shown = []

    def outline(element, in_code):
        in_code |= element.tag in ("code", "pre", "kbd", "script", "style", "textarea", "title")
        in_code |= not isinstance(element.tag, str)  # a comment
        texts = [element.text]
        shown.append("" if in_code else element.text or "")
        children = []
        for child in element:
            children.append(outline(child, in_code))
            texts.append(child.tail)
            shown.append("" if in_code else child.tail or "")
        return element.tag, element.attrib, children, in_code and texts

    return outline(html5lib.parse(page, namespaceHTMLElements=False), False), "".join(shown)


def structure(source, format):
    if format == "markdown":
        return page_structure(MarkdownIt().enable(["table", "strikethrough"]).render(source))
    if format == "html":
        return page_structure(source)
    if format == "srt":
        return re.findall(r"^\d+$|.*-->.*|<[^<>]*>|\{.*?\}|^IT:|\n", source, re.M), None
    cues = webvtt.from_string(source)
    outline = [(c.identifier, c.start, c.end, re.findall("<.*?>|\n", c.raw_text)) for c in cues]
    return outline, "".join(html.unescape(re.sub("<.*?>", "", cue.raw_text)) for cue in cues)


@pytest.mark.parametrize("format", BLOCKS)
@settings(max_examples=80)
@given(st.data())
def test_any_name_can_be_written_wherever_an_edit_is_allowed(format, data):
    source, name = data.draw(documents(format)), data.draw(st.sampled_from(NAMES))
    text, edits = read_source(source, format), []
    for word in re.finditer(r"\b(?:it|She)\b", text.prose):
        place = text.to_source(*word.span())
        if text.is_editable(*word.span()) and (escaped := text.escape(name, *place)):
            assert source[slice(*place)] == word[0]
            edits.append((*place, escaped))
    outline, shown = structure(apply_edits(source, edits), format)
    assert outline == structure(source, format)[0]
    marked = structure(apply_edits(source, [(*edit[:2], "Zzz") for edit in edits]), format)[1]
    assert shown is None or shown == marked.replace("Zzz", name)


@pytest.mark.parametrize("format", BLOCKS)
@settings(max_examples=10)
@given(st.data())
def test_resolving_keeps_the_structure(nlp, format, data):
    source = data.draw(documents(format))
    resolved, edits = read(nlp, source, format).resolve(
        persons=(1, 2, 3), nominals=True, min_score=0
    )
    assert resolved == apply_edits(source, [edit[:3] for edit in edits])
    assert structure(resolved, format)[0] == structure(source, format)[0]


SCRAPS = st.sampled_from(
    [
        *"<>&;#[]()*_`|\\!-:=\n\r\t \0é😀\ud800\ufeff\xad",
        "it",
        "<p>",
        "</",
        "<!",
        "-->",
        "---\n",
        "Ann: ",
    ]
    + ["&amp", "<code>", "```", "> ", "0:01", f"\n{TIMES}\n", "<v A>", "\n\n", "=" * 20, "I "]
)


@pytest.mark.parametrize("format", FORMATS)
@settings(max_examples=60)
@given(st.lists(SCRAPS, max_size=30).map("".join))
def test_any_source_maps_in_order_or_is_refused_with_its_line(format, source):
    source = f"{TIMES}\n{source}" if format in ("vtt", "srt") else source
    try:
        text = read_source(source, format)
    except ValueError as error:
        assert format in ("vtt", "srt") and str(error).startswith("line ")
        return
    starts, ends = text.starts.tolist(), text.ends.tolist()
    assert starts == sorted(starts) and ends == sorted(ends) and len(starts) == len(text.prose)
    assert all(0 <= start <= end <= len(source) for start, end in zip(starts, ends, strict=True))
    assert text.prose == text.prose.strip()
