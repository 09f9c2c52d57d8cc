"""The errors that bad input raises. Each is a ValueError."""

from pathlib import Path


class WeightsError(ValueError):
    """Weights are missing, damaged or in a newer format."""


class CorpusError(ValueError):
    """An input file cannot be read as it stands."""

    @classmethod
    def at(cls, source: str | Path, line: int, cause: str) -> "CorpusError":
        return cls(f"{source}:{line}: {cause}")


def missing_extra(feature: str, extra: str) -> ImportError:
    return ImportError(
        f"{feature} needs the '{extra}' extra. Install it with: "
        f'pip install "spacy-coref-rank[{extra}]" (in a clone: pip install ".[{extra}]")'
    )
