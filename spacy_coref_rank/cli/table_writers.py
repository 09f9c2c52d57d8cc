"""The tables of entities and of quotations, as CSV or JSON Lines."""

from collections.abc import Iterable, Sequence

from ..corpora import jsonl
from ..entities.register import Register, Row
from ..pipeline.reading import Reading
from .job import Job
from .records import Record
from .spreadsheets import csv_header, csv_rows
from .writers import SCORE_DIGITS, Writer

LIST_SEPARATOR = "; "  # in a CSV cell


class _Table(Writer):
    columns: Sequence[str]

    def start(self) -> str:
        return csv_header(self.columns, self.to_file) if self.job.output_format == "csv" else ""

    def _rows(self, rows: Iterable[Sequence[object]]) -> str:
        if self.job.output_format == "jsonl":
            return "".join(jsonl.dump(dict(zip(self.columns, row, strict=True))) for row in rows)
        return csv_rows(
            [LIST_SEPARATOR.join(cell) if isinstance(cell, list) else cell for cell in row]
            for row in rows
        )


class _Entities(_Table):
    columns = Row._fields

    def __init__(self, job: Job, to_file: bool) -> None:
        super().__init__(job, to_file)
        self._register = Register()

    def document(self, record: Record, reading: Reading) -> str:
        self._register.add(reading.entities)
        return ""

    def end(self) -> str:
        return self._rows(self._register.rows())


class _Quotes(_Table):
    columns = ("document", "start", "end", "speaker", "score", "quote")

    def document(self, record: Record, reading: Reading) -> str:
        return self._rows(
            (
                record.document.id,
                quote.start_char,
                quote.end_char,
                quote.speaker.name if quote.speaker else None,
                round(quote.score, SCORE_DIGITS),
                _wording(record, reading, quote.start_char, quote.end_char),
            )
            for quote in reading.quotes
        )


def _wording(record: Record, reading: Reading, start: int, end: int) -> str:
    """A range of plain text as it stands, and one of a marked-up source as its reader sees it."""
    if record.markup == "text":
        return reading.text[start:end]
    return reading.mapped.prose[slice(*reading.mapped.to_prose(start, end))].strip()


TABLES: dict[str, type[Writer]] = {"entities": _Entities, "quotes": _Quotes}
