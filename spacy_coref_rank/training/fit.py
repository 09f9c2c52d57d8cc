"""Fit a component by running its trainers in turn, and report what it could not learn."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Sequence

from ..core.weights import Weights
from .gold import FITS_NO_TOKENS, MATCHES_NO_CANDIDATE, Sample

Trainer = Callable[[Sequence[Sample], Weights], None]
N_EXAMPLES, EXAMPLE_LENGTH = 5, 60  # mentions; characters


def fit(
    weights: Weights, samples: Sequence[Sample], trainers: Iterable[Trainer], start: Iterable[str]
) -> None:
    """Run the trainers, after taking the missing parts from the models that ``start`` names."""
    for source in start:
        other = Weights.open(source)
        other.require_any()
        weights.fill(other)
    weights.fill(Weights.open("fast"), ("lexicon", "parser"))
    for trainer in trainers:
        trainer(samples, weights)


def report_lost_mentions(samples: Sequence[Sample], weights: Weights) -> None:
    """Say how many gold mentions the model cannot get right, and why."""
    losses: Counter[str] = Counter()
    total, examples = 0, []
    for sample in {sample.gold.text: sample for sample in samples}.values():
        lost = sample.lost_mentions(sample.analysis(weights).spans._asdict())
        losses.update(cause for cause, _ in lost)
        total += len(sample.chains.start)
        for cause, (start, end) in lost[:1]:
            words = sample.gold.text[start:end][:EXAMPLE_LENGTH]
            examples.append(f"  {sample.gold.id} {[start, end]} {words!r} {cause}")
    print(
        f"Of {total} gold mentions, {losses[FITS_NO_TOKENS]} fit no tokens (the tokens around them "
        f"are used) and {losses[MATCHES_NO_CANDIDATE]} match no candidate (they cannot be learned)."
        + (" For example:" if examples else ""),
        *examples[:N_EXAMPLES],
        sep="\n",
        file=sys.stderr,
    )
