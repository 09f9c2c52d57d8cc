"""``coref-rank resolve``."""

import os
from collections.abc import Sequence
from contextlib import closing
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.files import STDIN
from .common import (
    BASE,
    Base,
    Encoding,
    KnownFile,
    Pretrained,
    Quiet,
    progress,
    protect_inputs,
    say,
)
from .endings import format_for, format_like, named_format
from .job import Job, UserFiles
from .runs import (
    From,
    Inputs,
    Lexicon,
    Tally,
    TextField,
    Threshold,
    choose_model,
    gather_sources,
    run_to_one_output,
    sources_of_one_output,
)
from .sources import Source
from .stamps import stamp_path

if TYPE_CHECKING:
    from .shards import Outcome


class OutputFormat(str, Enum):
    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    conll = "conll"
    conllu = "conllu"
    html = "html"


def parse_persons(value: str) -> tuple[int, ...]:
    """Return the numbers of ``--persons``, or refuse them as wrong usage."""
    if not set(value.replace(" ", "").split(",")) <= {"1", "2", "3"}:
        raise typer.BadParameter("expected some of 1,2,3", param_hint="--persons")
    return tuple(map(int, value.split(",")))


def _is_folder(output: str, is_parallel: bool) -> bool:
    """Return whether ``--output`` asks for one output for each input."""
    target = Path(output)
    if output != STDIN and (output.endswith(("/", os.sep)) or target.is_dir()):
        return True
    if is_parallel and (output == STDIN or target.is_file() or named_format(target)):
        raise typer.BadParameter(
            "--workers and --scheduler write a folder of shards.", param_hint="--output"
        )
    return is_parallel


def _sources_of_shards(
    inputs: list[Path] | None, given: str | None, files: UserFiles, folder: Path
) -> list[Source]:
    """The output folder may be an input folder, or lie inside one."""
    folder = folder.resolve()
    is_inside = any(path.resolve() in folder.parents for path in inputs or ())
    is_an_input = any(path.resolve() == folder for path in inputs or ())

    def is_output(file: Path) -> bool:
        is_in_folder = folder in file.resolve().parents
        return is_in_folder and (is_inside or (is_an_input and stamp_path(file).exists()))

    sources = gather_sources(inputs, given, files, is_output)
    if any(str(source.path) == STDIN or not source.path.is_file() for source in sources):
        raise typer.BadParameter(
            "standard input or a pipe cannot be split into shards.", param_hint="--output"
        )
    return sources


def _count(outcome: "Outcome", tally: Tally) -> None:
    tally.documents += outcome.documents
    tally.matched.update(outcome.matched)
    if outcome.was_done:
        tally.files_already_done += 1
    for note in outcome.notes:
        say(f"warning: {note}")
    for error in outcome.errors:
        tally.report(error)


def _output_format(to: OutputFormat | None, file: Path | None, formats: Sequence[str]) -> str:
    if to:
        return to.value
    return format_for(file, formats) if file else format_like(formats)


def resolve(
    inputs: Inputs = None,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", help="A file, or a folder (ending in /) for one output per input."
        ),
    ] = STDIN,
    to: Annotated[
        OutputFormat | None, typer.Option(help="Default: by --output's ending, else as the input.")
    ] = None,
    from_: From = None,
    text_field: TextField = "text",
    encoding: Encoding = None,
    base: Base = BASE,
    pretrained: Pretrained = None,
    known: KnownFile = None,
    lexicon: Lexicon = None,
    threshold: Threshold = None,
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Keep clusters of one mention.")
    ] = False,
    persons: Annotated[
        str, typer.Option(help="Grammatical persons to replace, as in 1,2,3.")
    ] = "3",
    nominals: Annotated[bool, typer.Option("--nominals", help="Replace noun phrases too.")] = False,
    min_score: Annotated[
        float | None,
        typer.Option(
            help="Make only the edits that are this sure; 0 makes all. Default: the likely ones.",
            min=0,
            max=1,
        ),
    ] = None,
    workers: Annotated[
        int, typer.Option(help="Local processes, which share out the files.", min=1)
    ] = 1,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Redo an output folder's finished files.")
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Find the clusters in texts of up to 20 million characters each.

    A bad record is reported with its line and the run goes on, ending with status 1.

    \b
    Examples:
      echo "Nora bought a lamp. She carried it home." | coref-rank resolve
      coref-rank resolve novel.txt -o novel.html
      coref-rank resolve novel.txt --known cast.csv -o resolved.txt
      coref-rank resolve chats.jsonl --persons 1,2,3 -o resolved.jsonl
      coref-rank resolve articles/ --to csv -o mentions/ --workers 4
    """
    target, given = Path(output), from_.value if from_ else None
    files = UserFiles(lexicon, known)
    is_sharded = _is_folder(output, workers > 1 or scheduler is not None)
    if is_sharded:
        sources = _sources_of_shards(inputs, given, files, target)
    else:
        sources = sources_of_one_output(inputs, given, files, target)
    formats = [source.format(given) for source in sources]
    job = Job(
        *choose_model(base, pretrained, files, threshold, singletons),
        input_format=given,
        output_format=_output_format(to, None if is_sharded else target, formats),
        encoding=encoding,
        text_field=text_field,
        persons=parse_persons(persons),
        nominals=nominals,
        min_score=min_score,
    )
    from .shards import plan, run_shards
    from .writers import WRITERS

    if is_sharded:
        shards = plan(sources, target, job, keeps_markup=not to and job.output_format == "text")
        for shard in shards:
            protect_inputs(shard.output, files)
        tally = Tally()
        outcomes = run_shards(
            job, shards, target, workers=workers, scheduler=scheduler, overwrite=overwrite
        )
        with closing(outcomes):
            for outcome in progress(outcomes, "files", quiet, len(shards)):
                _count(outcome, tally)
    else:
        tally = run_to_one_output(job, inputs, sources, target, WRITERS[job.output_format], quiet)
    tally.finish(output, quiet, files)
