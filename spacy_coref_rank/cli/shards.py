"""One output file per input file, on local processes or Dask. A rerun does what is missing."""

import json
import multiprocessing
import threading
import warnings
from collections import Counter
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import asdict
from glob import escape
from pathlib import Path
from typing import NamedTuple

from ..core.errors import CorpusError, missing_extra
from ..core.files import atomic
from ..readers.encoding import EncodingGuess
from .records import SUFFIXES, Job
from .stream import resolve_files

MANIFEST = ".coref-rank.json"
FORMAT = 1
_ONE_AT_A_TIME = threading.Lock()  # a Dask worker's threads share one pipeline


class Shard(NamedTuple):
    input: Path
    output: Path

    @property
    def error_log(self) -> Path:
        return self.output.with_name(f".{self.output.name}.errors")

    def is_done(self) -> bool:
        return (
            self.output.exists() and self.output.stat().st_mtime_ns >= self.input.stat().st_mtime_ns
        )


class Outcome(NamedTuple):
    documents: int
    errors: list[str]
    notes: list[str]
    skipped: bool = False


def plan(inputs: Sequence[tuple[Path, Path]], folder: Path, job: Job) -> list[Shard]:
    """``inputs`` pairs each file with its name below ``folder``, whose ending is replaced."""
    suffix = SUFFIXES[job.output_format]
    uses = Counter(name.with_suffix(suffix) for _, name in inputs)
    shards = [
        Shard(
            path,
            folder
            / (
                name.with_suffix(suffix)
                if uses[name.with_suffix(suffix)] == 1
                else f"{name}{suffix}"
            ),
        )
        for path, name in inputs
    ]
    sources: dict[Path, Path] = {path.resolve(): path for path, _ in inputs}
    for shard in shards:
        if other := sources.get(shard.output.resolve()):
            raise ValueError(
                f"The output for {shard.input} would be {shard.output}, which is taken by "
                f"{other}. Choose another --output, or pass the folder that holds the inputs."
            )
        sources[shard.output.resolve()] = shard.input
    return shards


def _claim(folder: Path, job: Job, shards: Sequence[Shard], overwrite: bool) -> None:
    """Keep the shards of one folder from mixing two sets of settings."""
    manifest = folder / MANIFEST
    settings = json.dumps({"format": FORMAT, **asdict(job)}, indent=2) + "\n"
    if overwrite:
        for shard in shards:
            shard.output.unlink(missing_ok=True)
    elif any(shard.output.exists() for shard in shards) and (
        not manifest.exists() or manifest.read_text(encoding="utf-8") != settings
    ):
        raise ValueError(
            f"{folder} holds files that were not made with these settings. Choose another "
            "--output, or pass --overwrite."
        )
    with atomic(manifest) as file:
        file.write(settings.encode())


def run_shard(job: Job, shard: Shard) -> Outcome:
    errors: list[str] = []

    def on_error(error: CorpusError) -> None:
        errors.append(str(error))
        with shard.error_log.open("a", encoding="utf-8", errors="backslashreplace") as log:
            log.write(" ".join(str(error).splitlines()) + "\n")

    with _ONE_AT_A_TIME, warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", EncodingGuess)
        shard.error_log.unlink(missing_ok=True)
        documents = resolve_files(job, [shard.input], shard.output, on_error)
    return Outcome(documents, errors, [str(warning.message) for warning in caught])


def _run_on_one_thread(job: Job, shard: Shard) -> Outcome:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return run_shard(job, shard)


def _on_processes(job: Job, shards: Sequence[Shard], workers: int) -> Iterator[Outcome]:
    pool = ProcessPoolExecutor(min(workers, len(shards)), multiprocessing.get_context("spawn"))
    try:
        for future in as_completed(
            [pool.submit(_run_on_one_thread, job, shard) for shard in shards]
        ):
            yield future.result()
    except BrokenProcessPool as error:
        raise OSError(
            "A worker process died, perhaps out of memory. The finished shards are kept: "
            "run the same command again for the rest."
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _on_cluster(job: Job, shards: Sequence[Shard], address: str) -> Iterator[Outcome]:
    """Dask gives a lost worker's shard to another; the atomic write makes a repeat harmless."""
    try:
        import distributed
    except ImportError as error:
        raise missing_extra("--scheduler", "dask") from error

    with distributed.Client(address) as client:
        futures = {
            client.submit(_run_on_one_thread, job, shard, pure=False): shard for shard in shards
        }
        for future in distributed.as_completed(futures):
            try:
                yield future.result()
            except distributed.KilledWorker:
                yield Outcome(
                    0, [f"{futures[future].input}: every worker that took this file died"], []
                )


def run_shards(
    job: Job,
    shards: Sequence[Shard],
    folder: Path,
    *,
    workers: int,
    scheduler: str | None,
    overwrite: bool,
) -> Iterator[Outcome]:
    """A finished shard's bad records are reported again, so that a rerun does not hide them."""
    _claim(folder, job, shards, overwrite)
    missing = []
    for shard in shards:
        if shard.is_done():
            log = shard.error_log.read_text(encoding="utf-8") if shard.error_log.exists() else ""
            yield Outcome(0, log.splitlines(), [], skipped=True)
        else:
            missing.append(shard)
    missing.sort(key=lambda shard: -shard.input.stat().st_size)  # so that no worker ends alone
    if scheduler and missing:
        yield from _on_cluster(
            job, [Shard(s.input.resolve(), s.output.resolve()) for s in missing], scheduler
        )
    elif workers > 1 and len(missing) > 1:
        yield from _on_processes(job, missing, workers)
    else:
        yield from (run_shard(job, shard) for shard in missing)
    for shard in missing:  # what killed workers left behind
        for draft in shard.output.parent.glob(f".{escape(shard.output.name)}.*.part"):
            draft.unlink(missing_ok=True)
