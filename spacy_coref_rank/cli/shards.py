"""One output file for each input file. A rerun does the outputs that are not current."""

import threading
import warnings
from collections import Counter
from collections.abc import Collection, Generator, Iterator, Sequence
from enum import Enum, auto
from functools import partial
from pathlib import Path
from typing import NamedTuple

from ..core.files import checksum, fitted_name, remove_drafts
from ..readers.encoding import without_gz
from . import stamps
from .endings import ENDING_OF_FORMAT
from .job import Job
from .sources import FORMAT_OF_ENDING, MARKUP_FORMATS, Source, ending
from .stamps import Manifest, Stamp
from .stream import matched_keys, pipeline_for, write_output
from .workers import on_cluster, on_processes
from .writers import WRITERS

_ONE_AT_A_TIME = threading.Lock()  # a Dask worker's threads share one pipeline


class Shard(NamedTuple):
    source: Source
    output: Path


class Outcome(NamedTuple):
    """What became of one shard."""

    documents: int = 0
    errors: Sequence[str] = ()
    notes: Sequence[str] = ()
    was_done: bool = False
    matched: Collection[int] = ()  # the keys of the known entries that occurred


class _State(Enum):
    """Of a shard's output."""

    MISSING = auto()
    CURRENT = auto()
    STALE = auto()
    EDITED = auto()  # ours, but changed since
    FOREIGN = auto()  # not ours, or made with settings that the user has not asked to replace


def plan(sources: Sequence[Source], folder: Path, job: Job, keeps_markup: bool) -> list[Shard]:
    """Name each source's output, and refuse a name that an input or another output has.

    With ``keeps_markup``, resolved Markdown, HTML and subtitles keep their own endings.
    """
    manifest = stamps.read_manifest(folder)
    if manifest and manifest.inherited is not None:
        keeps_markup = False  # version 1 ended them in .txt, and those are the files to renew

    def name_of(source: Source, whole: bool) -> Path:
        name, suffix = without_gz(source.relative), ENDING_OF_FORMAT[job.output_format]
        format = source.format(job.input_format)
        if (
            keeps_markup
            and format in MARKUP_FORMATS
            and FORMAT_OF_ENDING.get(ending(name)) == format
        ):
            suffix = name.suffix
        return name.with_name(fitted_name(source.relative.name if whole else name.stem, suffix))

    uses = Counter(name_of(source, whole=False) for source in sources)
    taken = {source.path.resolve(): source for source in sources}
    shards = []
    for source in sources:
        output = folder / name_of(source, whole=uses[name_of(source, whole=False)] > 1)
        if other := taken.get(output.resolve()):
            raise ValueError(
                f"The output for {source.name} would be {output}, which is taken by "
                f"{other.name}. Choose another --output, or pass the folder that holds the inputs."
            )
        taken[output.resolve()] = source
        shards.append(Shard(source, output))
    return shards


def _is_current(stamp: Stamp, source: Source, job: Job) -> bool:
    shows_name = job.output_format != "text"  # as the document's id
    return (
        stamp.settings == job.settings()
        and stamp.model == job.model
        and (stamp.input == source.name or not shows_name)
        and stamp.content == checksum(source.path)
    )


def _state(shard: Shard, stamp: Stamp | None, job: Job, agreed: bool, inherited: bool) -> _State:
    """``agreed`` says that the folder's settings are this job's."""
    if not shard.output.exists():
        return _State.MISSING
    if stamp is None:
        return _State.STALE if agreed and inherited else _State.FOREIGN
    if not agreed and stamp.settings != job.settings():
        return _State.FOREIGN
    try:
        found = checksum(shard.output)
        if found == stamp.output and _is_current(stamp, shard.source, job):
            return _State.CURRENT
    except OSError:  # the attempt to redo it reports the cause
        return _State.STALE
    return _State.STALE if found in (stamp.output, stamp.replaced) else _State.EDITED


def _sort_out(
    job: Job, shards: Sequence[Shard], folder: Path, manifest: Manifest | None
) -> tuple[list[Shard], list[Outcome]]:
    """Return the shards to do, and the outcomes of the others. No file is touched."""
    agreed = manifest is not None and manifest.agrees_with(job.settings())
    inherited = {folder / name for name in (manifest and manifest.inherited) or ()}
    to_do, outcomes = [], []
    for shard in shards:
        stamp = stamps.read_stamp(shard.output)
        state = _state(shard, stamp, job, agreed, shard.output in inherited)
        if state is _State.FOREIGN:
            raise ValueError(
                f"{folder} holds files that were not made with these settings, such as "
                f"{shard.output}. Choose another --output, or pass --overwrite."
            )
        if state is _State.EDITED:
            error = f"{shard.output} was changed after it was made; remove it, or pass --overwrite"
            outcomes.append(Outcome(errors=[error]))
        elif stamp and state is _State.CURRENT:
            outcomes.append(Outcome(errors=stamp.errors, was_done=True))
        else:
            to_do.append(shard)
    return to_do, outcomes


def run_shard(job: Job, shard: Shard) -> Outcome:
    """Write one output and its stamp. A file that cannot be read or written spoils no other."""
    source, output = shard
    errors: list[str] = []
    notes: list[str] = []

    def stamp_output(content: str, written: str) -> None:
        old, replaced = stamps.read_stamp(output), checksum(output) if output.exists() else None
        if old and replaced and old.input != source.name and old.content != content:
            notes.append(f"{output} was made from {old.input}, and is now from {source.name}")
        stamp = Stamp(source.name, content, job.settings(), job.model, written, replaced, errors)
        stamps.write_stamp(output, stamp)

    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", UserWarning)
        nlp = pipeline_for(job)  # its faults end the run
        try:
            documents = write_output(
                job,
                [source],
                output,
                WRITERS[job.output_format],
                lambda error: errors.append(str(error)),
                # The checksum is taken first, so that an input edited meanwhile is done again.
                on_complete=partial(stamp_output, checksum(source.path)),
                may_blank=True,  # the output of a file that was emptied would be stale
            )
        except OSError as error:
            return Outcome(errors=[*errors, f"{source.name}: {error}"])
        notes += [str(warning.message) for warning in caught]
        return Outcome(documents, errors, notes, matched=matched_keys(nlp))


def _run(job: Job, shards: list[Shard], workers: int, scheduler: str | None) -> Iterator[Outcome]:
    if scheduler and shards:
        remote = [
            Shard(source._replace(path=source.path.resolve()), output.resolve())
            for source, output in shards
        ]
        return on_cluster(
            [partial(run_shard, job, shard) for shard in remote],
            scheduler,
            lambda i: Outcome(errors=[f"{shards[i].source.name}: every worker that took it died"]),
        )
    if workers > 1 and len(shards) > 1:
        return on_processes([partial(run_shard, job, shard) for shard in shards], workers)
    return (run_shard(job, shard) for shard in shards)


def run_shards(
    job: Job,
    shards: Sequence[Shard],
    folder: Path,
    *,
    workers: int,
    scheduler: str | None,
    overwrite: bool,
) -> Generator[Outcome, None, None]:
    """Yield each shard's outcome. A current output's bad records are reported again.

    Close the generator to stop the workers and remove their drafts.
    """
    manifest = stamps.read_manifest(folder)
    to_do, outcomes = (list(shards), []) if overwrite else _sort_out(job, shards, folder, manifest)
    inherited = manifest.inherited if manifest else None
    stamps.write_manifest(folder, Manifest(job.settings(), inherited))
    yield from outcomes
    to_do.sort(key=lambda shard: -shard.source.path.stat().st_size)  # so that no worker ends alone
    try:
        yield from _run(job, to_do, workers, scheduler)
    finally:
        outputs = [shard.output for shard in shards]
        remove_drafts([*outputs, *map(stamps.stamp_path, outputs)])
