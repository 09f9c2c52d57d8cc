"""``coref-rank chunks``: texts cut into chunks that stand alone, as JSON Lines."""

from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ..core.files import STDIN
from .common import BASE, Base, Encoding, KnownFile, Pretrained, Quiet
from .endings import named_format, refusal
from .job import Job, UserFiles
from .resolve import parse_persons
from .runs import (
    From,
    Inputs,
    Lexicon,
    TextField,
    Threshold,
    choose_model,
    run_to_one_output,
    sources_of_one_output,
)


class Mode(str, Enum):
    """What a chunk's text is; see docs/retrieval.md."""

    REPLACE = "replace"
    CONTEXT = "context"
    METADATA = "metadata"


@dataclass(frozen=True)
class ChunkJob(Job):
    """A run's settings, with those of its chunks."""

    size: int = 0
    mode: str = Mode.REPLACE.value
    budget: int | None = None


def _check_output(output: str) -> None:
    if output != STDIN and (output.endswith("/") or Path(output).is_dir()):
        raise typer.BadParameter("the chunks are one file, not a folder.", param_hint="--output")
    if named_format(Path(output)) not in (None, "jsonl"):
        raise refusal(Path(output), ["jsonl"])


def chunks(
    inputs: Inputs = None,
    output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = STDIN,
    size: Annotated[
        int, typer.Option(help="The most characters of the source in a chunk.", min=1)
    ] = 1000,
    mode: Annotated[
        Mode,
        typer.Option(
            help="Replace the pronouns, put a context line before the unchanged text, or give "
            "that line only as a field."
        ),
    ] = Mode.REPLACE,
    budget: Annotated[
        int | None, typer.Option(help="The most characters in a context line. Default: 200.", min=0)
    ] = None,
    from_: From = None,
    text_field: TextField = "text",
    encoding: Encoding = None,
    base: Base = BASE,
    pretrained: Pretrained = None,
    known: KnownFile = None,
    lexicon: Lexicon = None,
    threshold: Threshold = None,
    persons: Annotated[
        str | None,
        typer.Option(help="Grammatical persons to resolve. Default: 3 to replace, else 1,2,3."),
    ] = None,
    nominals: Annotated[
        bool | None,
        typer.Option(
            "--nominals/--no-nominals",
            help="Resolve noun phrases too. Default: only in a context line.",
            show_default=False,
        ),
    ] = None,
    min_score: Annotated[
        float | None,
        typer.Option(help="The least probability of an edit or a reference.", min=0, max=1),
    ] = None,
    quiet: Quiet = False,
) -> None:
    """Cut texts into chunks that stand alone, a JSON line for each chunk.

    \b
    Examples:
      coref-rank chunks articles/ --mode context -o chunks.jsonl
      coref-rank chunks meeting.vtt --size 400 --persons 1,2,3
    """
    replaces = mode is Mode.REPLACE
    if replaces and budget is not None:
        raise typer.BadParameter("it needs --mode context or metadata.", param_hint="--budget")
    _check_output(output)
    given, files = from_.value if from_ else None, UserFiles(lexicon, known)
    sources = sources_of_one_output(inputs, given, files, Path(output))
    job = ChunkJob(
        *choose_model(base, pretrained, files, threshold),
        input_format=given,
        output_format="jsonl",
        encoding=encoding,
        text_field=text_field,
        persons=parse_persons(persons or ("3" if replaces else "1,2,3")),
        nominals=not replaces if nominals is None else nominals,
        min_score=min_score,
        size=size,
        mode=mode.value,
        budget=budget,
    )
    from .chunk_writer import ChunkWriter

    tally = run_to_one_output(job, inputs, sources, Path(output), ChunkWriter, quiet)
    tally.finish(output, quiet, files)
