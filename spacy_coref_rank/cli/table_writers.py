"""The tables of entities, mentions and quotations, as CSV or JSON Lines.

Each numbers the entities with a ``Register``, so the tables of the same inputs share their ids.
"""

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

    def __init__(self, job: Job, to_file: bool) -> None:
        super().__init__(job, to_file)
        self._register = Register()

    def start(self) -> str:
        return csv_header(self.columns, self.to_file) if self.job.output_format == "csv" else ""

    def _rows(self, rows: Iterable[Sequence[object]]) -> str:
        if self.job.output_format == "jsonl":
            return "".join(jsonl.dump(dict(zip(self.columns, row, strict=True))) for row in rows)
        return csv_rows(list(map(_as_cell, row)) for row in rows)


def _as_cell(value: object) -> object:
    if isinstance(value, bool):  # a spreadsheet would translate True into its own language
        return "yes" if value else "no"
    return LIST_SEPARATOR.join(value) if isinstance(value, list) else value


class _Entities(_Table):
    # The name is there twice, so that a row that the user renames can still be matched.
    columns = (*Row._fields, "found_as")

    def document(self, record: Record, reading: Reading) -> str:
        self._register.add(reading.entities)
        return ""

    def end(self) -> str:
        return self._rows((*row, row.name) for row in self._register.rows())


class _Mentions(_Table):
    columns = (
        *("document", "start", "end", "mention", "kind"),
        *("entity", "name", "type", "name_start", "name_end"),
    )

    def document(self, record: Record, reading: Reading) -> str:
        ids = self._register.add(reading.entities)
        mentions = [(mention, entity) for entity in reading.entities for mention in entity.mentions]
        mentions.sort(key=lambda pair: (pair[0].start_char, -pair[0].end_char))
        return self._rows(
            (
                *(record.document.id, start, end, _wording(record, reading, start, end), kind),
                *(ids[entity.i], entity.name, entity.type, *(name_offsets or (None, None))),
            )
            for (start, end, kind, name_offsets), entity in mentions
        )


class _Quotes(_Table):
    columns = (
        *("document", "start", "end", "speaker", "score", "quote"),
        *("addressee", "addressee_score", "speaker_entity", "addressee_entity"),
    )

    def document(self, record: Record, reading: Reading) -> str:
        ids = self._register.add(reading.entities)
        return self._rows(
            (
                record.document.id,
                quote.start_char,
                quote.end_char,
                quote.speaker and quote.speaker.name,
                round(quote.score, SCORE_DIGITS),
                _wording(record, reading, quote.start_char, quote.end_char),
                quote.addressee and quote.addressee.name,
                round(quote.addressee_score, SCORE_DIGITS),
                quote.speaker and ids[quote.speaker.i],
                quote.addressee and ids[quote.addressee.i],
            )
            for quote in reading.quotes
        )


def _wording(record: Record, reading: Reading, start: int, end: int) -> str:
    """Return a range of the source, without any markup."""
    if record.markup == "text":
        return reading.text[start:end]
    return reading.mapped.prose[slice(*reading.mapped.to_prose(start, end))].strip()


TABLES: dict[str, type[Writer]] = {"entities": _Entities, "mentions": _Mentions, "quotes": _Quotes}
