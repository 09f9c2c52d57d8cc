"""What many known entries cost: the CPU time with them, over the time without.

    python -m benchmarks.known TEXT [--pretrained NAME] [--entries N] [--rounds N]

The entries are the text's own named entities, which all match, filled up with invented people who
share their given names, so that many matches start and fail.
"""

import argparse
import random
import string
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language

from spacy_coref_rank import Entity, read
from spacy_coref_rank.core.weights import DEFAULT_MODEL
from spacy_coref_rank.pipeline.reading import read_one_of_many

SENTENCES = 200  # that are read as documents of their own


def entries_for(entities: list[Entity], count: int) -> list[dict[str, Any]]:
    """Return the entities as entries, and invented ones up to the count."""
    rng, named = random.Random(0), [entity for entity in entities if entity.is_named]
    entries = [{"name": e.name, "aliases": e.aliases, "type": e.type} for e in named]
    given_names = [entity.name.split()[0] for entity in named] or ["Ann"]
    while len(entries) < count:
        surname = "".join(rng.choices(string.ascii_lowercase, k=7)).title()
        name = f"{rng.choice(given_names)} {surname}"
        entries.append({"name": name, "aliases": [surname, f"Dr. {surname}"], "type": "person"})
    return entries[:count]


def pipeline(**config: Any) -> Language:
    """Return a pipeline that has loaded its weights."""
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("coref_ranker", config=config)
    nlp("Nora bought a lamp. She carried it home.")
    return nlp


def ratio(plain: Callable[[], object], known: Callable[[], object], rounds: int) -> float:
    """Return the least time of the second over that of the first. They take turns."""
    times: tuple[list[float], list[float]] = [], []
    for _ in range(rounds):
        for job, taken in zip((plain, known), times, strict=True):
            start = time.process_time()
            job()
            taken.append(time.process_time() - start)
    return min(times[1]) / min(times[0])


def main() -> None:
    """Print a ratio for each way of giving the entries."""
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("text", type=Path, help="a plain text, such as some chapters of a novel")
    parser.add_argument("--pretrained", default=DEFAULT_MODEL)
    parser.add_argument("--entries", type=int, default=10_000)
    parser.add_argument("--rounds", type=int, default=3)
    args = parser.parse_args()

    text, nlp = args.text.read_text(encoding="utf-8"), pipeline(pretrained=args.pretrained)
    entries = entries_for(read(nlp, text).entities, args.entries)
    knowing = pipeline(pretrained=args.pretrained, known=entries)
    sentences = [" ".join(sentence.split()) for sentence in text.split(". ")[:SENTENCES]]

    def with_new_entries() -> object:
        entries[-1]["id"] = str(time.time())  # so that their index is built again
        return read_one_of_many(nlp, text, known=entries).entities

    jobs = {
        "one text, the entries given to read and indexed anew": (
            lambda: read(nlp, text).entities,
            with_new_entries,
        ),
        "single sentences, the entries in the component": (
            lambda: [nlp(sentence) for sentence in sentences],
            lambda: [knowing(sentence) for sentence in sentences],
        ),
    }
    print(f"{len(text.split()):,} words, {len(entries):,} entries, {args.pretrained}")
    for name, (plain, known) in jobs.items():
        print(f"{ratio(plain, known, args.rounds):.2f}  {name}")


if __name__ == "__main__":
    main()
