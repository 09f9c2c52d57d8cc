"""The output format that a file's name asks for."""

from collections.abc import Sequence
from pathlib import Path

import typer

from .common import say
from .sources import FOREIGN_ENDINGS, FORMAT_OF_ENDING, RECORD_FORMATS, ending

ENDING_OF_FORMAT = {
    "text": ".txt",
    "jsonl": ".jsonl",
    "csv": ".csv",
    "conll": ".conll",
    "conllu": ".conllu",
    "html": ".html",
}
_UNWRITTEN = FOREIGN_ENDINGS | {".json", ".tsv", ".spacy", ".xml", ".yaml", ".yml", ".svg"}


def named_format(output: Path) -> str | None:
    """Return the format that the ending names, or None for an ending that says nothing."""
    suffix = ending(output)
    if suffix.endswith("conll"):
        return "conll"
    if suffix == ".conllu":
        return "conllu"
    if suffix in _UNWRITTEN:
        return suffix.removeprefix(".")
    return FORMAT_OF_ENDING.get(suffix) if suffix else None


def refusal(output: Path, formats: Sequence[str]) -> typer.BadParameter:
    """Return the usage error for an ending that names none of ``formats``."""
    endings = ", ".join(ENDING_OF_FORMAT[format] for format in formats)
    return typer.BadParameter(
        f"{ending(output)} names a format that is not written for this input. End the name in one "
        f"of {endings}, or choose the format with --to.",
        param_hint="--output",
    )


def format_like(input_formats: Sequence[str]) -> str:
    """Return JSON Lines for records, and else text, which keeps each source's markup."""
    return "jsonl" if any(format in RECORD_FORMATS for format in input_formats) else "text"


def format_for(output: Path, input_formats: Sequence[str]) -> str:
    """Return what ``resolve`` writes into one file, or refuse an ending that it cannot honour."""
    named = named_format(output)
    if named is None:
        return format_like(input_formats)
    is_the_source_format = list(input_formats) == [named] and named not in RECORD_FORMATS
    holds_plain_text = named in ("markdown", "rst") and set(input_formats) <= {"text", named}
    if is_the_source_format or holds_plain_text:
        return "text"
    if named == "json" and format_like(input_formats) == "jsonl":
        say(f"warning: {output} gets JSON Lines, a record to a line, not one JSON value")
        return "jsonl"
    if named not in ENDING_OF_FORMAT:
        raise refusal(output, list(ENDING_OF_FORMAT))
    return named
