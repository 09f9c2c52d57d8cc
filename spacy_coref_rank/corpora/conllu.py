"""CoNLL-U with CorefUD's ``Entity`` attribute, which GUM uses too."""

import json
import re
from collections.abc import Iterable, Iterator

from ..core.errors import CorpusError
from ..readers.encoding import without_gz
from .conllu_entities import EntityReader
from .conllu_lines import (
    COLUMN_COUNT,
    COLUMNS,
    COVERAGE,
    ENTITY_FIELDS,
    FORM,
    HEAD,
    ID,
    MISC,
    NEW_DOCUMENT,
    OTHER_FIELDS,
    comment,
    misc_of,
    unescape,
    with_misc,
)
from .conllu_writer import Writer
from .document import BrokenMentions, Document, Original, turns_of
from .json_records import is_object

__all__ = ["Writer", "read"]

_NODE_ID = re.compile(r"(?P<word>\d+)(?:-(?P<last>\d+)|\.(?P<empty>\d+))?")


class _Builder:
    """A document that is being read line by line."""

    def __init__(self, name: str, source: str, broken: BrokenMentions) -> None:
        self.document, self.source = Document(name, ""), source
        self.entities = EntityReader(source, broken)
        self.lines: list[str] = []
        self.word_lines: list[int] = []
        self.node_lines: list[int] = []
        self.parts: list[str] = []  # of the text
        self.length = 0
        self.rows: list[tuple[int, list[str]]] = []  # each word's line number and cells
        self.speakers: list[str | None] = []
        self.speaker: str | None = None
        self.gap: str | None = None  # the space after the last word; None: the usual
        self.new_paragraph = self.in_sentence = False
        self.token_end = 0  # the last word of a multiword token
        self.token_misc: dict[str, str] = {}

    def end_sentence(self) -> None:
        """End the current sentence, if one has begun."""
        if self.in_sentence:
            self.in_sentence, self.speaker, self.token_end = False, None, 0
            self.lines.append("")

    def add_comment(self, line: str) -> None:
        """Keep a comment, and note the paragraph break or speaker that it gives."""
        key, value = comment(line)
        if key in ("newpar", "newpar id"):
            self.new_paragraph = True
        elif key == "speaker":
            self.speaker = value
        self.lines.append(line)

    def take_last_comments(self) -> list[str]:
        """Remove and return the comments after the last sentence, which belong to the next."""
        first = len(self.lines)
        while first and self.lines[first - 1].startswith("#"):
            first -= 1
        self.lines, comments = self.lines[:first], self.lines[first:]
        return comments

    def add_row(self, line: str, number: int) -> None:
        """Add the row of a word, a multiword token or an empty node."""
        cells = line.split("\t") if line.count("\t") >= MISC else line.split(None, MISC)
        cells = [cell.strip(" ") or cell for cell in cells]
        node = _NODE_ID.fullmatch(cells[ID])
        if len(cells) != COLUMN_COUNT or not node or not cells[FORM]:
            cause = f"expected a word number and 9 more columns, found {line[:60]!r}"
            raise CorpusError.at(self.source, number, cause)
        line = "\t".join(cells)
        misc = misc_of(line)
        if node["last"]:
            self.token_end, self.token_misc = int(node["last"]), misc
        else:
            word = None if node["empty"] else len(self.rows)
            self.entities.add(misc.get("Entity", ""), word, number)
            self.node_lines.append(len(self.lines))
            if word is not None:
                self._add_word(int(node["word"]), cells, misc, number)
        self.lines.append(line)

    def _add_word(self, index: int, cells: list[str], misc: dict[str, str], number: int) -> None:
        document, form = self.document, cells[FORM]
        if not self.in_sentence:
            document.sentences.append(len(self.rows))
        if index != len(self.rows) - document.sentences[-1] + 1:
            raise CorpusError.at(
                self.source,
                number,
                f"word {index} is out of sequence; a line "
                "or the blank line after a sentence may be missing",
            )
        gap = self._gap_before_word() + unescape(misc.get("SpacesBefore", ""))
        self.parts += [gap, form]
        self.length += len(gap) + len(form)
        document.words.append((self.length - len(form), self.length))
        self.rows.append((number, cells))
        self.word_lines.append(len(self.lines))
        self.speakers.append(self.speaker)
        self.in_sentence, self.new_paragraph = True, False
        spacing = self.token_misc if index == self.token_end else misc
        if index < self.token_end or spacing.get("SpaceAfter") == "No":
            self.gap = ""
        else:
            self.gap = unescape(spacing["SpacesAfter"]) if "SpacesAfter" in spacing else None

    def _gap_before_word(self) -> str:
        """Return the file's own spacing, or else a blank line for a new paragraph or speaker."""
        if not self.rows:
            return ""
        new_speaker = self.gap is None and self.speaker != self.speakers[-1]
        if not self.in_sentence and (new_speaker or (self.new_paragraph and not self.gap)):
            return "\n\n"
        return " " if self.gap is None else self.gap

    def finish(self, fields: list[str]) -> Document:
        """Return the finished document. ``fields`` names the values of an entity's bracket."""
        self.end_sentence()
        document, lines = self.document, self.lines
        document.text = "".join(self.parts) + (self.gap or "")
        document.speakers = turns_of(document.words, self.speakers)
        for name, column in COLUMNS.items():
            values = [cells[column] for _, cells in self.rows]
            if any(value != "_" for value in values):
                document.columns[name] = ["" if value == "_" else value for value in values]
        if "deps" in document.columns:
            document.columns["heads"] = [
                self._head(i, sentence) for sentence in document.sentence_ranges() for i in sentence
            ]
        for at, value in zip(self.node_lines, self.entities.finish(document, fields), strict=True):
            if "Entity=" in lines[at]:
                lines[at] = with_misc(lines[at], Entity=value)
        clusters = [list(cluster) for cluster in document.clusters]
        document.original = Original("conllu", self.source, lines, self.word_lines, clusters)
        return document

    def _head(self, word: int, sentence: range) -> int:
        number, cells = self.rows[word]
        if cells[HEAD] in ("0", "_"):
            return word
        if not cells[HEAD].isdecimal() or int(cells[HEAD]) > len(sentence):
            cause = f"head {cells[HEAD]!r} is no word of the sentence"
            raise CorpusError.at(self.source, number, cause)
        return sentence.start + int(cells[HEAD]) - 1


def read(
    lines: Iterable[tuple[int, str]], source: str, broken: BrokenMentions
) -> Iterator[Document]:
    """Read numbered lines. A file without ``# newdoc`` is one document, named after the file."""
    stem, fields = without_gz(source).stem, ["eid", "etype"]
    builder, named = _Builder(stem, source, broken), 0
    for number, raw in lines:
        line = raw.strip()
        if not line:
            builder.end_sentence()
        elif not line.startswith("#"):
            builder.add_row(line, number)
        else:
            key, value = comment(line)
            if key in NEW_DOCUMENT:
                above = builder.take_last_comments() if builder.rows or not named else []
                if named or builder.rows:
                    yield builder.finish(fields)
                named += 1
                builder = _Builder(value or f"{stem}-{named}", source, broken)
                for earlier in above:
                    builder.add_comment(earlier)
            elif key == ENTITY_FIELDS:
                fields = value.split("-")
            elif key == COVERAGE:
                if value not in ("full", "partial"):
                    raise CorpusError.at(source, number, f"{key} must be 'full' or 'partial'")
                builder.document.coverage = "full" if value == "full" else "partial"
            elif key == OTHER_FIELDS:
                if not is_object(value):
                    raise CorpusError.at(source, number, f"{key} must be a JSON object")
                builder.document.extra = json.loads(value)
            builder.add_comment(raw.lstrip().rstrip("\r\n"))
    if named or builder.rows:
        yield builder.finish(fields)
