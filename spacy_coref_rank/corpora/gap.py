"""GAP (Webster et al. 2018), in which each passage has one pronoun and two candidate names."""

from collections.abc import Iterator
from pathlib import Path

from ..core.errors import CorpusError
from ..readers.encoding import read_lines
from .document import Document


def read(path: Path) -> Iterator[Document]:
    """Read a GAP file.

    The pronoun's offsets go into ``extra``. A name that it does not refer to is a singleton.
    """
    header: list[str] = []
    for number, line in read_lines(path):
        cells = line.rstrip("\r\n").split("\t")
        if not header:
            header = cells
        elif line.strip():
            try:
                row = dict(zip(header, cells, strict=True))
                at = {
                    name: (int(row[f"{name}-offset"]), int(row[f"{name}-offset"]) + len(row[name]))
                    for name in ("Pronoun", "A", "B")
                }
                right = [name for name in "AB" if row[f"{name}-coref"].upper() == "TRUE"]
            except (ValueError, KeyError) as error:
                raise CorpusError.at(path, number, f"not a GAP row ({error})") from None
            clusters = [sorted(at[name] for name in ["Pronoun", *right])]
            clusters += [[at[name]] for name in "AB" if name not in right]
            yield Document(
                row["ID"],
                row["Text"],
                sorted(clusters),
                coverage="pairs",
                extra={"pronoun": at["Pronoun"]},
            )
