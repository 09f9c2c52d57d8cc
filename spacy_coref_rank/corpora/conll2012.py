"""CoNLL-2012: OntoNotes with its tags, trees and speakers, and the corpora that copy its layout."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from ..core.errors import CorpusError
from ..core.spans import Phrase
from .brackets import BracketReader, brackets_by_word
from .detokenize import detokenize
from .document import BrokenMentions, Document, turns_of
from .penn import parse_trees

_BEGIN = re.compile(r"#\s*begin document\s*\(?(.*?)\)?\s*(?:;\s*(?:part\s*(\d+))?)?$")
_END = re.compile(r"#\s*end document")
_BRACKET = re.compile(r"(\(?)([^()|\s]+)(\)?)")
_EMPTY = {"-", "_", "*", "", "__"}
WORD, TAG, PARSE, SPEAKER = 3, 4, 5, 9

Row = tuple[int, list[str]]


def read(
    lines: Iterable[tuple[int, str]], source: str, broken: BrokenMentions
) -> Iterator[Document]:
    document: Document | None = None
    sentences: list[list[Row]] = [[]]
    begun = 0
    for number, raw in lines:
        line = raw.strip()
        if begin := _BEGIN.match(line):
            if document is not None:
                break
            document = Document(begin[1], "", part=int(begin[2]) if begin[2] else None)
            sentences, begun = [[]], number
        elif _END.match(line):
            if document is None:
                raise CorpusError.at(source, number, "'#end document' without '#begin document'")
            yield _finish(document, [rows for rows in sentences if rows], source, broken)
            document = None
        elif not line:
            sentences.append([])
        elif not line.startswith("#"):
            if document is None:
                raise CorpusError.at(source, number, "a word stands before '#begin document'")
            sentences[-1].append((number, _cells(raw, source, number)))
    if document is not None:
        raise CorpusError.at(source, begun, f"document {document.id} has no '#end document'")


def _cells(line: str, source: str, number: int) -> list[str]:
    cells = [cell.strip() for cell in line.lstrip().rstrip("\r\n").split("\t")]
    if len(cells) <= TAG or not cells[-1] or " " in cells[-1] + cells[0]:
        cells = line.split()
    if len(cells) <= TAG or not cells[2].isdigit():
        raise CorpusError.at(
            source,
            number,
            "expected at least 5 columns: document, part, word number, word, "
            f"..., coreference; found {line.strip()[:60]!r}",
        )
    return cells


def _column(rows: list[Row], index: int) -> list[str | None]:
    return [
        cells[index] if index < len(cells) - 1 and cells[index] not in _EMPTY else None
        for _, cells in rows
    ]


def _finish(
    document: Document, sentences: list[list[Row]], source: str, broken: BrokenMentions
) -> Document:
    rows = [row for sentence in sentences for row in sentence]
    first_speakers = _column([sentence[0] for sentence in sentences], SPEAKER)
    detokenize(
        document,
        [[cells[WORD] for _, cells in sentence] for sentence in sentences],
        [speaker != first_speakers[i - 1] for i, speaker in enumerate(first_speakers)],
    )
    speakers = [name and name.replace("_", " ") for name in _column(rows, SPEAKER)]
    document.speakers = turns_of(document.words, speakers)
    if any(tags := _column(rows, TAG)):
        document.columns["tags"] = [tag or "" for tag in tags]
    for first, sentence in zip(document.sentences, sentences, strict=True):
        if any(bits := _column(sentence, PARSE)):
            lines = (
                (number, (bit or "*").replace("*", "(X x)"))
                for (number, _), bit in zip(sentence, bits, strict=True)
            )
            for tree in parse_trees(lines, source):
                document.phrases += [
                    Phrase(label, start + first, end + first) for label, start, end in tree.phrases
                ]
                first += len(tree.words)
    brackets = BracketReader(source, broken)
    for word, (number, cells) in enumerate(rows):
        for item in [] if cells[-1] in _EMPTY else cells[-1].replace(")(", ")|(").split("|"):
            match = _BRACKET.fullmatch(item)
            if not match or not (match[1] or match[3]):
                broken.report(source, number, f"{item!r} is no coreference bracket such as '(7'")
                continue
            if match[1]:
                brackets.open(match[2], word, number)
            if match[3]:
                brackets.close(match[2], word, number)
    brackets.finish(document)
    return document


def _cell(text: str | None) -> str:
    return re.sub(r"\s+", "_", text) if text else "-"


def write(document: Document) -> str:
    part, brackets = document.part or 0, brackets_by_word(document)
    opening: dict[int, str] = defaultdict(str)
    closing = Counter(p.end - 1 for p in document.phrases)
    for phrase in document.phrases:
        opening[phrase.start] += f"({phrase.label}"
    tags, speakers = document.columns.get("tags"), document.word_speakers()
    name = _cell(document.id).replace("#", "_")
    lines = [f"#begin document ({' '.join(document.id.split())}); part {part:03}"]
    for sentence in document.sentence_ranges():
        has_tree = sentence.start in opening
        for i in sentence:
            start, end = document.words[i]
            parse = f"{opening.get(i, '')}*{')' * closing[i]}"
            if has_tree:
                parse = "(TOP" * (i == sentence[0]) + parse + ")" * (i == sentence[-1])
            coref = "|".join(
                "(" * (b.first == i) + str(b.cluster) + ")" * (b.last == i)
                for b in brackets.get(i, ())
            )
            lines.append(
                "\t".join(
                    [
                        name,
                        str(part),
                        str(i - sentence.start),
                        _cell(document.text[start:end]),
                        _cell(tags[i] if tags else None),
                        parse if has_tree else "-",
                        "-",
                        "-",
                        "-",
                        _cell(speakers[i]),
                        "*",
                        coref or "-",
                    ]
                )
            )
        lines.append("")
    return "\n".join([*lines, "#end document\n"])
