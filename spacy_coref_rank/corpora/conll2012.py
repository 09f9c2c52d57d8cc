"""CoNLL-2012: OntoNotes with its tags, trees and speakers, and any table that its scorer reads.

Such a table has a row for each word, with the coreference brackets in its last column.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..core.errors import CorpusError
from ..core.spans import Phrase
from ..readers.encoding import without_gz
from .brackets import BRACKET, BracketReader, Mark, Marked, brackets_by_word, set_clusters
from .detokenize import detokenize
from .document import BrokenMentions, Document, Original, turns_of
from .penn import parse_trees

_BEGIN = re.compile(r"#\s*begin document(?P<name>[^;]*|.*?)(?:;\s*(?:part\s*(?P<part>\d+))?)?")
_END = re.compile(r"#\s*end document")
_BRACKET = re.compile(BRACKET)
_NUMBERED_BRACKET = re.compile(r"\([^*]*\d[^*]*|[^*]*\d[^*]*\)")
_TWO_ANTECEDENTS = re.compile(r"\(\d+\+\d+\)")
_EMPTY = {"-", "_", "*", "", "__"}
_WORD, _TAG, _PARSE, _SPEAKER = 3, 4, 5, 9  # OntoNotes' columns


class _Row(NamedTuple):
    line: int
    cells: list[str]

    def value(self, column: int) -> str | None:
        """Return the cell in a column, or None if it is empty or is the coreference column."""
        filled = column < len(self.cells) - 1 and self.cells[column] not in _EMPTY
        return self.cells[column] if filled else None


def read(
    lines: Iterable[tuple[int, str]], source: str, broken: BrokenMentions
) -> Iterator[Document]:
    """Read numbered lines. Lines outside the documents are reported and left out."""
    body: list[tuple[int, str]] = []  # from '#begin document' on
    outside: list[int] = []
    documents = 0
    for number, raw in lines:
        line = raw.strip()
        if _BEGIN.fullmatch(line):
            if body:
                break
            body = [(number, line)]
        elif _END.match(line):
            if not body:
                raise CorpusError.at(source, number, "'#end document' without '#begin document'")
            yield _document([*body, (number, line)], source, broken)
            body, documents = [], documents + 1
        elif body:
            body.append((number, raw.rstrip("\r\n")))
        elif line and not line.startswith("#"):
            outside.append(number)
    if body:
        number, line = body[0]
        cause = f"document {_begin(line, source).id} has no '#end document'"
        raise CorpusError.at(source, number, cause)
    if outside and not documents:
        raise CorpusError.at(source, outside[0], "a word stands before '#begin document'")
    for number in outside:
        broken.note(source, number, "a line outside '#begin' and '#end document' is left out")


def _begin(line: str, source: str) -> Document:
    begin = _BEGIN.fullmatch(line)
    assert begin is not None
    name = begin["name"].strip()
    name = name[1:-1] if name.startswith("(") and name.endswith(")") else name
    part = int(begin["part"]) if begin["part"] else None
    return Document(name or without_gz(source).stem, "", part=part)


def _cells(line: str) -> list[str]:
    """Split a row at tabs, or else at spaces. The last cell may be empty, as in LitBank."""
    cells = [cell.strip() for cell in line.strip().split("\t")]
    if len(cells) == 1 or " " in cells[0] + cells[-1]:
        return line.split()
    ends_empty = line.rstrip(" ").endswith("\t") and not _NUMBERED_BRACKET.fullmatch(cells[-1])
    return [*cells, ""] if ends_empty else cells


def _is_comment(line: str) -> bool:
    """Return whether a line is a comment, rather than the row of the word ``#``."""
    _, tab, last = line.strip().rpartition("\t")
    is_row = tab and (last in _EMPTY or _NUMBERED_BRACKET.fullmatch(last))
    return line.lstrip().startswith("#") and not is_row


def _document(body: list[tuple[int, str]], source: str, broken: BrokenMentions) -> Document:
    document = _begin(body[0][1], source)
    sentences: list[list[_Row]] = [[]]
    lines: list[str] = []
    word_lines = []
    for number, line in body:
        if not line.strip():
            sentences.append([])
        elif not _is_comment(line):
            sentences[-1].append(_Row(number, _cells(line)))
            word_lines.append(len(lines))
            line = "\t".join(sentences[-1][-1].cells)
        lines.append(line if line.strip() else "")
    sentences = [sentence for sentence in sentences if sentence]
    rows = [row for sentence in sentences for row in sentence]
    column = _word_column(rows, source)
    if column == _WORD:
        _read_ontonotes(document, sentences, source)
    else:
        words = [[_word(row, column) for row in sentence] for sentence in sentences]
        detokenize(document, words, [False] * len(words))
    set_clusters(document, _mentions(rows, source, broken), source, broken)
    document.original = Original("conll", source, lines, word_lines, clusters=None)
    return document


def _word_column(rows: Sequence[_Row], source: str) -> int:
    """Return the column of the words.

    It follows the column of their numbers. Without numbers, it is the first column that varies.
    """

    def follows_a_number(row: _Row, column: int) -> bool:
        return column < len(row.cells) - 1 and row.cells[column - 1].isdecimal()

    for column in range(_WORD, 0, -1):
        odd = [row for row in rows if not follows_a_number(row, column)]
        if not odd:
            return column
        if len(odd) < len(rows) / 2:
            raise CorpusError.at(
                source,
                odd[0].line,
                f"expected at least {column + 2} columns as in the other rows, with the word's "
                f"number in column {column}; found {' '.join(odd[0].cells)[:60]!r}",
            )
    before_last = range(min(len(row.cells) for row in rows) - 1)
    return next((c for c in before_last if len({row.cells[c] for row in rows}) > 1), 0)


def _word(row: _Row, column: int) -> str:
    return (row.cells[column] if column < len(row.cells) - 1 else "") or "_"


def _read_ontonotes(document: Document, sentences: list[list[_Row]], source: str) -> None:
    """Fill in the text, and the speakers, tags and trees where their columns have any."""
    rows = [row for sentence in sentences for row in sentence]
    first_speakers = [sentence[0].value(_SPEAKER) for sentence in sentences]
    detokenize(
        document,
        [[_word(row, _WORD) for row in sentence] for sentence in sentences],
        [speaker != first_speakers[i - 1] for i, speaker in enumerate(first_speakers)],
    )
    speakers = [(name := row.value(_SPEAKER)) and name.replace("_", " ") for row in rows]
    document.speakers = turns_of(document.words, speakers)
    if any(tags := [row.value(_TAG) or "" for row in rows]):
        document.columns["tags"] = tags
    for first, sentence in zip(document.sentences, sentences, strict=True):
        bits = [(row.line, row.value(_PARSE) or "*") for row in sentence]
        if bits[0][1].startswith("(") and all("*" in bit for _, bit in bits):
            for tree in parse_trees(((n, bit.replace("*", "(X x)")) for n, bit in bits), source):
                document.phrases += [
                    Phrase(label, start + first, end + first) for label, start, end in tree.phrases
                ]
                first += len(tree.words)


def _mentions(rows: Sequence[_Row], source: str, broken: BrokenMentions) -> list[Marked]:
    """Read the brackets. As in the reference scorer, a word's all open before any closes."""
    brackets = BracketReader(source, broken)
    first_seen: dict[str, int] = {}
    for word, (line, cells) in enumerate(rows):
        cell, doubles = _TWO_ANTECEDENTS.subn("", cells[-1])
        if doubles:
            broken.note(source, line, "a mention with two antecedents, as in (1+2), is left out")
        if cell in _EMPTY:
            continue
        for item in filter(None, _BRACKET.sub("|", cell).split("|")):
            broken.report(source, line, f"{item!r} is no coreference bracket such as '(7'")
        for match in sorted(_BRACKET.finditer(cell), key=lambda match: match["opened"] is None):
            mark = Mark(match["opened"] or match["closed"], word, line)
            first_seen.setdefault(mark.cluster, len(first_seen))
            if match["opened"]:
                brackets.open(mark)
            if match["closes"] or match["closed"]:
                brackets.close(mark)
    pairs = sorted(brackets.pairs(), key=lambda pair: first_seen[pair[0].cluster])
    return [Marked(first.cluster, first.row, last.row, first.line) for first, last in pairs]


def write(document: Document) -> str:
    """Return a document's lines. One that was read from this format keeps its other columns."""
    coreference = ["-"] * len(document.words)
    for word, brackets in brackets_by_word(document).items():
        coreference[word] = "|".join(
            f"{'(' if first == word else ''}{cluster}{')' if last == word else ''}"
            for cluster, first, last in brackets
        )
    if document.original is None or document.original.format != "conll":
        return "\n".join(_lines_for(document, coreference)) + "\n"
    lines = list(document.original.lines)
    for at, cell in zip(document.original.word_lines, coreference, strict=True):
        lines[at] = "\t".join([*lines[at].split("\t")[:-1], cell])
    return "\n".join(lines) + "\n"


def _cell(text: str | None) -> str:
    return re.sub(r"\s+", "_", text) if text else "-"


def _lines_for(document: Document, coreference: Sequence[str]) -> Iterator[str]:
    part, name = document.part or 0, _cell(document.id).replace("#", "_")
    tags = document.columns.get("tags") or [None] * len(document.words)
    speakers, parses = document.word_speakers(), _parse_bits(document)
    yield f"#begin document ({' '.join(document.id.split())}); part {part:03}"
    for sentence in document.sentence_ranges():
        for number, i in enumerate(sentence):
            word = _cell(document.text[slice(*document.words[i])])
            cells = [name, str(part), str(number), word, _cell(tags[i]), parses[i]]
            yield "\t".join([*cells, "-", "-", "-", _cell(speakers[i]), "*", coreference[i]])
        yield ""
    yield "#end document"


def _parse_bits(document: Document) -> list[str]:
    opening: dict[int, str] = defaultdict(str)
    closing = Counter(phrase.end - 1 for phrase in document.phrases)
    for phrase in document.phrases:
        opening[phrase.start] += f"({phrase.label}"
    bits = ["-"] * len(document.words)
    for sentence in document.sentence_ranges():
        if sentence.start in opening:
            opening[sentence.start] = "(TOP" + opening[sentence.start]
            closing[sentence[-1]] += 1
            for i in sentence:
                bits[i] = f"{opening[i]}*{')' * closing[i]}"
    return bits
