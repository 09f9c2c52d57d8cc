"""The errors that bad input raises. Each is a ValueError."""

from pathlib import Path


class WeightsError(ValueError):
    """Weights are missing, damaged or in a newer format."""


class ArrayError(ValueError, IndexError):
    """An array has a type, a shape or an index that the compiled loops cannot work with."""


class CorpusError(ValueError):
    """An input file cannot be read as it stands."""

    @classmethod
    def at(cls, source: str | Path, line: int, cause: str) -> "CorpusError":
        """Return an error whose message starts with the file and line."""
        return cls(f"{source}:{line}: {cause}")


def require_fit(condition: object, what: str) -> None:
    """Raise an ``ArrayError`` that says what was expected, unless the condition holds."""
    if not condition:
        raise ArrayError(f"Expected {what}.")


def missing_extra(feature: str, extra: str) -> ImportError:
    """Return an error that names the extra that a feature needs, and how to install it."""
    return ImportError(
        f"{feature} needs the '{extra}' extra. Install it with: "
        f'pip install "spacy-coref-rank[{extra}]" (in a clone: pip install ".[{extra}]")'
    )
