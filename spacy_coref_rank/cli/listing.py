"""``coref-rank entities``, ``mentions`` and ``quotes``: one table over all the inputs."""

from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Annotated

import typer

from ..core.files import STDIN
from .common import BASE, Base, Encoding, KnownFile, Pretrained, Quiet
from .endings import named_format, refusal
from .job import Job, UserFiles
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


class TableFormat(str, Enum):
    csv = "csv"
    jsonl = "jsonl"


_ENTITIES_HELP = """List who and what the texts speak of, a row for each entity.

A name that can mean only one entity is merged across the documents; a bare surname is not.
Correct the table in a spreadsheet, and give it to any command with --known.

\b
Examples:
  coref-rank entities novel.txt
  coref-rank entities articles/ -o entities.csv
  coref-rank entities articles/ --known entities.csv -o corrected.csv
  coref-rank entities contracts.jsonl --to jsonl
"""
_MENTIONS_HELP = """List the names, descriptions and pronouns of all entities, a row for each.

The column `entity` has the ids that `entities` gives for the same inputs and options.

\b
Examples:
  coref-rank mentions novel.txt --known cast.csv -o mentions.csv
  coref-rank mentions articles/ --to jsonl
"""
_QUOTES_HELP = """List who said what to whom, a row for each quotation.

\b
Examples:
  coref-rank quotes novel.txt -o quotes.csv
  coref-rank quotes articles/ --to jsonl
"""


def _table_format(to: TableFormat | None, output: str) -> str:
    if output != STDIN and (output.endswith("/") or Path(output).is_dir()):
        raise typer.BadParameter("the table is one file, not a folder.", param_hint="--output")
    format = to.value if to else named_format(Path(output))
    if format in (None, "text"):
        return "csv"
    if format not in ("csv", "jsonl"):
        raise refusal(Path(output), ["csv", "jsonl"])
    return format


def _command(name: str, help: str) -> Callable[..., None]:
    """The three commands take the same options, and differ in the table that they write."""

    def command(
        inputs: Inputs = None,
        output: Annotated[str, typer.Option("--output", "-o", help="The file to write.")] = STDIN,
        to: Annotated[
            TableFormat | None, typer.Option(help="Default: by --output's ending, else csv.")
        ] = None,
        from_: From = None,
        text_field: TextField = "text",
        encoding: Encoding = None,
        base: Base = BASE,
        pretrained: Pretrained = None,
        known: KnownFile = None,
        lexicon: Lexicon = None,
        threshold: Threshold = None,
        quiet: Quiet = False,
    ) -> None:
        format, given = _table_format(to, output), from_.value if from_ else None
        files = UserFiles(lexicon, known)
        sources = sources_of_one_output(inputs, given, files, Path(output))
        job = Job(
            *choose_model(base, pretrained, files, threshold),
            input_format=given,
            output_format=format,
            encoding=encoding,
            text_field=text_field,
        )
        from .table_writers import TABLES

        tally = run_to_one_output(job, inputs, sources, Path(output), TABLES[name], quiet)
        tally.finish(output, quiet, files)

    command.__name__, command.__doc__ = name, help
    return command


entities = _command("entities", _ENTITIES_HELP)
mentions = _command("mentions", _MENTIONS_HELP)
quotes = _command("quotes", _QUOTES_HELP)
