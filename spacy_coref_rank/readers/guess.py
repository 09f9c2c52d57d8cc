"""The format of a source that nobody has named."""

import re
from collections.abc import Iterable

from .formats import read_source

_SAMPLE = 1_000_000  # characters
_TAG = re.compile(r"</?[a-zA-Z][^<>]{0,2000}>")
_PAGE = re.compile(r"\s*(?:<\?xml[^<>]*>\s*)?<(?:!doctype html|html|head|body)\b", re.IGNORECASE)
_FRAGMENT = re.compile(r"\s*<(?:!--|(?:div|article|section|main|table|[ou]l|h[1-6]|p)\b)", re.I)
_CUES = {
    "vtt": re.compile(r"WEBVTT\b"),
    "srt": re.compile(r"\s*\d+\s+\d+:\d\d:\d\d[,.]\d+ *-->"),
}
_FENCE = re.compile(r"^[ \t]{0,40}(?:```|~~~\w)", re.MULTILINE)
_RST = re.compile(r"^ {0,40}\.\. [\w:-]{1,40}::|::\n\n[ \t]|\s:\w{1,40}:`", re.MULTILINE)
_MARKDOWN = re.compile(
    r"^#{1,6} \S|\]\([^\s()]{1,400}\)|(?<!\S)`[^`'\n]{1,400}`"
    # An indented line of code, as against an indented paragraph.
    r"|\n\n(?: {4}|\t) {0,40}"
    r"(?:[$#] |(?:for|if|while|def|class|with) .{0,200}:$|[\w.]{1,80}(?:\(| = )|.{0,200}\{$)",
    re.MULTILINE,
)


def guess_format(source: str, hints: Iterable[str] = ()) -> str:
    """Return a format in which the source can be read, which at worst is "text".

    ``hints`` are the formats that a file's name, say, points to. A loader often strips a file's
    markup and keeps its name, so a hint counts only where the source bears it out.
    """
    sample = re.sub(r"\r\n?", "\n", source[:_SAMPLE].lstrip("\ufeff"))
    evident = [format for format, sign in _CUES.items() if sign.match(sample)]
    for format in (*hints, *evident):
        if (
            format in ("markdown", "rst")
            or (format == "html" and _TAG.search(sample))
            or (format in _CUES and _has_cues(source, format))
        ):
            return format
    if _PAGE.match(sample):
        return "html"
    if _RST.search(sample) and not _FENCE.search(sample):
        return "rst"
    if _FRAGMENT.match(sample):  # a README often opens with HTML
        sample = re.sub(r"(?is)<(pre|script|style)\b.*?(?:</\1|\Z)|\n[ \t]+(?=<)", "", sample)
        return "markdown" if _FENCE.search(sample) or _MARKDOWN.search(sample) else "html"
    return "markdown" if _FENCE.search(sample) or _MARKDOWN.search(sample) else "text"


def _has_cues(source: str, format: str) -> bool:
    try:
        return "-->" in source and bool(read_source(source, format).prose)
    except ValueError:
        return False
