"""The documents in an input: the whole file, or one for each record or row."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from ..core.errors import CorpusError
from ..core.files import STDIN
from ..corpora import jsonl
from ..corpora.document import Document
from ..corpora.files import format_of
from ..corpora.json_records import is_object, read_objects
from ..readers.encoding import read_lines, read_text, source_name, without_gz
from .job import Job
from .sources import FOREIGN_ENDINGS, RECORD_FORMATS, Source, ending
from .tables import find_header, read_rows, spelled_as

OnError = Callable[[CorpusError], None]
Row = tuple[int, dict[str, Any]]  # a record's line and fields

_CORPUS_START = re.compile(
    r"# ?begin document|# (newdoc\b|(sent_id|global\.\w+) ?=)|1(\t[^\t\n]+){9}$", re.MULTILINE
)
_CORPUS_ADVICE = (
    "this is an annotated corpus. Score it with `coref-rank evaluate`, or get its texts with "
    "`coref-rank convert`; --from text reads it as prose."
)


class Record(NamedTuple):
    """One document to resolve."""

    document: Document
    fields: dict[str, Any]  # passed through to JSON Lines
    text_field: str  # as this record spells it
    format: str  # of its file
    source: str
    line: int
    messages: list[Any] | None = None  # of a chat, whose document is empty

    @property
    def markup(self) -> str:
        """The format of the document's own text."""
        return "text" if self.format in RECORD_FORMATS else self.format

    @property
    def has_turns(self) -> bool:
        """Whether the text was given as speakers' turns."""
        return self.format in ("json", "jsonl") and "turns" in self.fields

    def error(self, cause: object) -> CorpusError:
        """Return an error that names the record's file and line."""
        if self.format not in RECORD_FORMATS:
            return CorpusError(f"{self.source}: {cause}")
        return CorpusError.at(self.source, self.line, str(cause))


def read_records(source: Source, job: Job, on_error: OnError) -> Iterator[Record]:
    """Yield a source's records. A bad record or an unreadable file goes to ``on_error``."""
    try:
        if job.input_format is None:
            _check_ending(source)
        if source.format(job.input_format) in RECORD_FORMATS:
            yield from _records(source, job, on_error)
        else:
            yield _whole_file(source, job)
    except CorpusError as error:
        on_error(error)


def _check_ending(source: Source) -> None:
    if format_of(source.relative) not in (None, *RECORD_FORMATS):
        raise CorpusError(f"{source.name}: {_CORPUS_ADVICE}")
    if ending(source.relative) in FOREIGN_ENDINGS:
        raise CorpusError(
            f"{source.name}: {ending(source.relative)} files are not read. "
            "Save it as text, Markdown, HTML, CSV or JSON."
        )


def _whole_file(source: Source, job: Job) -> Record:
    text, format = read_text(source.path, job.encoding), source.format(job.input_format)
    name = source_name(source.path)
    if job.input_format is None and format == "text":
        _check_is_prose(text.lstrip(), name, job.text_field)
    return Record(Document(source.name, text), {"id": source.name}, job.text_field, format, name, 1)


def _check_is_prose(text: str, name: str, text_field: str) -> None:
    """Read as prose, one record's pronouns would go to the record before."""
    if _CORPUS_START.match(text):
        raise CorpusError(f"{name}: {_CORPUS_ADVICE}")
    first_line = text.partition("\n")[0]
    header = find_header([(1, first_line)], text_field)
    if is_object(first_line):
        format = "jsonl"
    elif _is_json(text):
        format = "json"
    elif header and sum(map(bool, header.titles)) > 1 and not header.is_spaced:
        format = "tsv" if header.delimiter == "\t" else "csv"
    else:
        return
    raise CorpusError(
        f"{name}: this looks like records, not prose. Pass --from {format}, "
        "or --from text to read it as one text."
    )


def _is_json(text: str) -> bool:
    try:
        return text.startswith(("[", "{")) and '"' in text and bool(json.loads(text))
    except (ValueError, RecursionError):
        return False


def _records(source: Source, job: Job, on_error: OnError) -> Iterator[Record]:
    name, format = source_name(source.path), source.format(job.input_format)
    lines = iter(read_lines(source.path, job.encoding, on_error))
    is_table = format in ("csv", "tsv")
    rows: Iterator[Row] = (
        read_rows(lines, name, job.text_field, on_error)
        if is_table
        else _with_chat_joined(
            read_objects(lines, name, format == "jsonl", on_error), job.text_field
        )
    )
    stem = name if str(source.path) == STDIN else without_gz(source.relative).stem
    for number, fields in rows:
        field = _spelling(job.text_field, fields)
        messages = None if field in fields or "turns" in fields else fields.get("messages")
        try:
            if is_table:
                document = Document("", fields[field])
            elif isinstance(messages, list):
                document = Document("", "")
            elif messages is not None:
                raise CorpusError.at(name, number, "'messages' must be a list of objects")
            else:
                document = jsonl.text_document(fields, name, number, field)
        except CorpusError as error:
            on_error(error)
            continue
        given_id = fields.get(_spelling("id", fields))
        document.id = f"{stem}-{number}" if given_id is None else str(given_id)
        yield Record(document, fields, field, format, name, number, messages)


def _with_chat_joined(rows: Iterator[Row], text_field: str) -> Iterator[Row]:
    """A file that holds messages in place of records is one chat."""
    for number, fields in rows:
        if {"role", "content"} <= fields.keys() and not spelled_as(text_field, fields):
            yield number, {"messages": [fields, *(message for _, message in rows)]}
        else:
            yield number, fields
            yield from rows


def _spelling(field: str, fields: dict[str, Any]) -> str:
    """The record's own spelling of a field's name, unless it has two."""
    matches = spelled_as(field, fields)
    return matches[0] if len(matches) == 1 else field
