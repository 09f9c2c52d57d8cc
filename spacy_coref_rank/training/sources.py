"""The public corpora: checking their files, and converting them to ``.spacy``."""

import hashlib
import json
import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..corpora import gap
from ..corpora.document import BrokenMentions, Document
from ..corpora.encoding import read_lines, read_text
from ..corpora.files import read_corpus, write_corpus
from ..corpora.penn import add_trees, parse_trees, read_penn
from ..errors import CorpusError

NON_COMMERCIAL = {"essay", "fiction", "letter", "podcast", "whow"}
SPOKEN = {"conversation", "court", "interview", "podcast", "speech", "vlog"}
SPLITS = ("train", "dev", "test")


def data_folder(default: Path) -> Path:
    return Path(os.environ.get("COREF_DATA") or default)


def genre(name: str) -> str:
    """``GUM_news_iodine`` is news."""
    return name.split("_")[1]


def _files(data: Path, pattern: str) -> list[Path]:
    skipped = ("GUM_reddit_", "GENTLE_")  # upstream has them: one blanked out, one out of domain
    return sorted(path for path in data.glob(pattern) if not path.name.startswith(skipped))


def checksums(data: Path, pattern: str) -> dict[str, str]:
    """Line ends are ignored, since git may convert them."""
    return {
        path.relative_to(data).as_posix():
            hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]
        for path in _files(data, pattern)
    }


def verify(data: Path, expected: Path) -> None:
    """``expected`` maps each file's path under ``data`` to its checksum, or to null for any."""
    faults = []
    for name, checksum in json.loads(read_text(expected)).items():
        if not (data / name).is_file():
            faults.append(f"{data / name} is missing")
        elif checksum and checksums(data, name)[name] != checksum:
            faults.append(f"{data / name} is altered")
    if faults:
        more = f"\n... and {len(faults) - 5} more" if len(faults) > 5 else ""
        raise CorpusError(
            "\n".join(faults[:5]) + f"{more}\nRun 'spacy project assets', or set COREF_DATA to a "
            f"folder with these files. For other corpora, give another list than {expected} "
            "with --vars.checksums."
        )


def _gum_splits(data: Path) -> dict[str, list[str]]:
    splits: dict[str, list[str]] = {}
    for section in read_text(data / "gum/splits.md").split("## ")[1:]:
        names = re.findall(r"\* (GUM_\w+)", section)
        splits[section.split()[0]] = [name for name in names if genre(name) != "reddit"]
    return splits


def _gum(data: Path, name: str, broken: BrokenMentions) -> tuple[Document, Document]:
    """A document in the OntoGUM scheme, with the native one as its second layer; and natively."""
    (native,) = read_corpus(data / f"gum/dep/{name}.conllu", broken=broken)
    (onto,) = read_corpus(data / f"gum/coref/ontogum/conllu/{name}.conllu", broken=broken)
    if len(onto.words) != len(native.words):
        raise CorpusError(f"{name}: the OntoGUM and the native file differ in their words")
    trees = data / f"gum/const/{name}.ptb"
    add_trees(native, parse_trees(read_lines(trees), str(trees)))
    native.columns = {"tags": native.columns["tags"]}
    starts = {old[0]: new[0] for old, new in zip(onto.words, native.words, strict=True)}
    ends = {old[1]: new[1] for old, new in zip(onto.words, native.words, strict=True)}
    clusters = [[(starts[start], ends[end]) for start, end in c] for c in onto.clusters]
    return replace(native, clusters=clusters, entities=native.clusters), native


def _corpora(data: Path, broken: BrokenMentions) -> Iterator[tuple[str, list[Document]]]:
    for split, names in _gum_splits(data).items():
        if split in SPLITS:
            both = [_gum(data, name, broken) for name in names]
            yield f"ontogum/{split}", [onto for onto, _ in both]
            yield f"gum-native/{split}", [native for _, native in both]
            if split == "train":
                yield "ontogum/train-commercial", [
                    onto for onto, _ in both if genre(onto.id) not in NON_COMMERCIAL
                ]
    for split in SPLITS:
        names = read_text(data / f"litbank/splits/{split}.ids").split()
        files = [data / "litbank/coref/conll" / f"{Path(name).stem}.conll" for name in names]
        yield f"litbank/{split}", [
            replace(document, coverage="partial")
            for file in files for document in read_corpus(file, broken=broken)
        ]
    for split in ("development", "validation"):
        yield f"gap/{split}", list(gap.read(data / f"gap/gap-{split}.tsv"))
    yield "masc", list(_masc(data))


def _masc(data: Path) -> Iterator[Document]:
    for file in _files(data, "masc-treebank/*.mrg"):
        try:
            yield read_penn(file)
        except CorpusError as error:  # one upstream file has more closing than opening brackets
            print(f"Left out a broken file: {error}", file=sys.stderr)


def convert(data: Path, output: Path, expected: Path) -> None:
    verify(data, expected)
    broken = BrokenMentions(skip=True)
    for name, documents in _corpora(data, broken):
        write_corpus(output / f"{name}.spacy", documents, "spacy")
        print(f"{name}: {len(documents)} documents", file=sys.stderr)
    for error in broken.skipped:
        print(f"Skipped a broken mention: {error}", file=sys.stderr)
