"""The step that trains the part ``name_links``: ``python -m workflow.name_links --help``."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise
from pathlib import Path

import numpy as np
import spacy
import typer

from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.core.spans import Offsets
from spacy_coref_rank.core.weights import Part, Weights
from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.names.linking import DOUBTFUL, PART, SURE, LinkClassifier
from spacy_coref_rank.readers.encoding import read_text
from spacy_coref_rank.training.gold import Sample
from spacy_coref_rank.training.name_links import Pair, pairs_of, train_link_classifier
from spacy_coref_rank.training.parsed_corpus import ParsedCorpus

from .sources import data_folder

MAX_DOCUMENTS = 1200  # of each corpus, so that news does not outweigh the other genres
MIN_PAIRS = 50
# An opening bracket of GUM's ``Entity`` attribute. Its eighth field is the Wikipedia title.
_OPENING = re.compile(r"\((\d+)(?:-[^-|()]+){6}(?:-([^|()\s]+))?")


def chains_by_title(document: Document, conllu: str) -> list[list[Offsets]]:
    """Return GUM's own chains, with those that link to one Wikipedia article joined."""
    starts, titles = defaultdict(set), {}
    words = (line for line in conllu.splitlines() if line.partition("\t")[0].isdigit())
    for (start, _), line in zip(document.words, words, strict=True):
        for chain, title in _OPENING.findall(line.rpartition("\t")[2]):
            starts[chain].add(start)
            if title:
                titles[chain] = title
    title_at = {frozenset(starts[chain]): title for chain, title in titles.items()}
    joined: dict[str | int, list[Offsets]] = defaultdict(list)
    for number, chain in enumerate(document.entities):
        joined[title_at.get(frozenset(start for start, _ in chain), number)] += chain
    return list(joined.values())


def _pairs(
    corpora: Sequence[str], gum: Path, weights: Weights, base: str, cache: str
) -> Iterator[Pair]:
    for corpus in corpora:
        examples = ParsedCorpus([corpus], [base], cache=cache)(spacy.blank("en"))
        for sample in map(Sample.of, islice(examples, MAX_DOCUMENTS)):
            gold = sample.gold
            if gold.id.startswith("GUM_"):
                chains = chains_by_title(gold, read_text(gum / f"{gold.id}.conllu"))
            else:
                chains = gold.clusters
            yield from pairs_of(sample, sample.layer(chains), weights)


def report(pairs: Sequence[Pair], classifier: LinkClassifier) -> None:
    """Print how often the pairs are linked, by the rule that forbids them or by their score."""
    groups = defaultdict(list)
    for pair in pairs:
        score = classifier.probability(pair.features)
        bands = pairwise((0, DOUBTFUL, 0.5, SURE, 1))
        band = next(f"scored {low} to {high}" for low, high in bands if score <= high)
        groups[f"forbidden by {pair.conflict}" if pair.conflict else band].append(pair.linked)
    for group, linked in sorted(groups.items()):
        print(f"{group}: {np.mean(linked):.0%} of {len(linked)} pairs are linked")


def main(
    assets: Path,
    output: Path,
    corpora: list[str],
    dev: list[str] = typer.Option([], help="Corpora on which to report the calibration."),  # noqa: B008
    model: str = "fast",
    base: str = "en_core_web_sm",
    cache: str = "corpus/parsed",
) -> None:
    """Train the classifier on the corpora's chains, into the folder OUTPUT.

    The names are those of the tagger in OUTPUT, if it has one, and else of the model's.
    """
    weights, gum = Weights.open(output), data_folder(assets) / "gum/dep"
    weights.put(PART, Part({"weights": {}}, {}))  # the chains stand in for it
    weights.fill(Weights.open(model))
    pairs = list(_pairs(corpora, gum, weights, base, cache))
    if sum(not pair.conflict for pair in pairs) < MIN_PAIRS:
        print(
            f"The corpora have too few related names to fit on, so no {PART}.npz is written. A "
            "model without one borrows the bundled fast model's."
        )
        return
    part = train_link_classifier(pairs)
    write_file(output / f"{PART}.npz", part.to_bytes())
    report(list(_pairs(dev, gum, weights, base, cache)), LinkClassifier(part))


if __name__ == "__main__":
    typer.run(main)
