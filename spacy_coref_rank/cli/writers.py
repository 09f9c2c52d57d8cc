"""The output formats. A writer turns each record and its reading into a piece of one output."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from html import escape
from typing import Any

from ..chat.rewriting import FollowUp
from ..corpora import conll2012, conllu, docs, jsonl
from ..corpora.document import Document
from ..entities import Entity
from ..entities.quotes import Quote
from ..output import html
from ..output.resolution import Resolution, apply_edits
from ..pipeline.reading import Reading
from .job import Job
from .records import Record
from .sources import RECORD_FORMATS
from .spreadsheets import csv_header, csv_rows

MENTION_COLUMNS = ("document", "cluster", "start", "end", "mention", "main", "score")
SCORE_DIGITS = 4
_OTHER_CHARSET = re.compile(r"<meta\s[^<>]*charset\s*=\s*[\"']?(?!utf-?8)\w", re.IGNORECASE)


class Writer:
    """One output. ``to_file`` says that it is no stream."""

    names_speakers = True  # whether the pipeline reads a label for each turn that is given apart

    def __init__(self, job: Job, to_file: bool) -> None:
        self.job, self.to_file = job, to_file

    def start(self) -> str:
        """Return what comes before the first document."""
        return ""

    def document(self, record: Record, reading: Reading) -> str:
        """Return one document's piece. A ``ValueError`` makes it a bad record."""
        raise NotImplementedError

    def chat(self, record: Record, question: FollowUp) -> str:
        """Return the piece for a chat, given its last message made to stand alone."""
        raise ValueError("'messages' are rewritten, which only resolve --to jsonl or text can show")

    def end(self) -> str:
        """Return what comes after the last document."""
        return ""

    def _resolve(self, reading: Reading) -> Resolution:
        job = self.job
        return reading.resolve(persons=job.persons, nominals=job.nominals, min_score=job.min_score)


class _Text(Writer):
    _gap = ""  # keeps a file's first line off the last line of the file before

    def document(self, record: Record, reading: Reading) -> str:
        text = self._resolve(reading).text
        if record.markup == "html" and not text.isascii() and _OTHER_CHARSET.search(text):
            text = "\ufeff" + text  # we write UTF-8, and a browser trusts this mark over the page
        return self._piece(record, text)

    def chat(self, record: Record, question: FollowUp) -> str:
        return self._piece(record, question.text)

    def _piece(self, record: Record, text: str) -> str:
        if record.format in RECORD_FORMATS:
            text += "\n"
        gap, self._gap = self._gap, "" if text.endswith("\n") else "\n"
        return gap + text


class _JsonLines(Writer):
    def __init__(self, job: Job, to_file: bool) -> None:
        super().__init__(job, to_file)
        self._renamed: set[str] = set()  # the fields that a note has told of

    def document(self, record: Record, reading: Reading) -> str:
        resolution = self._resolve(reading)
        added: dict[str, Any] = {
            "clusters": reading.cluster_offsets(),
            "main": [cluster.main_offsets for cluster in reading.clusters],
            "resolved": resolution.text,
        }
        if record.has_turns:
            turns = _resolved_turns(record.fields["turns"], reading.text, resolution)
            added["resolved_turns"] = list(turns)
        if record.segments:
            added["resolved_segments"] = record.segments.edited(e[:3] for e in resolution.edits)
        added["entities"] = list(map(_entity_fields, reading.entities))
        added["quotes"] = list(map(_quote_fields, reading.quotes))
        return self._line(record, {**record.fields, record.text_field: reading.text}, added)

    def chat(self, record: Record, question: FollowUp) -> str:
        unresolved = [list(offsets) for offsets in question.unresolved]
        added = {"resolved": question.text, "topic": question.topic, "unresolved": unresolved}
        return self._line(record, dict(record.fields), added)

    def _line(self, record: Record, fields: dict[str, Any], added: dict[str, Any]) -> str:
        """A record's own fields are all kept. Those that an earlier run added are replaced."""
        is_our_output = record.messages is None and _is_our_output(record.fields)
        for name, value in added.items():
            key = jsonl.added_name(name, fields)
            is_ours = is_our_output or (record.messages is not None and fields.get(key) == value)
            if key in fields and (not is_ours or key == record.text_field):
                key = jsonl.PREFIX + key
                if key not in self._renamed:
                    self._renamed.add(key)
                    warnings.warn(f"its own {name!r} is kept, and ours is {key!r}", stacklevel=1)
            fields[key] = value
        return jsonl.dump(fields)


def _is_our_output(fields: dict[str, Any]) -> bool:
    clusters, main, entities, quotes, resolved = (
        fields.get(jsonl.added_name(name, fields))
        for name in ("clusters", "main", "entities", "quotes", "resolved")
    )
    return (
        isinstance(resolved, str)
        and isinstance(clusters, list)
        and isinstance(main, list)
        and len(main) == len(clusters)
        and all(isinstance(table, list) for table in (entities, quotes))
    )


def _entity_fields(entity: Entity) -> dict[str, Any]:
    return {
        "i": entity.i,
        "name": entity.name,
        "type": entity.type,
        "pronoun": entity.pronoun,
        "aliases": entity.aliases,
        "offsets": entity.offsets,
        "members": [member.i for member in entity.members],
        "mentions": [mention._asdict() for mention in entity.mentions],
        "descriptions": entity.descriptions,
        "is_named": entity.is_named,
        "known_id": entity.known_id,
    }


def _quote_fields(quote: Quote) -> dict[str, Any]:
    return {
        "start_char": quote.start_char,
        "end_char": quote.end_char,
        "speaker": quote.speaker.name if quote.speaker else None,
        "entity": quote.speaker.i if quote.speaker else None,
        "score": round(quote.score, SCORE_DIGITS),
        "addressee": quote.addressee.name if quote.addressee else None,
        "addressee_entity": quote.addressee.i if quote.addressee else None,
        "addressee_score": round(quote.addressee_score, SCORE_DIGITS),
    }


def _resolved_turns(
    turns: list[dict[str, Any]], text: str, resolution: Resolution
) -> Iterator[dict[str, Any]]:
    """Yield each turn with the edits that lie inside it. The turns occur in ``text``, in order."""
    pending, end = sorted(resolution.edits, key=lambda edit: -edit.start_char), 0
    for turn in turns:
        start = text.index(turn["text"], end)
        end, changes = start + len(turn["text"]), []
        while pending and pending[-1].start_char < end:
            edit = pending.pop()
            if start <= edit.start_char and edit.end_char <= end:
                changes.append((edit.start_char - start, edit.end_char - start, edit.replacement))
        yield {**turn, "text": apply_edits(turn["text"], changes)}


class _Mentions(Writer):
    def start(self) -> str:
        return csv_header(MENTION_COLUMNS, self.to_file)

    def document(self, record: Record, reading: Reading) -> str:
        return csv_rows(
            (
                record.document.id,
                mark.cluster,
                mark.start,
                mark.end,
                reading.text[mark.start : mark.end],
                mark.main,
                round(mark.score or 0, SCORE_DIGITS),
            )
            for mark in reading.marks()
        )


class _Page(Writer):
    def start(self) -> str:
        return html.page_start()

    def document(self, record: Record, reading: Reading) -> str:
        return f"<h2>{escape(record.document.id)}</h2>\n{html.section(reading)}"

    def end(self) -> str:
        return html.PAGE_END


class _Conll(Writer):
    names_speakers = False

    def __init__(self, job: Job, to_file: bool) -> None:
        super().__init__(job, to_file)
        self._write = conllu.Writer() if job.output_format == "conllu" else conll2012.write

    def document(self, record: Record, reading: Reading) -> str:
        return self._write(_tokenised(record, reading))


def _tokenised(record: Record, reading: Reading) -> Document:
    """Return the tokenised source if it is plain text, and else the prose that was read from it."""
    prose, mapped = _tokenised_prose(record.document, reading), reading.mapped
    words = [mapped.to_source(*word) for word in prose.words]
    if record.markup != "text" or any(start >= end for start, end in words):
        return prose
    return replace(
        prose,
        text=reading.text,
        words=words,
        clusters=reading.cluster_offsets(),
        speakers=record.document.speakers,
    )


def _tokenised_prose(document: Document, reading: Reading) -> Document:
    """Return the prose with the pipeline's words, sentences, tags and dependencies."""
    starts = reading.starts
    clusters = [
        [(starts[span.doc] + span.start_char, starts[span.doc] + span.end_char) for span in cluster]
        for cluster in reading.clusters
    ]
    whole = Document(document.id, reading.mapped.prose, clusters, list(reading.mapped.turns))
    for doc, start in starts.items():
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


WRITERS: dict[str, type[Writer]] = {
    "text": _Text,
    "jsonl": _JsonLines,
    "csv": _Mentions,
    "conll": _Conll,
    "conllu": _Conll,
    "html": _Page,
}
