"""What the commands that read users' texts share: options, inputs and the closing count."""

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..core.files import STDIN, checksum, remove_drafts
from .common import progress, protect_inputs, ranker_settings, say
from .job import Job, UserFiles, absolute, fingerprint
from .sources import InputFormat, Source, find_sources
from .stamps import Stamp, read_stamp, write_stamp

if TYPE_CHECKING:
    from .writers import Writer

Inputs = Annotated[
    list[Path] | None,
    typer.Argument(
        help="Files or folders of text, Markdown, reStructuredText, HTML, subtitles, JSON or CSV, "
        "gzipped or not. Default: standard input.",
        exists=True,
        allow_dash=True,
    ),
]
From = Annotated[InputFormat | None, typer.Option("--from", help="Default: by each file's ending.")]
TextField = Annotated[str, typer.Option(help="The field or column that holds a record's text.")]
Lexicon = Annotated[
    Path | None,
    typer.Option(help="A file of phrases and their genders.", exists=True, dir_okay=False),
]
Threshold = Annotated[
    float | None, typer.Option(help="The least probability of a link.", min=0, max=1)
]


@dataclass
class Tally:
    """What a run has done so far."""

    documents: int = 0
    files_already_done: int = 0
    errors: int = 0
    matched: set[int] = field(default_factory=set)  # the keys of the known entries that occurred

    def report(self, error: object) -> None:
        """Show and count a bad record or file."""
        self.errors += 1
        say(f"error: {error}")

    def finish(self, output: str, quiet: bool, files: UserFiles) -> None:
        """Show the counts, unless they say nothing new, and exit with the run's status."""
        # What the files of an earlier run matched is not recorded.
        if files.known and self.documents and not self.files_already_done:
            note_unmatched(files.known, self.matched)
        is_plain_pipe = output == STDIN and self.documents == 1
        if self.errors or not (quiet or is_plain_pipe):
            counts = [f"Documents resolved: {self.documents}."]
            if self.files_already_done:
                counts.append(f"Files already done: {self.files_already_done}.")
            if self.errors:
                counts.append(f"Bad records: {self.errors}.")
            say(" ".join(counts))
        raise typer.Exit(1 if self.errors else 0)


def note_unmatched(path: Path, matched: set[int]) -> None:
    """Name the entries of a file whose keys are not among those that matched."""
    from ..pipeline.known_setting import known_for_call, note_on

    if unmatched := [entry for entry in known_for_call(path).entries if entry.key not in matched]:
        say(f"note: {path}: {note_on(unmatched)}")


def gather_sources(
    inputs: list[Path] | None,
    given: str | None,
    files: UserFiles,
    is_output: Callable[[Path], bool],
) -> list[Source]:
    """Return the files to read. In a folder, the user's files and our outputs are no inputs."""
    if not inputs and sys.stdin.isatty():
        raise typer.BadParameter("give a file or folder, or pipe text in.", param_hint="INPUTS")

    def is_left_out(file: Path) -> bool:
        return is_output(file) or any(file.samefile(path) for path in files if path)

    sources = list(find_sources(inputs or [Path(STDIN)], given, is_left_out))
    if not sources:
        raise typer.BadParameter("there are no files of a known format in it.", param_hint="INPUTS")
    return sources


def sources_of_one_output(
    inputs: list[Path] | None, given: str | None, files: UserFiles, output: Path
) -> list[Source]:
    """Return the files to read, and refuse an output that is one of them.

    In an input folder, only its stamp tells an earlier output from a text of the user's.
    """
    stamp = read_stamp(output) if output.is_file() else None
    is_ours = stamp is not None and stamp.output == checksum(output)
    sources = gather_sources(inputs, given, files, lambda file: is_ours and file.samefile(output))
    protect_inputs(output, [*files, *(source.path for source in sources)])
    return sources


def choose_model(
    base: str,
    pretrained: str | None,
    files: UserFiles,
    threshold: float | None,
    singletons: bool = False,
) -> tuple[str, str, str]:
    """Return a job's base pipeline, its ranker's settings and their fingerprint."""
    if files.known:  # a fault in it ends the run before a worker starts or a folder is touched
        from ..pipeline.known_setting import known_for_call

        known_for_call(files.known)
    ranker = ranker_settings(
        pretrained=pretrained and absolute(pretrained),
        threshold=threshold,
        singletons=singletons or None,
        **files.settings(),
    )
    return absolute(base), ranker, fingerprint(absolute(base), ranker)


def run_to_one_output(
    job: Job,
    inputs: list[Path] | None,
    sources: Sequence[Source],
    output: Path,
    writer: type["Writer"],
    quiet: bool,
) -> Tally:
    """Write every source to one file or to standard output."""
    from .stream import matched_keys, pipeline_for, write_output

    to_file = str(output) != STDIN
    around = [
        path for path in inputs or () if to_file and path.resolve() in output.resolve().parents
    ]

    def stamp_if_among_inputs(written: str) -> None:
        if around:
            write_stamp(output, Stamp(str(around[0]), "", job.settings(), job.model, written))

    tally = Tally()
    with progress(None, "documents", quiet) as bar:
        tally.documents = write_output(
            job,
            sources,
            output,
            writer,
            tally.report,
            on_progress=bar.update,
            on_complete=stamp_if_among_inputs,
        )
    tally.matched = matched_keys(pipeline_for(job))
    if to_file:
        remove_drafts([output])
    return tally
