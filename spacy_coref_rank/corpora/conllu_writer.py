"""Writing CorefUD CoNLL-U. A document that was read from CoNLL-U keeps its own lines."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from . import jsonl
from .alignment import head_of
from .brackets import Bracket, brackets_by_word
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
    escape,
    misc_of,
    with_misc,
)
from .document import Document, Original

_OUR_FIELDS = f"# {ENTITY_FIELDS} = eid-etype-head-other"
_FILE_WIDE_ID = "eid"  # GUM's GRP holds for one document
# Where an entity's id starts, in each attribute that names entities.
_ID_STARTS = {
    "Entity": re.compile(r"(?<=\()|(?:^|(?<=\)))(?=[^(])"),
    "Bridge": re.compile(r"^|(?<=[<,])"),
    "SplitAnte": re.compile(r"^|(?<=[<,])"),
}


class Writer:
    """A writer of one file's documents, which keeps entity ids unique as CorefUD requires."""

    def __init__(self, prefix: str = "") -> None:
        self.prefix = prefix
        self.documents = 0
        self._sources: dict[str, int] = {}  # the files whose ids are kept, numbered from 0
        self._fields: dict[str, str] = {}  # what each of them declares

    def __call__(self, document: Document) -> str:
        """Return the document's lines, with their line ends."""
        self.documents += 1
        original = document.original
        if original is None or original.format != "conllu":
            original = _lines_for(document, self._name)
        comments = dict(map(comment, original.lines))
        if ENTITY_FIELDS in comments:
            self._fields[original.source] = comments[ENTITY_FIELDS]
        if original.clusters == document.clusters and original.source in self._fields:
            lines = self._as_read(original)
        else:
            lines = self._with_clusters(original, document)
        if self.documents > 1 and comments.keys().isdisjoint(NEW_DOCUMENT):
            lines = [_new_document(document), *lines]
        return "\n".join(lines) + "\n"

    @property
    def _name(self) -> str:
        return f"{self.prefix}d{self.documents}"

    def _as_read(self, original: Original) -> list[str]:
        """Return the lines as they were read. The ids of a second source file get a prefix."""
        number = self._sources.setdefault(original.source, len(self._sources))
        lines = list(original.lines)
        if number and self._fields[original.source].startswith(_FILE_WIDE_ID):
            for at in _node_lines(lines):
                misc = misc_of(lines[at])
                renamed = {
                    name: starts.sub(f"f{number + 1}", misc[name])
                    for name, starts in _ID_STARTS.items()
                    if name in misc
                }
                lines[at] = with_misc(lines[at], **renamed)
        return lines

    def _with_clusters(self, original: Original, document: Document) -> list[str]:
        """Return the lines with the document's clusters in place of their own entities."""
        lines, nodes = list(original.lines), _node_lines(original.lines)
        node_of = [bisect_left(nodes, line) for line in original.word_lines]
        values = {
            original.word_lines[word]: "".join(
                self._bracket(document, bracket, word, node_of) for bracket in brackets
            )
            for word, brackets in brackets_by_word(document).items()
        }
        for at in nodes:
            lines[at] = with_misc(lines[at], Entity=values.get(at, ""), Bridge="", SplitAnte="")
        lines = [line for line in lines if comment(line)[0] != ENTITY_FIELDS]
        starts = (i + 1 for i, line in enumerate(lines) if comment(line)[0] in NEW_DOCUMENT)
        lines.insert(next(starts, 0), _OUR_FIELDS)
        return lines

    def _bracket(
        self, document: Document, bracket: Bracket, word: int, node_of: Sequence[int]
    ) -> str:
        name = f"{self._name}e{bracket.cluster + 1}"
        if bracket.first != word:
            return f"{name})"
        offsets = document.words[word][0], document.words[bracket.last][1]
        entity_type = re.sub(r"\W", "_", document.types.get(offsets, ""))
        head = word if bracket.last == word else head_of(document, offsets)
        position = "" if head is None else node_of[head] - node_of[word] + 1
        opening = f"({name}-{entity_type}-{position}".rstrip("-")
        return f"{opening})" if bracket.last == word else opening


def _node_lines(lines: Sequence[str]) -> list[int]:
    """Return the indices of the rows that may bear a mention: words and empty nodes."""
    return [at for at, line in enumerate(lines) if re.match(r"\d+(\.\d+)?\t", line)]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _new_document(document: Document) -> str:
    return f"# newdoc id = {_one_line(document.id)}"


def _lines_for(document: Document, name: str) -> Original:
    """Return the lines of a document from another format, as yet without entities."""
    text, words, speakers = document.text, document.words, document.word_speakers()
    lines, word_lines = [_new_document(document)], []
    if document.coverage == "partial":
        lines.append(f"# {COVERAGE} = {document.coverage}")
    if document.extra:
        lines.append(f"# {OTHER_FIELDS} = {jsonl.dump(document.extra).rstrip()}")
    for number, sentence in enumerate(document.sentence_ranges(), 1):
        first = sentence.start
        if not first or text.count("\n", words[first - 1][1], words[first][0]) > 1:
            lines.append("# newpar")
        lines.append(f"# sent_id = {name}s{number}")
        if speaker := speakers[first]:
            lines.append(f"# speaker = {_one_line(speaker)}")
        lines.append(f"# text = {_one_line(text[words[first][0] : words[sentence[-1]][1]])}")
        for word in sentence:
            word_lines.append(len(lines))
            lines.append(_row(document, word, sentence, speakers))
        lines.append("")
    return Original("conllu", name, lines, word_lines, clusters=None)


def _row(document: Document, word: int, sentence: range, speakers: list[str | None]) -> str:
    cells = ["_"] * COLUMN_COUNT
    cells[ID] = str(word - sentence.start + 1)
    cells[FORM] = _one_line(document.text[slice(*document.words[word])])
    for name, column in COLUMNS.items():
        if name in document.columns:
            cells[column] = document.columns[name][word] or "_"
    parent = document.columns["heads"][word] if "heads" in document.columns else word
    cells[HEAD] = str(parent - sentence.start + 1 if parent != word and parent in sentence else 0)
    cells[MISC] = "|".join(_spacing(document, word, speakers)) or "_"
    return "\t".join(cells)


def _spacing(document: Document, word: int, speakers: list[str | None]) -> Iterator[str]:
    """Yield the MISC attributes for any spacing that differs from the reader's default."""
    text, (start, end) = document.text, document.words[word]
    if word == 0 and start:
        yield f"SpacesBefore={escape(text[:start])}"
    if word + 1 == len(document.words):
        gap, is_usual = text[end:], end == len(text)
    else:
        gap = text[end : document.words[word + 1][0]]
        is_usual = gap == " " and speakers[word] == speakers[word + 1]
    if not is_usual:
        yield f"SpacesAfter={escape(gap)}" if gap else "SpaceAfter=No"
