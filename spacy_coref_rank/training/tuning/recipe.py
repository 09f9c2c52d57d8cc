"""The settings of a tuning run, as ``configs/teacher.cfg`` and its like give them."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from spacy.util import load_config

from ...encoder.pieces import Windowing

# The annotation schemes that the pair head tells apart. The first is the product's own.
SCHEMES = ("ontogum", "gum", "litbank", "tne")


@dataclass(frozen=True)
class Shape:
    """The encoder and the sizes of what is added to it.

    With a ``rank``, the tuned layers learn adapters of that rank, and only those are shipped.
    With none, they learn all their weights, and the whole encoder is shipped. Such an encoder
    also learns each word's case and the paragraph breaks, which its tokenizer may drop.
    """

    encoder: str
    frozen_layers: int
    depth: int
    rank: int | None
    window: int
    look_back: int
    look_ahead: int
    word_width: int
    edge_width: int
    mention_width: int
    pair_width: int
    pointer_width: int
    name_width: int
    antecedents: int
    attention_from: int | None = None  # the first layer whose attention the pair head reads

    def __post_init__(self) -> None:
        if self.rank is None and self.frozen_layers:
            raise ValueError("An encoder without adapters cannot have frozen layers.")
        if self.rank is not None and self.attention_from is not None:
            raise ValueError("With adapters, the attention of all tuned layers is read.")

    @property
    def tuned_layers(self) -> range:
        """The numbers of the layers that learn."""
        return range(self.frozen_layers + 1, self.depth + 1)

    @property
    def attention_layers(self) -> range:
        """The numbers of the layers whose attention the pair head reads."""
        return range(self.attention_from or self.frozen_layers + 1, self.depth + 1)

    @property
    def windowing(self) -> Windowing:
        """How documents are cut."""
        return Windowing(self.window, self.look_back, self.look_ahead)


@dataclass(frozen=True)
class Source:
    """A corpus, the scheme that its links follow if it has any, and how much they count."""

    path: str
    scheme: str | None = None
    weight: float = 1.0
    documents: int | None = None  # only so many of its first are used


@dataclass(frozen=True)
class Texts:
    """A corpus whose texts the teacher labels, and how many of their words at most."""

    path: str
    words: int


@dataclass(frozen=True)
class Stage:
    """A stretch of training, over which the learning rates move from one share to another.

    ``passes`` says how often it reads each corpus, going on from where the stage before stopped.
    Every second pass over a gold corpus has its genders and first names swapped. Without
    ``encoder_rate`` only the heads learn. ``repeats`` goes over the same documents again, whereas
    ``rounds`` runs the stage anew, up to so many times, until the development score stops rising.
    """

    passes: dict[str, float]
    head_rate: float
    encoder_rate: float = 0.0
    rate_shares: list[float] = field(default_factory=lambda: [1.0, 0.0])
    repeats: int = 1
    rounds: int = 1


@dataclass(frozen=True)
class Recipe:
    """Everything that decides a run's result."""

    shape: Shape
    corpora: dict[str, Source]
    taught: dict[str, Texts]
    stages: dict[str, Stage]  # in running order
    dev: dict[str, Source]
    base: str
    finder: str  # weights whose mention finder proposes the training mentions
    parse_cache: str
    pieces_per_step: int
    dropout: float
    seed: int
    teacher: str | None = None  # weights whose heads label ``taught``, and are the start of ours
    label_cache: str = "corpus/labelled"
    start: str | None = None  # weights of the same shape, whose adapters and heads are tuned on

    def __post_init__(self) -> None:
        if self.taught and self.teacher is None:
            raise ValueError("[taught] needs a teacher in [tuning].")
        if self.start is not None and self.shape.rank is None:
            raise ValueError("Only an encoder with adapters can have a start in [tuning].")
        if both := set(self.corpora) & set(self.taught):
            raise ValueError(f"{min(both)} names a corpus in both [corpora] and [taught].")
        for name, stage in self.stages.items():
            if unknown := set(stage.passes) - set(self.corpora) - set(self.taught):
                raise ValueError(f"The stage {name} reads {min(unknown)}, which is not listed.")

    @classmethod
    def from_file(cls, path: Path, overrides: dict[str, Any] | None = None) -> "Recipe":
        """Read a config. ``overrides`` maps dotted names to values, as in ``spacy train``."""
        config = load_config(path, overrides or {}, interpolate=True)
        try:
            return cls(
                Shape(**config["shape"]),
                {name: Source(**source) for name, source in config["corpora"].items()},
                {name: Texts(**texts) for name, texts in config.get("taught", {}).items()},
                {name: Stage(**config["stages"][name]) for name in sorted(config["stages"])},
                {name: Source(**source) for name, source in config["dev"].items()},
                **config["tuning"],
            )
        except (KeyError, TypeError, ValueError) as error:
            raise ValueError(f"{path} is no recipe for tuning: {error}") from error
