"""Run one pipeline over a stream of records, in flat memory."""

import hashlib
import json
import warnings
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path

import spacy
from spacy.language import Language

from ..chat.rewriting import follow_up
from ..core.errors import CorpusError
from ..core.files import STDIN, atomic
from ..pipeline.coref_ranker import CorefRanker, ranker_of
from ..pipeline.reading import read_many
from ..readers.encoding import OnError
from .job import Job, fingerprint
from .records import Record, read_records
from .sources import Source
from .writers import Writer

BATCH_RECORDS, BATCH_CHARACTERS = 128, 40_000
_GZIP = 16 + zlib.MAX_WBITS  # zlib's way to ask for a gzip header
KEPT_PIPELINES = 2  # in a worker that serves one job after another


def load_pipeline(base: str, ranker: str) -> Language:
    """Return ``base`` with a ranker of these settings. A saved pipeline may have one already."""
    return _load(base, ranker, fingerprint(base, ranker))


def pipeline_for(job: Job) -> Language:
    """Return the job's pipeline. A process loads it again only when its content has changed."""
    return _load(job.base, job.ranker, job.model)


@lru_cache(maxsize=KEPT_PIPELINES)
def _load(base: str, ranker: str, model: str) -> Language:
    try:
        nlp = spacy.load(base)
    except OSError as error:
        raise OSError(
            f"{base!r} is no installed spaCy pipeline or pipeline folder. For one of "
            f"spaCy's own, run: python -m spacy download {base}"
        ) from error
    settings = json.loads(ranker)
    names = [name for name, component in nlp.pipeline if isinstance(component, CorefRanker)]
    if not names:
        nlp.add_pipe("coref_ranker", config=settings)
    elif "pretrained" in settings:
        saved = nlp.get_pipe(names[0])
        assert isinstance(saved, CorefRanker)
        kept = {"lexicon": saved.lexicon.entries or None, "known": saved.read_known().rows or None}
        nlp.replace_pipe(names[0], "coref_ranker", config={**kept, **settings})
    elif settings:
        nlp = spacy.load(base, config={"components": {names[0]: settings}})
    nlp("It starts.")  # so that a fault of the pipeline is not taken for one of each record
    if fingerprint(base, ranker) != model:
        raise ValueError(
            "The weights, lexicon, known entries or pipeline changed during the run, or a worker "
            f"has other versions of spacy-coref-rank, spaCy or {base} than this command."
        )
    return nlp


def matched_keys(nlp: Language) -> set[int]:
    """Return the keys of the known entries that the last output's documents matched."""
    return {entry.key for entry in ranker_of(nlp).read_known().matched}


def _batches(records: Iterable[Record], size: int) -> Iterator[list[Record]]:
    batch, characters = [], 0
    for record in records:
        batch.append(record)
        characters += len(record.document.text)
        if len(batch) >= size or characters >= BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


@contextmanager
def _warnings_about(record: Record) -> Iterator[None]:
    """Make each warning one line that names the record's file."""
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        yield
    for message in dict.fromkeys(" ".join(str(warning.message).split()) for warning in caught):
        warnings.warn(f"{record.place}: {message}", stacklevel=1)


def _pieces(nlp: Language, batch: list[Record], writer: Writer, on_error: OnError) -> Iterator[str]:
    """A batch that fails is taken apart, so that only the record at fault is lost."""
    texts = [record for record in batch if record.messages is None]
    try:
        readings = read_many(
            nlp,
            [record.segments or record.document.text for record in texts],
            [record.document.speakers for record in texts],
            [record.markup for record in texts],
            name_speakers=writer.names_speakers,
        )
    except ValueError as error:
        if len(batch) == 1:
            on_error(batch[0].error(error))
        else:
            for record in batch:
                yield from _pieces(nlp, [record], writer, on_error)
        return
    unwritten = iter(readings)
    for record in batch:
        try:
            with _warnings_about(record):
                if record.messages is None:
                    piece = writer.document(record, next(unwritten))
                else:
                    piece = writer.chat(
                        record, follow_up(nlp, record.messages, writer.job.min_score)
                    )
        except ValueError as error:
            on_error(record.error(error))
        else:
            yield piece


class _NothingResolved(Exception):
    """Abandons an output, and so keeps the file that was there."""


def write_output(
    job: Job,
    sources: Sequence[Source],
    output: Path,
    writer_type: type[Writer],
    on_error: OnError,
    *,
    on_progress: Callable[[int], object] = int,
    on_complete: Callable[[str], object] = str,
    may_blank: bool = False,
) -> int:
    """Write all sources to one output, and return the number of documents in it.

    If there were errors and no document, a file is not written. Nor does an empty input replace
    an output, unless ``may_blank``. ``on_complete`` gets the checksum of a complete output just
    before it takes the place of the old one.
    """
    to_file = str(output) != STDIN
    packer = zlib.compressobj(wbits=_GZIP) if output.suffix.lower() == ".gz" else None
    writer, digest, count, has_errors = writer_type(job, to_file), hashlib.sha256(), 0, False

    def note_error(error: CorpusError) -> None:
        nonlocal has_errors
        has_errors = True
        on_error(error)

    def write(text: str, is_last: bool = False) -> None:
        data = text.encode(errors="backslashreplace")
        if packer:
            data = packer.compress(data) + (packer.flush() if is_last else b"")
        digest.update(data)
        file.write(data)
        file.flush()

    records = (record for source in sources for record in read_records(source, job, note_error))
    # A program at both ends of a pipe may wait for each answer before it sends more.
    is_dialogue = not to_file and any(str(source.path) == STDIN for source in sources)
    nlp, is_empty = pipeline_for(job), True
    ranker_of(nlp).read_known().matched.clear()
    with suppress(_NothingResolved), atomic(output) as file:
        write(writer.start())
        for batch in _batches(records, 1 if is_dialogue else BATCH_RECORDS):
            with nlp.memory_zone():
                pieces = list(_pieces(nlp, batch, writer, note_error))
            write("".join(pieces))
            count += len(pieces)
            is_empty = is_empty and all(record.is_empty_file for record in batch)
            on_progress(len(pieces))
        write(writer.end(), is_last=True)
        has_old_output = to_file and output.is_file() and output.stat().st_size > 0
        if is_empty and has_old_output and not (may_blank or has_errors):
            names = ", ".join(source.name for source in sources[:3])
            note_error(CorpusError(f"{names}: the input is empty, so {output} stays as it was"))
        if has_errors and (is_empty or not count):
            count = 0
            raise _NothingResolved
        on_complete(digest.hexdigest())
    return count
