"""The documents in an input: the whole file, or one for each record or row."""

import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from ..core.errors import CorpusError
from ..core.files import STDIN
from ..corpora import jsonl
from ..corpora.document import Document
from ..corpora.files import format_of
from ..corpora.json_records import is_object, read_objects
from ..readers.encoding import OnError, TextFile, read_lines, read_text, source_name, without_gz
from ..readers.guess import guess_format
from ..readers.parts import Parts, has_segments, join_parts
from ..readers.tables import find_header, read_table, spelled_as
from .chat_logs import Row, with_chats_joined
from .job import Job
from .sources import CODE_ENDINGS, FOREIGN_ENDINGS, RECORD_FORMATS, Source, ending

_CORPUS_START = re.compile(
    r"# ?begin document|# (newdoc\b|(sent_id|global\.\w+) ?=)|1(\t[^\t\n]+){9}$", re.MULTILINE
)
# How files start that are no prose, though they may be all ASCII.
_FOREIGN_STARTS = {
    "a PDF file": re.compile(r"%PDF-\d"),
    "a PostScript file": re.compile(r"%!PS"),
    "an RTF file": re.compile(r"\{\\rtf\d"),
    "an e-mail in MIME format": re.compile(
        r"(?:From .*\n)?(?:(?:[\w-]+:|[ \t]+\S).*\n){0,500}?"
        r"(?:MIME-Version|Content-Transfer-Encoding):",
        re.IGNORECASE,
    ),
}
_SAVE_AS = "Save it as text, Markdown, HTML, CSV or JSON."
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
    segments: Parts | None = None  # of a speech recogniser's result

    @property
    def markup(self) -> str:
        """The format of the document's own text."""
        return "text" if self.format in RECORD_FORMATS else self.format

    @property
    def has_turns(self) -> bool:
        """Whether the text was given as speakers' turns."""
        return self.format in ("json", "jsonl") and jsonl.has_turns(self.fields)

    @property
    def is_empty_file(self) -> bool:
        """Whether the record is a whole file that holds nothing but whitespace."""
        return self.format not in RECORD_FORMATS and not self.document.text.strip()

    @property
    def place(self) -> str:
        """The record's file, and its line if the file has many."""
        return f"{self.source}:{self.line}" if self.format in RECORD_FORMATS else self.source

    def error(self, cause: object) -> CorpusError:
        """Return an error that names the record's file and line."""
        return CorpusError(f"{self.place}: {cause}")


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
    suffix = ending(source.relative)
    if suffix in FOREIGN_ENDINGS:
        raise CorpusError(f"{source.name}: {suffix} files are not read. {_SAVE_AS}")
    if suffix in CODE_ENDINGS:
        raise CorpusError(
            f"{source.name}: {suffix} files are not read, since their code would be rewritten. "
            f"{_SAVE_AS} --from text reads all of it as prose."
        )


def _whole_file(source: Source, job: Job) -> Record:
    text, format = read_text(source.path, job.encoding), source.format(job.input_format)
    name = source_name(source.path)
    if job.input_format is None and format == "text":
        _check_is_prose(text.lstrip(), name, job.text_field)
        format = format if source.has_telling_name else guess_format(text)
    return Record(Document(source.name, text), {"id": source.name}, job.text_field, format, name, 1)


def _check_is_prose(text: str, name: str, text_field: str) -> None:
    """Read as prose, one record's pronouns would go to the record before."""
    if _CORPUS_START.match(text):
        raise CorpusError(f"{name}: {_CORPUS_ADVICE}")
    for kind, start in _FOREIGN_STARTS.items():
        if start.match(text):
            raise CorpusError(f"{name}: this is {kind}, which is not read. {_SAVE_AS}")
    first_line = re.split("[\r\n]", text, maxsplit=1)[0]
    header = find_header([(1, first_line)], lambda title: bool(spelled_as(text_field, [title])))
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
    is_table = format in ("csv", "tsv")
    rows: Iterator[Row]
    if is_table:
        lines = read_lines(source.path, job.encoding, on_error)
        advice = "Name the column that holds the text with --text-field."
        rows = read_table(lines, name, job.text_field, on_error, advice=advice)
    else:
        objects = read_objects(TextFile(source.path, job.encoding), format == "jsonl", on_error)
        rows = with_chats_joined(objects, job.text_field, name, on_error)
    stem = name if str(source.path) == STDIN else without_gz(source.relative).stem
    for number, fields in rows:
        field = _spelling(job.text_field, fields)
        messages = None if is_table else _messages(fields, field)
        try:
            segments = None if is_table else _segments(fields, field, name, number)
            if is_table:
                document = Document("", fields[field])
            elif segments:
                document, messages = Document("", segments.text, speakers=segments.turns()), None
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
        yield Record(document, fields, field, format, name, number, messages, segments)


def _segments(fields: dict[str, Any], text_field: str, name: str, number: int) -> Parts | None:
    """Return a record's ``segments``, unless it has turns, or a text that they do not make up."""
    text = fields.get(text_field)
    is_silence = text is None and fields.get("segments") == [] and "messages" not in fields
    if not (has_segments(fields) or is_silence) or jsonl.has_turns(fields):
        return None
    try:
        segments = join_parts(fields, text_field)
    except ValueError as error:
        if text is None:
            raise CorpusError.at(name, number, f"in 'segments': {error}") from None
        return None
    has_other_speakers = fields.get("speakers") and text is not None and not segments.turns()
    return segments if text in (None, segments.text) and not has_other_speakers else None


def _messages(fields: dict[str, Any], text_field: str) -> Any:
    """Return a record's ``messages`` if its text is missing, or empty as a data frame leaves it."""
    text, messages = fields.get(text_field), fields.get("messages")
    has_no_text = text is None or text == "" and isinstance(messages, list) and bool(messages)
    return messages if has_no_text and not jsonl.has_turns(fields) else None


def _spelling(field: str, fields: dict[str, Any]) -> str:
    """Return the record's own spelling of a field's name, unless it has two."""
    matches = spelled_as(field, fields)
    return matches[0] if len(matches) == 1 else field
