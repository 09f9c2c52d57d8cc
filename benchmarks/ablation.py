"""Train the fast ranker without each of its parts, and score it on the development sets."""

import sys
from pathlib import Path
from typing import Any

import spacy
from spacy.training.initialize import init_nlp

from spacy_coref_rank.corpora.files import read_corpus
from workflow.sources import data_folder

from .accuracy import conll, gap_scores, predicted

CLUSTER_FEATURES = (
    "^(cluster_|salience|subjects|first_kind|first_name_fit|turns_since|holds|place_of_first)"
)
ROWS: dict[str, dict[str, Any]] = {
    "everything": {},
    "no tree kernel": {"anaphoricity": None},
    "no paths": {"without": ["^paths"]},
    "no cluster features": {"members": 0, "without": [CLUSTER_FEATURES]},
}


def main(names: list[str]) -> None:
    corpora = [
        list(read_corpus(Path("corpus/ontogum/dev.spacy"))),
        list(read_corpus(Path("corpus/ontogum/unseen.spacy"))),
        list(read_corpus(Path("corpus/litbank/dev.spacy"))),
    ]
    print("| Ranker | OntoGUM dev | Unseen genres | LitBank dev | GAP validation |")
    print("| --- " * 5 + "|")
    for name in names or ROWS:
        config = spacy.util.load_config(Path("configs/ranker.cfg"), interpolate=True)
        trainers = config["initialize"]["components"]["coref_ranker"]["trainers"]
        trainers["ranker"].update(ROWS[name], networks=1)
        nlp = spacy.load(config["vars"]["base"])
        nlp.add_pipe("coref_ranker", source=init_nlp(config))
        scores = [conll(predicted(nlp, documents)) for documents in corpora]
        scores.append(
            next(gap_scores(nlp, data_folder(Path("assets")) / "gap/gap-validation.tsv"))[1]
        )
        print(f"| {name} |", " | ".join(f"{score:.1f}" for score in scores), "|", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
