"""Quotations with known speakers, made from text that has none marked.

A tag such as *said Lydia* names the speaker. When the tag is deleted, what remains is an untagged
quotation with a label. Writers tag the turns that a reader could not guess, so these examples are
harder than real untagged turns; ``Excerpt.masked`` tells the trainer which they are.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from random import Random

from ..core.spans import Offsets, Turn
from ..core.text import PLAIN_QUOTES
from .document import Document
from .litbank_quotations import Excerpt

MASKED_SHARE = 0.55  # of the tags whose speaker is known

_VERB = r"(?:said|says|[a-z]+ed|began|went on|put in|broke in)"
_NAME = r"(?:the )?(?:(?:Mrs?|Ms|Dr|St)\. )?(?:[A-Z][\w-]+ ){0,2}[A-Z][\w-]+|I|s?he"
_TAG = re.compile(
    r"""(?P<ending>[,?!])(?P<mark>["']) """
    rf"(?:{_VERB} (?P<after>{_NAME})|(?P<before>{_NAME}) {_VERB})(?![\w'])"
    r"""[^"\n.?!]{0,100}?(?<!Mr)(?<!Mrs)(?<!Dr)"""  # the rest of the tag's sentence
    r"(?:(?P<pause>[.,;:]) (?P=mark)|\.(?=\n| [A-Z]|\Z))"  # the quotation resumes, or it does not
)
_PRONOUNS = frozenset("he she they it we you".split())
_BLANK_LINE = re.compile(r"\n\s*\n")


def novel_excerpt(name: str, novel: str, n_words: int) -> Excerpt:
    """Return the stretch of about ``n_words`` in which a novel has most tags, with some masked.

    Each spelling of a name in a tag counts as an entity of its own, and so does *I*.
    """
    paragraphs = [" ".join(text.split()) for text in _BLANK_LINE.split(novel)]
    text = _most_tagged([text.translate(PLAIN_QUOTES) for text in paragraphs if text], n_words)
    names = {text[slice(*_speaker(tag))] for tag in _named_tags(text)}
    longest_first = "|".join(map(re.escape, sorted(names, key=lambda name: (-len(name), name))))
    uses = re.finditer(rf"\b(?:{longest_first})\b", text) if names else ()
    mentions = {use.span(): use[0] for use in uses}
    return _masked(name, text, mentions)


def news_excerpt(document: Document) -> Excerpt:
    """Return a news story with some tags masked. Its clusters say whom *he said* means too."""
    mentions = {at: str(n) for n, cluster in enumerate(document.clusters) for at in cluster}
    excerpt = _masked(document.id, document.text.translate(PLAIN_QUOTES), mentions)
    return replace(excerpt, is_news=True)


def _speaker(tag: re.Match[str]) -> Offsets:
    return tag.span("after" if tag["after"] else "before")


def _named_tags(text: str) -> Iterator[re.Match[str]]:
    return (t for t in _TAG.finditer(text) if text[slice(*_speaker(t))].lower() not in _PRONOUNS)


def _most_tagged(paragraphs: list[str], n_words: int) -> str:
    words = [0, *accumulate(len(text.split()) for text in paragraphs)]
    tags = [0, *accumulate(len(list(_named_tags(text))) for text in paragraphs)]
    ends = [min(bisect_left(words, before + n_words), len(paragraphs)) for before in words]
    start = max(range(len(words)), key=lambda start: tags[ends[start]] - tags[start])
    return "\n\n".join(paragraphs[start : ends[start]])


def _masked(name: str, text: str, mentions: dict[Offsets, str]) -> Excerpt:
    """Delete some of the tags whose speaker has been mentioned before, and label all of them."""
    random, excerpt = Random(name), Excerpt(name, "", [], {})
    entity_ending_at = {end: entity for (_, end), entity in mentions.items()}
    waiting, seen = sorted(mentions, reverse=True), set()

    def copy(start: int, end: int) -> None:
        shift = len(excerpt.text) - start
        while waiting and waiting[-1][0] < end:
            first, last = at = waiting.pop()
            if start <= first and last <= end:
                excerpt.mentions[first + shift, last + shift] = mentions[at]
                seen.add(mentions[at])
        excerpt.text += text[start:end]

    position = 0
    for tag in _TAG.finditer(text):
        if (speaker := entity_ending_at.get(_speaker(tag)[1])) is None:
            continue
        copy(position, tag.start())
        position, ending = tag.start(), len(excerpt.text)
        excerpt.quotations.append(Turn(ending, ending + 1, speaker))
        if speaker in seen and random.random() < MASKED_SHARE:
            ends_sentence = tag["ending"] == "," and tag["pause"] in (None, ".")
            excerpt.text += "." if ends_sentence else tag["ending"]
            excerpt.text += " " if tag["pause"] else tag["mark"]
            excerpt.masked.add(ending)
            position = tag.end()
    copy(position, len(text))
    return excerpt
