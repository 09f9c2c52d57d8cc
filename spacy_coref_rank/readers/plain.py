"""Plain text as people save it."""

import re

from ..core.text import PLAIN_QUOTES

_LINE_BREAK = re.compile(r"\r\n|[\n\r\v\f\x1c-\x1e\x85\u2028\u2029]")
_UNTIDY_SPACE = re.compile(r"\s{2,}|[^\S ]")
_LABEL = re.compile(r"(?:[A-Z][\w.'-]*[^\S\n\r]+){0,4}[A-Z0-9][\w.'-]*:\s")


def tidy(text: str) -> str:
    """One space between words, and a blank line between paragraphs and before a ``NAME:`` line."""
    text = text.translate(PLAIN_QUOTES).strip()
    transcript = bool(_LABEL.match(text))

    def space(match: re.Match[str]) -> str:
        breaks = len(_LINE_BREAK.findall(match[0]))
        labelled = (
            breaks
            and _LABEL.match(text, match.end())
            and (transcript or text[match.start() - 1] in ".!?\"')-—")
        )
        return "\n\n" if breaks > 1 or labelled else " "

    return _UNTIDY_SPACE.sub(space, text)
