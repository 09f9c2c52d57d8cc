"""Corpus files of any format: finding, reading and atomic writing."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from pathlib import Path

from ..core.errors import CorpusError
from ..core.files import STDIN, atomic
from ..readers.encoding import Line, TextFile, raise_error, read_lines, source_name, without_gz
from ..readers.size import MAX_CHARACTERS
from . import conll2012, conllu, docs, jsonl
from .document import BrokenMentions, Document
from .json_records import read_objects

FORMATS = ("conll", "conllu", "jsonl", "spacy")
# The rows of a CoNLL document whose text is as long as a text may be.
MAX_ROWS, MAX_ROW_CHARACTERS = MAX_CHARACTERS // 5, MAX_CHARACTERS * 10
_READERS = {"conll": conll2012.read, "conllu": conllu.read}


def format_of(path: Path) -> str | None:
    """Tell the format by the ending before any ``.gz``. ``.v4_gold_conll`` is CoNLL-2012 too."""
    suffix = without_gz(path).suffix.lower()[1:]
    if suffix.endswith("conll"):
        return "conll"
    if suffix in ("ndjson", "jsonlines"):
        return "jsonl"
    return suffix if suffix in FORMATS else None


def files_in(folder: Path) -> list[Path]:
    """Return all files below a folder but hidden ones, sorted."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.is_file()
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def corpus_files(path: Path, format: str | None = None) -> list[Path]:
    """Return the file itself, or a folder's files of the given or of any known format.

    Where a folder has a file both gzipped and unpacked, the gzipped copy is left out.
    """
    if not path.is_dir():
        return [path]
    formats = [format] if format else FORMATS
    files = [
        file
        for file in files_in(path)
        if format_of(file) in formats
        and (without_gz(file) == file or not without_gz(file).exists())
    ]
    if not files:
        raise CorpusError(f"{path}: no file here ends in .{', .'.join(formats)}")
    return files


def read_corpus(
    path: Path,
    format: str | None = None,
    encoding: str | None = None,
    broken: BrokenMentions | None = None,
    *,
    predicted: bool = False,
) -> Iterator[Document]:
    """Stream the documents of a file, or of a folder's files of a known format.

    With ``predicted``, the clusters that ``resolve`` added to a record count, and not its own.
    """
    broken = broken or BrokenMentions()
    for file in corpus_files(path, format):
        source, is_json = source_name(file), without_gz(file).suffix.lower() == ".json"
        chosen = format or ("jsonl" if is_json else format_of(file))
        if chosen == "spacy":
            yield from docs.read(file)
        elif chosen == "jsonl":
            for number, record in read_objects(TextFile(file, encoding), not is_json, raise_error):
                record = jsonl.with_predicted_clusters(record) if predicted else record
                yield jsonl.corpus_document(record, source, number, broken)
        elif chosen in _READERS:
            yield from _conll_documents(chosen, read_lines(file, encoding), source, broken)
        elif str(file) != STDIN and not file.exists():
            raise CorpusError(f"{file}: No such file or directory")
        else:
            raise CorpusError(
                f"{source}: the name does not tell the format. "
                f"Pass --from with one of {', '.join(FORMATS)}."
            )


def _conll_documents(
    format: str, lines: Iterable[Line], source: str, broken: BrokenMentions
) -> Iterator[Document]:
    rows = characters = 0  # since the last document

    def limited() -> Iterator[Line]:
        nonlocal rows, characters
        for number, line in lines:
            rows, characters = rows + 1, characters + len(line)
            if rows > MAX_ROWS or characters > MAX_ROW_CHARACTERS:
                limit = f"{MAX_ROWS:,} lines or {MAX_ROW_CHARACTERS:,} characters"
                raise CorpusError.at(source, number, f"the document passes the limit of {limit}")
            yield number, line

    for document in _READERS[format](limited(), source, broken):
        rows = characters = 0
        yield document


def write_corpus(path: Path, documents: Iterable[Document], format: str) -> None:
    """Write the documents to one file, which is gzipped if its name ends in ``.gz``."""
    is_packed = without_gz(path) != path
    with (
        atomic(path) as target,
        gzip.GzipFile("", "wb", fileobj=target, mtime=0)
        if is_packed
        else nullcontext(target) as file,
    ):
        if format == "spacy":
            file.write(docs.to_bytes(documents))
        elif format == "jsonl":
            file.writelines(jsonl.write(document).encode() for document in documents)
        else:
            write = conllu.Writer() if format == "conllu" else conll2012.write
            file.writelines(write(docs.tokenized(document)).encode() for document in documents)
