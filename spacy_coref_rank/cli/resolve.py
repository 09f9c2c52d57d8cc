"""``coref-rank resolve``."""

import os
import sys
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from .common import BASE, Base, Encoding, Pretrained, Quiet, progress, ranker_settings, say

_TEXT_SUFFIXES = {"", ".txt", ".text", ".md", ".jsonl", ".ndjson", ".jsonlines"}


class InputFormat(str, Enum):
    text = "text"
    jsonl = "jsonl"


class OutputFormat(str, Enum):
    text = "text"
    jsonl = "jsonl"
    csv = "csv"
    conll = "conll"
    conllu = "conllu"
    html = "html"


def _files(inputs: list[Path], output: Path, take_all: bool) -> Iterator[tuple[Path, Path]]:
    """Each input file, with its name relative to the argument that it came from."""
    from ..corpora.files import files_in

    for path in inputs:
        if not path.is_dir():
            yield path, Path(path.name)
            continue
        below = output.resolve() != path.resolve() and output.resolve().is_relative_to(
            path.resolve()
        )
        for file in files_in(path):
            if below and file.resolve().is_relative_to(output.resolve()):
                continue
            if take_all or file.suffix.lower() in _TEXT_SUFFIXES:
                yield file, file.relative_to(path)
            else:
                say(f"warning: {file} is left out for its ending; --from takes every file")


def _persons(value: str) -> tuple[int, ...]:
    if not set(value.replace(" ", "").split(",")) <= {"1", "2", "3"}:
        raise typer.BadParameter("expected some of 1,2,3", param_hint="--persons")
    return tuple(map(int, value.split(",")))


def resolve(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(
            help="Text files, JSON Lines files or folders. Default: standard input.",
            exists=True,
            allow_dash=True,
        ),
    ] = None,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", help="A file, or a folder (ending in /) for one output per input."
        ),
    ] = "-",
    to: Annotated[
        OutputFormat | None, typer.Option(help="Default: by --output's ending, else as the input.")
    ] = None,
    from_: Annotated[
        InputFormat | None, typer.Option("--from", help="Default: by each file's ending.")
    ] = None,
    text_field: Annotated[
        str, typer.Option(help="The JSON Lines field that holds the text.")
    ] = "text",
    encoding: Encoding = None,
    base: Base = BASE,
    pretrained: Pretrained = None,
    lexicon: Annotated[
        Path | None, typer.Option(help="A file of phrases and their genders.", exists=True)
    ] = None,
    threshold: Annotated[
        float | None, typer.Option(help="The least probability of a link.", min=0, max=1)
    ] = None,
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Keep clusters of one mention.")
    ] = False,
    persons: Annotated[
        str, typer.Option(help="Grammatical persons to replace, as in 1,2,3.")
    ] = "3",
    nominals: Annotated[bool, typer.Option("--nominals", help="Replace noun phrases too.")] = False,
    min_score: Annotated[
        float, typer.Option(help="Replace only links this sure.", min=0, max=1)
    ] = 0.0,
    workers: Annotated[
        int, typer.Option(help="Local processes, which share out the files.", min=1)
    ] = 1,
    scheduler: Annotated[str | None, typer.Option(help="A Dask scheduler's address.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Redo an output folder's finished files.")
    ] = False,
    quiet: Quiet = False,
) -> None:
    """Find the clusters in texts of any length.

    A bad record is reported with its line and the run goes on, ending with status 1.

    \b
    Examples:
      echo "Nora bought a lamp. She carried it home." | coref-rank resolve
      coref-rank resolve novel.txt -o novel.html
      coref-rank resolve chats.jsonl --persons 1,2,3 -o resolved.jsonl
      coref-rank resolve articles/ --to csv -o mentions/ --workers 4
    """
    from ..core.files import STDIN
    from . import shards
    from .records import SUFFIXES, Job, input_format
    from .stream import resolve_files

    target, parallel = Path(output), workers > 1 or scheduler is not None
    sharded = output != STDIN and (parallel or output.endswith(("/", os.sep)) or target.is_dir())
    if not inputs and sys.stdin.isatty():
        raise typer.BadParameter("give a file or folder, or pipe text in.", param_hint="INPUTS")
    files = list(_files(inputs or [Path(STDIN)], target, from_ is not None))
    paths, given = [path for path, _ in files], from_ and from_.value
    by_ending = {suffix: name for name, suffix in SUFFIXES.items()}.get(target.suffix.lower())
    if not files:
        raise typer.BadParameter(
            "there are no text or JSON Lines files in it.", param_hint="INPUTS"
        )
    if parallel and (not sharded or target.is_file() or by_ending and not target.is_dir()):
        raise typer.BadParameter(
            "--workers and --scheduler write a folder of shards.", param_hint="--output"
        )
    if sharded and STDIN in map(str, paths):
        raise typer.BadParameter(
            "standard input cannot be split into shards.", param_hint="--output"
        )
    if (
        not sharded
        and target.is_file()
        and any(path.exists() and path.samefile(target) for path in paths)
    ):
        raise typer.BadParameter("it is one of the inputs.", param_hint="--output")
    as_input = "jsonl" if any(input_format(path, given) == "jsonl" for path in paths) else "text"
    job = Job(
        _absolute(base),
        ranker_settings(
            pretrained=pretrained and _absolute(pretrained),
            threshold=threshold,
            singletons=singletons or None,
            lexicon=lexicon and str(lexicon.resolve()),
        ),
        given,
        to.value if to else not sharded and by_ending or as_input,
        encoding,
        text_field,
        _persons(persons),
        nominals,
        min_score,
    )
    documents = skipped = errors = 0

    def on_error(error: object) -> None:
        nonlocal errors
        errors += 1
        say(f"error: {error}")

    if sharded:
        outcomes = shards.run_shards(
            job,
            shards.plan(files, target, job),
            target,
            workers=workers,
            scheduler=scheduler,
            overwrite=overwrite,
        )
        for outcome in progress(outcomes, "files", quiet, len(files)):
            documents, skipped = documents + outcome.documents, skipped + outcome.skipped
            for note in outcome.notes:
                say(f"warning: {note}")
            for error in outcome.errors:
                on_error(error)
    else:
        with progress(None, "documents", quiet) as bar:
            documents = resolve_files(job, paths, target, on_error, bar.update)
    if errors or not quiet and (output != STDIN or documents != 1):
        say(
            f"Documents resolved: {documents}."
            + f" Files already done: {skipped}." * bool(skipped)
            + f" Bad records: {errors}." * bool(errors)
        )
    raise typer.Exit(1 if errors else 0)


def _absolute(name_or_folder: str) -> str:
    """Workers may have another working directory."""
    from ..core.weights import BUNDLED

    path = Path(name_or_folder)
    return (
        str(path.resolve()) if path.is_dir() and name_or_folder not in BUNDLED else name_or_folder
    )
