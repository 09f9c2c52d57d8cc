"""Train the constituency parser on trees over the base pipeline's own dependencies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

import numpy as np

from ..core.arrays import Array, chunks, softmax
from ..core.weights import Weights
from ..learning.classifier import FeatureClassifier
from ..learning.features import Templates, Vocabulary
from ..learning.layers import Bags
from ..syntax.labels import PUNCTUATION
from ..syntax.parser import TEMPLATES, candidates
from .gold import Sample
from .loop import optimize, scaled_count
from .settings import ParserSettings


def _gold_chains(sample: Sample) -> dict[tuple[int, int], str]:
    """Return the unary chain of labels over each span, without the punctuation at its edges."""
    gold, words = sample.gold, sample.words
    chars = np.array(
        [(gold.words[p.start][0], gold.words[p.end - 1][1]) for p in gold.phrases], np.int64
    )
    content = np.flatnonzero(~PUNCTUATION[words.tag])
    first, last = (content.searchsorted(edge) for edge in words.at_chars(*chars.T))
    chains = defaultdict(list)
    for phrase, low, high in zip(gold.phrases, first, last, strict=True):
        if low < high:
            chains[content[low], content[high - 1] + 1].append(phrase.label)
    return {span: "+".join(dict.fromkeys(labels)) for span, labels in chains.items()}


class ParserTrainer(ParserSettings):
    """Trains the constituency parser."""

    def __call__(self, samples: Sequence[Sample], weights: Weights) -> None:
        templates, keys, labels = Templates(TEMPLATES), [], []
        for sample in samples:
            if sample.gold.phrases:
                gold = _gold_chains(sample)
                for atoms in candidates(sample.words):
                    start, end = atoms.rows["first"], atoms.rows["last"] + 1
                    keys.append(templates.keys(atoms))
                    labels += [gold.get(span, "") for span in zip(start, end, strict=True)]
        if not any(labels):
            raise ValueError(
                "The parser needs a corpus with constituency trees, and this has none."
            )
        min_count = scaled_count(self.min_count, len(labels))
        counts = Counter(label for label in labels if label)
        chains = sorted(chain for chain in counts if counts[chain] >= min(10, min_count))
        column = {chain: i for i, chain in enumerate(chains, 1)}
        # A rare chain is taught as its lowest label.
        targets = np.array(
            [column.get(label) or column.get(label.split("+")[-1], 0) for label in labels], np.int64
        )
        vocabulary = Vocabulary.count(keys, min_count)
        classifier = FeatureClassifier(
            TEMPLATES, vocabulary, self.width, len(chains) + 1, self.dropout
        ).randomised()
        rows: Array = np.concatenate([vocabulary.rows(batch) for batch in keys])

        def epoch(_: int) -> Iterator[float]:
            order = np.random.permutation(len(rows))
            for chunk in chunks(len(order), self.batch_size):
                batch = order[chunk]
                scores, backprop = classifier.model.begin_update(Bags.of_rows(rows[batch]))
                gradient, right = (
                    softmax(scores),
                    (np.arange(len(batch), dtype=np.int64), targets[batch]),
                )
                loss = -np.log(gradient[right] + 1e-9).mean()
                gradient[right] -= 1
                backprop(gradient / len(batch))
                yield loss

        optimize(
            classifier.model,
            epoch,
            epochs=self.epochs,
            learn_rate=self.learn_rate,
            average=0.35,
            title="Constituency parser",
        )
        weights.put("parser", classifier.to_part(chains=chains))
