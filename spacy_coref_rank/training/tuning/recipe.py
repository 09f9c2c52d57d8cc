"""The settings of a tuning run, as ``configs/accurate.cfg`` gives them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ...encoder.pieces import Windowing

# The annotation schemes that the pair head tells apart. The first is the product's own.
SCHEMES = ("ontogum", "gum", "litbank", "tne", "craft")


@dataclass(frozen=True)
class Shape:
    """The encoder and the sizes of what is added to it."""

    encoder: str
    frozen_layers: int
    depth: int
    rank: int
    window: int
    look_back: int
    look_ahead: int
    word_width: int
    edge_width: int
    mention_width: int
    pair_width: int
    pointer_width: int
    antecedents: int

    @property
    def tuned_layers(self) -> range:
        """The numbers of the layers that get adapters."""
        return range(self.frozen_layers + 1, self.depth + 1)

    @property
    def windowing(self) -> Windowing:
        """How documents are cut."""
        return Windowing(self.window, self.look_back, self.look_ahead)


@dataclass(frozen=True)
class Source:
    """A corpus, the scheme that it follows, and how much it counts."""

    path: str
    scheme: str
    weight: float = 1.0
    documents: int | None = None  # only so many of its first are used


@dataclass(frozen=True)
class Stage:
    """A stretch of training, over which the learning rates move from one share to another.

    ``passes`` gives, by corpus, where the stage starts and ends in the corpus's endless sequence
    of passes: [0.5, 2] is the second half of the first pass and all of the second. Every second
    pass has its genders and first names swapped. Without ``adapter_rate`` only the heads learn.
    """

    passes: dict[str, list[float]]
    head_rate: float
    adapter_rate: float = 0.0
    rate_shares: list[float] = field(default_factory=lambda: [1.0, 0.0])
    repeats: int = 1


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a run's result."""

    shape: Shape
    corpora: dict[str, Source]
    stages: dict[str, Stage]  # in running order
    dev: dict[str, Source]
    base: str
    finder: str  # weights whose mention finder proposes the training mentions
    parse_cache: str
    pieces_per_step: int
    dropout: float
    seed: int

    @classmethod
    def from_file(cls, path: Path, overrides: dict[str, Any] | None = None) -> "Recipe":
        """Read a config. ``overrides`` maps dotted names to values, as in ``spacy train``."""
        config = load_config(path, overrides or {}, interpolate=True)
        try:
            return cls(
                Shape(**config["shape"]),
                {name: Source(**source) for name, source in config["corpora"].items()},
                {name: Stage(**config["stages"][name]) for name in sorted(config["stages"])},
                {name: Source(**source) for name, source in config["dev"].items()},
                **config["tuning"],
            )
        except (KeyError, TypeError) as error:
            raise ValueError(f"{path} is no recipe for tuning: {error}") from error
