"""Corpus files of any format: finding, reading and atomic writing."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from ..core.errors import CorpusError
from ..core.files import STDIN, atomic
from ..readers.encoding import read_lines, source_name
from . import conll2012, conllu, docs, jsonl
from .document import BrokenMentions, Document

FORMATS = ("conll", "conllu", "jsonl", "spacy")
_READERS = {"conll": conll2012.read, "conllu": conllu.read, "jsonl": jsonl.read}


def format_of(path: Path) -> str | None:
    """By the file's ending; OntoNotes' ``.v4_gold_conll`` and the like are CoNLL-2012."""
    suffix = path.suffix.lower()[1:]
    if suffix.endswith("conll"):
        return "conll"
    return "jsonl" if suffix in ("ndjson", "jsonlines") else suffix if suffix in FORMATS else None


def files_in(folder: Path) -> list[Path]:
    """All files below a folder but hidden ones, sorted."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def read_corpus(
    path: Path,
    format: str | None = None,
    encoding: str | None = None,
    broken: BrokenMentions | None = None,
) -> Iterator[Document]:
    """The documents of a file, or of a folder's files of a known format."""
    if path.is_dir():
        files = [
            file for file in files_in(path) if format_of(file) in ([format] if format else FORMATS)
        ]
        if not files:
            raise CorpusError(
                f"{path}: no file here ends in .{', .'.join([format] if format else FORMATS)}"
            )
        for file in files:
            yield from read_corpus(file, format, encoding, broken)
        return
    format = format or format_of(path)
    if format == "spacy":
        yield from docs.read(path)
    elif format in _READERS:
        yield from _READERS[format](
            read_lines(path, encoding), source_name(path), broken or BrokenMentions()
        )
    elif str(path) != STDIN and not path.exists():
        raise CorpusError(f"{path}: No such file or directory")
    else:
        raise CorpusError(
            f"{source_name(path)}: the name does not tell the format. "
            f"Pass --from with one of {', '.join(FORMATS)}."
        )


def text_writer(format: str) -> Callable[[Document], str]:
    if format == "jsonl":
        return jsonl.write
    write = conllu.Writer() if format == "conllu" else conll2012.write
    return lambda document: write(docs.tokenized(document))


def write_corpus(path: Path, documents: Iterable[Document], format: str) -> None:
    with atomic(path) as file:
        if format == "spacy":
            file.write(docs.to_bytes(documents))
        else:
            write = text_writer(format)
            file.writelines(write(document).encode() for document in documents)
