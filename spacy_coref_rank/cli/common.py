"""Options and messages that the commands share."""

import codecs
import io
import json
import sys
from collections.abc import Iterable, Sequence
from enum import Enum
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm import tqdm

from ..core.files import input_at_risk
from ..core.progress import hide


class CorpusFormat(str, Enum):
    conll = "conll"
    conllu = "conllu"
    jsonl = "jsonl"
    spacy = "spacy"


def _known_encoding(name: str | None) -> str | None:
    try:
        return name and codecs.lookup(name).name
    except LookupError:
        raise typer.BadParameter(f"{name!r} is no encoding; try utf-8, utf-16 or cp1252.") from None


Base = Annotated[str, typer.Option(help="The spaCy pipeline that parses: a name or a folder.")]
Pretrained = Annotated[
    str | None, typer.Option(help="balanced (the default), fast, accurate, or a folder of weights.")
]
KnownFile = Annotated[
    Path | None,
    typer.Option(
        help="A file of entities that you know, such as a corrected table from `entities`.",
        exists=True,
        dir_okay=False,
    ),
]
Encoding = Annotated[
    str | None,
    typer.Option(
        help="The input's encoding. Default: UTF-8, or else detected.",
        callback=_known_encoding,
    ),
]
From = Annotated[
    CorpusFormat | None, typer.Option("--from", help="The input format. Default: by its ending.")
]
SkipBroken = Annotated[
    bool, typer.Option("--skip-broken", help="Skip broken mentions, and count them.")
]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Show no progress.", callback=hide)]
BASE = "en_core_web_sm"


def say(message: object) -> None:
    """Write a line to standard error, clear of any progress bar."""
    tqdm.write(str(message), file=sys.stderr)


class _Log(io.StringIO):
    """Standard error where it is no terminal: each state of a bar is a line."""

    def write(self, text: str) -> int:
        return sys.stderr.write(text.strip() + "\n") if text.strip() else 0


def progress(items: Iterable | None, unit: str, quiet: bool, total: int | None = None) -> tqdm:
    """Return a progress bar. In a log it writes a line every ten seconds."""
    pace = {"delay": 1} if sys.stderr.isatty() else {"delay": 10, "mininterval": 10, "file": _Log()}
    return tqdm(items, total=total, unit=f" {unit}", disable=quiet, leave=False, **pace)


def ranker_settings(**settings: Any) -> str:
    """Return the settings that were given, as JSON."""
    return json.dumps({name: value for name, value in settings.items() if value is not None})


def protect_inputs(output: Path, inputs: Iterable[Path | None], hint: str = "--output") -> None:
    """Refuse, as wrong usage, an output that is one of the input files by any name or link."""
    if path := input_at_risk([output], filter(None, inputs)):
        raise typer.BadParameter(
            f"it is one of the inputs ({path}), which would be lost.", param_hint=hint
        )


def report_skipped(skipped: Sequence[Exception]) -> None:
    """List and count the broken mentions that were skipped."""
    for error in skipped:
        say(f"skipped: {error}")
    if skipped:
        say(f"Skipped {len(skipped)} broken mention{'s' * (len(skipped) != 1)}.")
