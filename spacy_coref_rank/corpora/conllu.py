"""CoNLL-U with CorefUD's ``Entity`` attribute, which GUM uses too."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..core.errors import CorpusError
from .brackets import Bracket, BracketReader, brackets_by_word
from .document import BrokenMentions, Document, turns_of

_ENTITY = re.compile(r"\(([^()]+)(\)?)|([^()]+)\)")
_WORD_ID = re.compile(r"(\d+)(?:([-.])(\d+))?")
_COLUMNS = {"lemmas": 2, "pos": 3, "tags": 4, "morphs": 5, "deps": 7}
_ESCAPES = {" ": r"\s", "\t": r"\t", "\r": r"\r", "\n": r"\n"}
_UNESCAPES = {escape: char for char, escape in _ESCAPES.items()}


def _escape(space: str) -> str:
    return "".join(_ESCAPES.get(char, f"\\u{ord(char):04X}") for char in space)


def _unescape(value: str) -> str:
    return re.sub(
        r"\\u[0-9A-Fa-f]{4}|\\[strn]",
        lambda match: _UNESCAPES.get(match[0]) or chr(int(match[0][2:], 16)),
        value,
    )


class _Builder:
    """One document, a line at a time."""

    def __init__(self, name: str, source: str, broken: BrokenMentions, fields: list[str]) -> None:
        self.document, self.source, self.broken = Document(name, ""), source, broken
        self.fields = fields  # of an opening bracket
        self.brackets = BracketReader(source, broken)
        self.parts: list[str] = []
        self.length = 0
        self.rows: list[tuple[int, list[str]]] = []
        self.speakers: list[str | None] = []
        self.speaker: str | None = None
        self.gap: str | None = None  # the space after the last word; None: the usual
        self.new_paragraph = self.in_sentence = False
        self.token: tuple[int, dict[str, str]] = (0, {})  # a multi-word token's last word and MISC

    def end_sentence(self) -> None:
        if self.in_sentence:
            self.in_sentence, self.speaker, self.token = False, None, (0, {})

    def add(self, line: str, number: int) -> None:
        cells = line.split("\t") if line.count("\t") >= 9 else line.split(None, 9)
        match = _WORD_ID.fullmatch(cells[0])
        if len(cells) != 10 or not match or not cells[1]:
            raise CorpusError.at(
                self.source,
                number,
                f"expected a word number and 9 more columns, found {line[:60]!r}",
            )
        misc = dict(item.partition("=")[::2] for item in cells[9].strip().split("|"))
        if match[2] == "-":
            self.token = int(match[3]), misc
        elif match[2] == ".":
            self._empty_node(misc.get("Entity", ""), number)
        else:
            self._word(int(match[1]), cells, misc, number)

    def _word(self, index: int, cells: list[str], misc: dict[str, str], number: int) -> None:
        document = self.document
        starts = not self.in_sentence
        if starts:
            document.sentences.append(len(self.rows))
        if index != len(self.rows) - document.sentences[-1] + 1:
            raise CorpusError.at(
                self.source,
                number,
                f"word {index} is out of sequence; a line "
                "or the blank line after a sentence may be missing",
            )
        gap = " " if self.gap is None else self.gap
        if not self.rows:
            gap = ""
        elif starts and (
            self.new_paragraph
            and not self.gap
            or self.gap is None
            and self.speaker != self.speakers[-1]
        ):
            gap = "\n\n"
        gap += _unescape(misc.get("SpacesBefore", ""))
        self.parts += [gap, cells[1]]
        self.length += len(gap) + len(cells[1])
        document.words.append((self.length - len(cells[1]), self.length))
        self._entities(misc.get("Entity", ""), len(self.rows), number)
        self.rows.append((number, cells))
        self.speakers.append(self.speaker)
        self.in_sentence, self.new_paragraph = True, False
        spacing = self.token[1] if index == self.token[0] else misc
        if index < self.token[0] or spacing.get("SpaceAfter") == "No":
            self.gap = ""
        else:
            self.gap = _unescape(spacing["SpacesAfter"]) if "SpacesAfter" in spacing else None

    def _entities(self, value: str, word: int, number: int) -> None:
        if rest := _ENTITY.sub("", value):
            self.broken.report(self.source, number, f"{rest!r} in Entity={value} is no bracket")
        for opened, closes, closed in _ENTITY.findall(value):
            values = opened.split("-")
            cluster = closed or values[0]
            if part := re.search(r"\[(\d+)/\d+\]$", cluster):
                if opened and part[1] == "1":
                    self.broken.report(self.source, number, f"{cluster} is discontinuous")
                continue
            if opened:
                entity_type = dict(zip(self.fields, values, strict=False)).get("etype", "")
                self.brackets.open(cluster, word, number, entity_type)
            if closes or closed:
                self.brackets.close(cluster, word, number)

    def _empty_node(self, value: str, number: int) -> None:
        """An edge on an empty node moves to the nearest word inside the mention."""
        for match in _ENTITY.finditer(value):
            if match[2]:
                self.broken.report(
                    self.source, number, f"{match[0]} is a zero mention: it has no text"
                )
            else:
                self._entities(match[0], len(self.rows) - (not match[1]), number)

    def finish(self) -> Document:
        document = self.document
        document.text = "".join(self.parts) + (self.gap or "")
        document.speakers = turns_of(document.words, self.speakers)
        for name, column in _COLUMNS.items():
            values = [cells[column] for _, cells in self.rows]
            if any(value != "_" for value in values):
                document.columns[name] = ["" if value == "_" else value for value in values]
        if "deps" in document.columns:
            document.columns["heads"] = [
                self._head(i, sentence) for sentence in document.sentence_ranges() for i in sentence
            ]
        self.brackets.finish(document)
        return document

    def _head(self, word: int, sentence: range) -> int:
        number, cells = self.rows[word]
        if cells[6] in ("0", "_"):
            return word
        if not cells[6].isdigit() or int(cells[6]) > len(sentence):
            raise CorpusError.at(
                self.source, number, f"head {cells[6]!r} is no word of the sentence"
            )
        return sentence.start + int(cells[6]) - 1


def read(
    lines: Iterable[tuple[int, str]], source: str, broken: BrokenMentions
) -> Iterator[Document]:
    fields = ["eid", "etype"]
    builder, named, count = _Builder(Path(source).stem, source, broken, fields), False, 0
    for number, raw in lines:
        line = raw.strip()
        if not line:
            builder.end_sentence()
        elif not line.startswith("#"):
            builder.add(line, number)
        else:
            key, _, value = (part.strip() for part in line[1:].partition("="))
            key = " ".join(key.split())
            if key in ("newdoc", "newdoc id"):
                if named or builder.rows:
                    yield builder.finish()
                count, named = count + 1, True
                builder = _Builder(value or f"{Path(source).stem}-{count}", source, broken, fields)
            elif key == "global.Entity":
                fields = builder.fields = value.split("-")
            elif key in ("newpar", "newpar id"):
                builder.new_paragraph = True
            elif key == "speaker":
                builder.speaker = value
    if named or builder.rows:
        yield builder.finish()


class Writer:
    """Numbers entities and sentences through a whole file, as CorefUD requires."""

    def __init__(self, prefix: str = "") -> None:
        self.prefix = prefix
        self.documents = 0

    def __call__(self, document: Document) -> str:
        self.documents += 1
        text, words, speakers = document.text, document.words, document.word_speakers()
        brackets, heads = brackets_by_word(document), document.columns.get("heads")
        lines = [
            f"# newdoc id = {' '.join(document.id.split())}",
            "# global.Entity = eid-etype-head-other",
        ]
        for number, sentence in enumerate(document.sentence_ranges(), 1):
            first = sentence.start
            if not first or text.count("\n", words[first - 1][1], words[first][0]) > 1:
                lines.append("# newpar")
            lines.append(f"# sent_id = {self._name}s{number}")
            if speaker := speakers[first]:
                lines.append(f"# speaker = {' '.join(speaker.split())}")
            lines.append(
                "# text = " + " ".join(text[words[first][0] : words[sentence[-1]][1]].split())
            )
            for i in sentence:
                cells: list[Any] = [
                    i - first + 1,
                    " ".join(text[slice(*words[i])].split()),
                    *"_" * 8,
                ]
                for name, column in _COLUMNS.items():
                    if name in document.columns:
                        cells[column] = document.columns[name][i] or "_"
                cells[6] = (
                    heads[i] - first + 1 if heads and heads[i] != i and heads[i] in sentence else 0
                )
                entity = "".join(self._bracket(document, b, i) for b in brackets.get(i, ()))
                misc = [f"Entity={entity}"] * bool(entity) + _spacing(document, i, speakers)
                cells[9] = "|".join(misc) or "_"
                lines.append("\t".join(map(str, cells)))
            lines.append("")
        return "\n".join(lines) + "\n"

    @property
    def _name(self) -> str:
        return f"{self.prefix}d{self.documents}"

    def _bracket(self, document: Document, bracket: Bracket, word: int) -> str:
        name = f"{self._name}e{bracket.cluster + 1}"
        if bracket.first != word:
            return f"{name})"
        inside, heads = range(bracket.first, bracket.last + 1), document.columns.get("heads")
        head = next(
            (i for i in inside if not heads or heads[i] == i or heads[i] not in inside), word
        )
        offsets = document.words[word][0], document.words[bracket.last][1]
        entity_type = re.sub(r"\W", "_", document.types.get(offsets, ""))
        return f"({name}-{entity_type}-{head - word + 1}" + ")" * (bracket.last == word)


def _spacing(document: Document, i: int, speakers: list[str | None]) -> list[str]:
    text, words = document.text, document.words
    before = [f"SpacesBefore={_escape(text[: words[0][0]])}"] if i == 0 and words[0][0] else []
    last = i + 1 == len(words)
    gap = text[words[i][1] : None if last else words[i + 1][0]]
    if gap == ("" if last else " ") and (last or speakers[i] == speakers[i + 1]):
        return before
    return [*before, f"SpacesAfter={_escape(gap)}" if gap else "SpaceAfter=No"]
