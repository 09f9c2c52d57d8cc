"""What ``resolve`` reads and writes: records in, one format out."""

import csv
import io
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from html import escape
from pathlib import Path
from typing import Any, NamedTuple

from ..core.errors import CorpusError
from ..core.files import STDIN
from ..corpora import conll2012, conllu, docs, jsonl
from ..corpora.document import Document
from ..corpora.files import format_of
from ..output import html
from ..pipeline.reading import Reading
from ..readers.encoding import read_lines, read_text, source_name

SUFFIXES = {
    "text": ".txt",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "conll": ".conll",
    "conllu": ".conllu",
    "html": ".html",
}
CSV_COLUMNS = ("document", "cluster", "start", "end", "mention", "main", "score")


@dataclass(frozen=True)
class Job:
    """All that decides the output. It travels to the workers."""

    base: str
    ranker: str  # the component's settings, as JSON
    input_format: str | None
    output_format: str
    encoding: str | None
    text_field: str
    persons: tuple[int, ...]
    nominals: bool
    min_score: float


class Record(NamedTuple):
    document: Document
    fields: dict[str, Any]  # passed through to JSON Lines
    source: str
    line: int


def input_format(path: Path, given: str | None) -> str:
    return given or ("jsonl" if format_of(path) == "jsonl" else "text")


def read_records(path: Path, job: Job, on_error: Callable[[CorpusError], None]) -> Iterator[Record]:
    source = source_name(path)
    try:
        if input_format(path, job.input_format) == "text":
            document = Document(
                "stdin" if str(path) == STDIN else str(path), read_text(path, job.encoding)
            )
            yield Record(document, {"id": document.id}, source, 1)
            return
        for number, line in read_lines(path, job.encoding, on_error):
            try:
                if line.strip():
                    fields = jsonl.parse_record(line, source, number)
                    yield Record(
                        jsonl.text_document(fields, source, number, job.text_field),
                        fields,
                        source,
                        number,
                    )
            except CorpusError as error:
                on_error(error)
    except CorpusError as error:
        on_error(error)


def _csv_rows(rows: list[tuple]) -> str:
    """A cell that a spreadsheet would run as a formula gets an apostrophe in front."""
    buffer = io.StringIO()
    csv.writer(buffer).writerows(
        [
            "'" + cell
            if isinstance(cell, str)
            and (cell.lstrip().startswith(("=", "+", "-", "@")) or cell.startswith(("\t", "\r")))
            else cell
            for cell in row
        ]
        for row in rows
    )
    return buffer.getvalue()


class Writer:
    """Turns readings into one output's text. ``to_file`` says that the output is no stream."""

    def __init__(self, job: Job, to_file: bool) -> None:
        self.job, self.format = job, job.output_format
        self._conllu, self._gap = conllu.Writer(), ""
        self.start = {
            "csv": "\ufeff" * to_file + _csv_rows([CSV_COLUMNS]),  # the mark makes Excel read UTF-8
            "html": html.page_start(),
        }.get(self.format, "")
        self.end = html.PAGE_END if self.format == "html" else ""

    def __call__(self, record: Record, reading: Reading) -> str:
        job, document = self.job, record.document
        if self.format == "csv":
            return _csv_rows(
                [
                    (
                        document.id,
                        m.cluster,
                        m.start,
                        m.end,
                        document.text[m.start : m.end],
                        m.main,
                        round(m.score or 0, 4),
                    )
                    for m in reading.marks()
                ]
            )
        if self.format == "html":
            return (
                f"<h2>{escape(document.id)}</h2>\n{html.marked_up(document.text, reading.marks())}"
            )
        if self.format in ("conll", "conllu"):
            write = conll2012.write if self.format == "conll" else self._conllu
            return write(_tokenised(document, reading))
        resolved = reading.resolved(job.persons, job.nominals, job.min_score)
        if self.format == "text":
            if input_format(Path(record.source), job.input_format) == "jsonl":
                return resolved + "\n"
            gap, self._gap = self._gap, "" if resolved.endswith("\n") else "\n"
            return gap + resolved
        return jsonl.dump(
            {
                **record.fields,
                job.text_field: document.text,
                "clusters": reading.cluster_offsets(),
                "main": [reading.offsets(cluster.main) for cluster in reading.clusters],
                "resolved": resolved,
            }
        )


def _tokenised(document: Document, reading: Reading) -> Document:
    """With the pipeline's words, sentences, tags and dependencies."""
    whole = replace(
        document, clusters=reading.cluster_offsets(), words=[], sentences=[], columns={}, phrases=[]
    )
    for doc, start in reading.starts.items():
        piece, first = docs.from_doc(doc), len(whole.words)
        whole.words += [(start + low, start + high) for low, high in piece.words]
        whole.sentences += [first + word for word in piece.sentences]
        whole.phrases += [
            p._replace(start=first + p.start, end=first + p.end) for p in piece.phrases
        ]
        for name, values in piece.columns.items():
            whole.columns.setdefault(name, []).extend(
                [first + v for v in values] if name == "heads" else values
            )
    return whole
