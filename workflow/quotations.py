"""Train the model of turn-taking, which gives quotations their speakers and addressees.

It learns from LitBank's quotations, and from LitBank's whole novels and TNE's news with some of
their tags masked. The clusters come from the model that it is for, so it learns their faults.
"""

import argparse
import hashlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.core.text import PLAIN_QUOTES
from spacy_coref_rank.corpora import tne
from spacy_coref_rank.corpora.litbank_quotations import Excerpt, read_excerpts
from spacy_coref_rank.corpora.masked_tags import news_excerpt, novel_excerpt
from spacy_coref_rank.dialogue.quotations.attribution import (
    MIN_ADDRESSEE_SCORE,
    choose_parties,
    conversations,
)
from spacy_coref_rank.dialogue.quotations.evidence import evidence_of
from spacy_coref_rank.dialogue.quotations.lattice import ADDRESSEE, SPEAKER
from spacy_coref_rank.dialogue.quotations.moves import Moves
from spacy_coref_rank.dialogue.quotations.turn_taking import PART, TurnTaking
from spacy_coref_rank.pipeline.as_saved import PIECE, piece_starts
from spacy_coref_rank.pipeline.coref_ranker import ranker_of
from spacy_coref_rank.readers.encoding import read_text
from spacy_coref_rank.training.quotation_labels import WRONG_CREDIT, Example, example_of
from spacy_coref_rank.training.quotations import train_turn_taking

from .sources import data_folder

N_NOVELS, NOVEL_WORDS = 16, 18_000  # the novels with most tags, and the stretch taken of each
MIN_QUOTATIONS = 3  # of an excerpt of LitBank
MIN_NEWS_MARKS = 4  # quotation marks
HELD_OUT = 4  # with --hold-out, one in so many excerpts and novels is only scored


def litbank_excerpts(data: Path, split: str) -> list[Excerpt]:
    """Return the excerpts of a split that have some dialogue."""
    excerpts = read_excerpts(data / "litbank", split)
    return [excerpt for excerpt in excerpts if len(excerpt.quotations) >= MIN_QUOTATIONS]


def masked_novels(data: Path, n_novels: int) -> list[Excerpt]:
    """Return a stretch of each of the training novels that give the most labels."""
    files = sorted((data / "litbank/original").glob("*.txt"))
    excerpts = [novel_excerpt(file.stem, read_text(file), NOVEL_WORDS) for file in files]
    return sorted(excerpts, key=lambda excerpt: -len(excerpt.masked))[:n_novels]


def masked_news(data: Path) -> list[Excerpt]:
    """Return the training stories that have two quotations and a masked tag."""
    excerpts = map(news_excerpt, tne.read(data / "tne/train-v1.1.jsonl.gz"))
    return [e for e in excerpts if e.masked and e.text.count('"') >= MIN_NEWS_MARKS]


def examples_of(
    nlp: Language, excerpts: Sequence[Excerpt], cache: Path | None
) -> Iterator[Example]:
    """Cluster each excerpt as ``read`` would, and label its conversation."""
    ranker = ranker_of(nlp)
    for excerpt in excerpts:
        text = excerpt.text.translate(PLAIN_QUOTES)
        starts = list(piece_starts(text, PIECE))
        docs = _parsed(nlp, [text[a:b] for a, b in pairwise([*starts, len(text)])], cache)
        analysis = ranker.analyse(docs, one_document=True)
        if not len(analysis.mentions) or not analysis.dialogue:
            continue
        # Without its dialogue, ranking stops short of the attribution that is to be learned.
        dialogue, analysis.dialogue = analysis.dialogue, None
        prediction = ranker.rank(analysis, docs)
        (talk,) = conversations(analysis.words, analysis.mentions, dialogue, Moves(prediction))
        evidence = evidence_of(talk, prediction, analysis.encoding)
        yield example_of(excerpt, talk, evidence, np.array(starts, np.int64))


def _parsed(nlp: Language, pieces: list[str], cache: Path | None) -> list[Doc]:
    digest = hashlib.sha256(repr((nlp.meta["name"], nlp.meta["version"], pieces)).encode())
    file = cache and cache / "quotations" / f"{digest.hexdigest()[:20]}.spacy"
    if file and file.exists():
        return list(DocBin().from_disk(file).get_docs(nlp.vocab))
    docs = list(nlp.pipe(pieces, disable=[ranker_of(nlp).name], batch_size=1))
    if file:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_file(file, DocBin(docs=docs).to_bytes())
    return docs


def report(model: TurnTaking, examples: Sequence[Example]) -> str:
    """Say how many labelled utterances get the right person, under a name or not."""
    counts = np.zeros((2, 3), np.int64)
    for example in examples:
        places = np.cumsum(example.evidence.exists, axis=1) - 1
        chosen = choose_parties(np.where(places > 0, places, -1), model(example.evidence))
        for role, least in ((SPEAKER, 0.0), (ADDRESSEE, MIN_ADDRESSEE_SCORE)):
            for at in np.flatnonzero(example.is_labelled[:, role]).tolist():
                place, score = chosen[role][at]
                is_given = place > 0 and score >= least
                is_right = is_given and example.credit[at, place, role] > 2 * WRONG_CREDIT
                counts[role] += [is_right, is_given, 1]
    return "; ".join(
        f"{role}: {right} right of {given} given, for {total} utterances"
        for role, (right, given, total) in zip(("speakers", "addressees"), counts, strict=True)
        if total
    )


def train_quotations(
    data: Path,
    model: Path,
    base: str,
    output: Path,
    cache: Path | None = None,
    n_novels: int = N_NOVELS,
    hold_out: bool = False,
) -> None:
    """Train on the clusters of the ranker in ``model``, and write into the folder ``output``."""
    nlp = spacy.load(base)
    nlp.add_pipe("coref_ranker", config={"pretrained": str(model)})
    corpora = litbank_excerpts(data, "train"), masked_novels(data, n_novels), masked_news(data)
    litbank, novels, news = (list(examples_of(nlp, excerpts, cache)) for excerpts in corpora)
    held_out = {"LitBank": list(examples_of(nlp, litbank_excerpts(data, "dev"), cache))}
    if hold_out:
        held_out["LitBank"] += litbank[::HELD_OUT]
        held_out["Masked novels"] = novels[2::HELD_OUT]
        del litbank[::HELD_OUT], novels[2::HELD_OUT]
    turn_taking = train_turn_taking(litbank + novels + news)
    output.mkdir(parents=True, exist_ok=True)
    write_file(output / f"{PART}.npz", turn_taking.to_part().to_bytes())
    for name, examples in held_out.items():
        print(f"{name}, held out, where no tag settles it: {report(turn_taking, examples)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the corpora's folder, unless COREF_DATA names it")
    parser.add_argument("model", type=Path, help="a bundled model's name, or a folder")
    parser.add_argument("base")
    parser.add_argument("cache", type=Path, help="the folder that keeps the parses")
    parser.add_argument("output", type=Path, help="the folder to write the part into")
    parser.add_argument("--novels", type=int, default=N_NOVELS, help="how many to learn from")
    parser.add_argument("--hold-out", action="store_true", help="score a quarter of the fiction")
    args = parser.parse_args()
    data = data_folder(args.data)
    train_quotations(
        data, args.model, args.base, args.output, args.cache, args.novels, args.hold_out
    )


if __name__ == "__main__":
    main()
