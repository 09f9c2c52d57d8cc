"""The input files: which to take, and the format that each one's name tells."""

from collections.abc import Callable, Iterator
from enum import Enum
from pathlib import Path
from typing import NamedTuple

from ..core.files import STDIN
from ..readers.encoding import without_gz
from ..readers.formats import SUFFIXES
from .common import say


class InputFormat(str, Enum):
    text = "text"
    markdown = "markdown"
    rst = "rst"
    html = "html"
    vtt = "vtt"
    srt = "srt"
    jsonl = "jsonl"
    json = "json"
    csv = "csv"
    tsv = "tsv"


RECORD_FORMATS = ("jsonl", "json", "csv", "tsv")  # a file of any other format is one document
MARKUP_FORMATS = frozenset(SUFFIXES.values())
FORMAT_OF_ENDING = {
    "": "text",
    ".txt": "text",
    ".text": "text",
    **SUFFIXES,
    ".jsonl": "jsonl",
    ".ndjson": "jsonl",
    ".jsonlines": "jsonl",
    ".json": "json",
    ".csv": "csv",
    ".tsv": "tsv",
}
# Formats that we neither read nor write.
FOREIGN_ENDINGS = frozenset(
    ".pdf .doc .docx .odt .rtf .epub .xls .xlsx .ods .ppt .pptx .parquet .arrow .feather .pkl "
    ".pickle .db .sqlite .zip .tar .tgz .bz2 .xz .zst .png .jpg .jpeg .eml .msg "
    ".mbox .mht .mhtml".split()
)
# Programs, and markup that we have no reader for. As prose, their code would be rewritten.
CODE_ENDINGS = frozenset(
    ".adoc .asciidoc .org .tex .ltx .typ .rnw .ipynb .xml .svg .yaml .yml .toml .ini .cfg .css "
    ".py .pyi .js .jsx .mjs .ts .tsx .vue .java .kt .scala .c .h .cc .cpp .hpp .cs .go .rs .rb "
    ".php .pl .lua .swift .r .jl .sh .ps1 .sql .diff .patch".split()
)


class Source(NamedTuple):
    """An input file."""

    path: Path
    name: str  # as the user wrote it; a prose file's id
    relative: Path  # below the argument that it came from

    @classmethod
    def of(cls, path: Path) -> "Source":
        """Return the source for a file that was named itself."""
        return cls(path, "stdin" if str(path) == STDIN else str(path), Path(path.name))

    def format(self, given: str | None) -> str:
        """Return ``given``, or else the format that the name tells; by default it is text."""
        return given or FORMAT_OF_ENDING.get(ending(self.relative), "text")

    @property
    def has_telling_name(self) -> bool:
        """Whether the name settles the format. If not, the content does."""
        return ending(self.relative) in FORMAT_OF_ENDING.keys() - {""}


def ending(path: Path) -> str:
    """Return the ending that tells the format, in lower case."""
    return without_gz(path).suffix.lower()


def find_sources(
    inputs: list[Path], given: str | None, is_left_out: Callable[[Path], bool]
) -> Iterator[Source]:
    """Yield each file that is named, and the files of each folder that are of a known format."""
    from ..corpora.files import files_in

    for path in inputs:
        if str(path) == STDIN or not path.is_dir():
            yield Source.of(path)
            continue
        for file in files_in(path):
            if is_left_out(file):
                continue
            if given or ending(file) in FORMAT_OF_ENDING:
                yield Source(file, str(file), file.relative_to(path))
            else:
                say(f"warning: {file} is left out for its ending; --from takes every file")
