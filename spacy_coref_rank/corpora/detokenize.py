"""Running text from formats that keep words but not spaces, so that a parser sees normal prose."""

from ..english.spacing import NO_SPACE_AFTER, NO_SPACE_BEFORE
from .document import Document

_ESCAPES = {
    "-LRB-": "(",
    "-RRB-": ")",
    "-LSB-": "[",
    "-RSB-": "]",
    "-LCB-": "{",
    "-RCB-": "}",
    "/.": ".",
    "/?": "?",
    "/-": "-",
    "``": '"',
    "''": '"',
    "`": "'",
}


def detokenize(document: Document, sentences: list[list[str]], new_turn: list[bool]) -> None:
    """Fill in the text, words and sentences. A blank line precedes each new turn."""
    parts: list[str] = []
    length, glued = 0, True
    quoted = {'"': False, "'": False}
    for sentence, breaks in zip(sentences, new_turn, strict=True):
        document.sentences.append(len(document.words))
        for i, raw in enumerate(sentence):
            word = _ESCAPES.get(raw, raw)
            joins = raw in NO_SPACE_BEFORE or raw.lower().replace("’", "'") in NO_SPACE_BEFORE
            opens = raw in NO_SPACE_AFTER
            if raw in quoted:
                possessive = raw == "'" and i > 0 and sentence[i - 1].endswith("s")
                opens = i == 0 or not (quoted[raw] or possessive or i == len(sentence) - 1)
                joins, quoted[raw] = not opens, opens
            hyphen = raw == "-" and 0 < i < len(sentence) - 1
            gap = "" if glued or joins or hyphen else " "
            if i == 0 and length:
                gap = "\n\n" if breaks else " "
            parts += [gap, word]
            length += len(gap) + len(word)
            document.words.append((length - len(word), length))
            glued = opens or hyphen
    document.text = "".join(parts)
