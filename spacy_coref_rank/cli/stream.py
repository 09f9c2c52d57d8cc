"""Run one pipeline over a stream of records, in flat memory."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language

from ..core.errors import CorpusError
from ..core.files import STDIN, atomic
from ..pipeline.coref_ranker import CorefRanker
from ..pipeline.reading import read_many
from .records import Job, Record, Writer, read_records

BATCH_RECORDS, BATCH_CHARACTERS = 128, 40_000


@cache
def load_pipeline(base: str, ranker: str) -> Language:
    """``base`` may be a saved pipeline that has its ranker already."""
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
        nlp.replace_pipe(names[0], "coref_ranker", config=settings)
    elif settings:
        nlp = spacy.load(base, config={"components": {names[0]: settings}})
    nlp("It starts.")  # so that a fault of the pipeline is not taken for one of each record
    return nlp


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


def _outputs(
    nlp: Language, batch: list[Record], writer: Writer, on_error: Callable
) -> Iterator[str]:
    try:
        readings = read_many(
            nlp, [r.document.text for r in batch], [r.document.speakers for r in batch]
        )
    except ValueError as error:
        if len(batch) == 1:
            on_error(CorpusError.at(batch[0].source, batch[0].line, str(error)))
        for record in batch if len(batch) > 1 else ():
            yield from _outputs(nlp, [record], writer, on_error)
        return
    for record, reading in zip(batch, readings, strict=True):
        try:
            yield writer(record, reading)
        except ValueError as error:
            on_error(CorpusError.at(record.source, record.line, str(error)))


def resolve_files(
    job: Job,
    inputs: Sequence[Path],
    output: Path,
    on_error: Callable[[CorpusError], None],
    on_progress: Callable[[int], object] = int,
) -> int:
    """Write all inputs to one output, and return the number of documents written."""
    nlp, to_file = load_pipeline(job.base, job.ranker), str(output) != STDIN
    writer, count = Writer(job, to_file), 0
    records = (record for path in inputs for record in read_records(path, job, on_error))
    # A program at both ends of a pipe may wait for each answer before it sends more.
    size = 1 if not to_file and STDIN in map(str, inputs) else BATCH_RECORDS
    with atomic(output) as file:
        file.write(writer.start.encode())
        for batch in _batches(records, size):
            with nlp.memory_zone():
                texts = list(_outputs(nlp, batch, writer, on_error))
            file.write("".join(texts).encode(errors="backslashreplace"))
            file.flush()
            count += len(texts)
            on_progress(len(texts))
        file.write(writer.end.encode())
    return count
