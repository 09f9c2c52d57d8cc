"""``coref-rank convert``, ``evaluate`` and ``train``."""

import json
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from .common import (
    BASE,
    Base,
    CorpusFormat,
    Encoding,
    From,
    Pretrained,
    Quiet,
    SkipBroken,
    progress,
    ranker_settings,
    report_skipped,
    say,
)

Corpus = Annotated[
    Path, typer.Argument(help="A corpus file, or a folder of them.", exists=True, allow_dash=True)
]


def convert(
    corpus: Corpus,
    output: Annotated[Path, typer.Argument(help="The file to write, or - for standard output.")],
    from_: From = None,
    to: Annotated[
        CorpusFormat | None, typer.Option(help="Default: by the output's ending.")
    ] = None,
    encoding: Encoding = None,
    skip_broken: SkipBroken = False,
    quiet: Quiet = False,
) -> None:
    """Convert between CoNLL-2012, CorefUD CoNLL-U, JSON Lines and .spacy.

    \b
    Examples:
      coref-rank convert notes.jsonl notes.spacy
      coref-rank convert ontonotes/train/ train.spacy --from conll --skip-broken
      coref-rank convert train.spacy train.conllu
    """
    from ..corpora.document import BrokenMentions
    from ..corpora.files import format_of, read_corpus, write_corpus

    format = to.value if to else format_of(output)
    if format is None:
        raise typer.BadParameter("the output's name does not tell the format.", param_hint="--to")
    broken = BrokenMentions(skip_broken)
    documents = list(
        progress(read_corpus(corpus, from_ and from_.value, encoding, broken), "documents", quiet)
    )
    if not documents:
        raise ValueError(f"{corpus}: there are no documents in it.")
    write_corpus(output, documents, format)
    report_skipped(broken.skipped)
    if not quiet:
        mentions = sum(len(cluster) for document in documents for cluster in document.clusters)
        say(f"Documents converted: {len(documents)}, with {mentions} mentions.")


def evaluate(
    gold: Corpus,
    predicted: Annotated[
        Path | None,
        typer.Argument(
            help="A second corpus to score. Default: run the model on the raw text.", exists=True
        ),
    ] = None,
    base: Base = BASE,
    pretrained: Pretrained = None,
    singletons: Annotated[
        bool, typer.Option("--singletons", help="Score clusters of one mention too.")
    ] = False,
    speakers: Annotated[
        bool, typer.Option("--speakers", help="Tell the model the corpus's speakers.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON instead of a table.")] = False,
    from_: From = None,
    encoding: Encoding = None,
    skip_broken: SkipBroken = False,
    quiet: Quiet = False,
) -> None:
    """Score a model on a corpus, or one corpus against another.

    \b
    Examples:
      coref-rank evaluate dev.spacy --pretrained my-model
      coref-rank evaluate gold.conll system.conll --json
    """
    from ..corpora.document import BrokenMentions
    from ..corpora.files import read_corpus
    from ..pipeline.evaluation import predictions
    from ..scoring.corpus import corpus_scores, paired, score_table
    from .stream import load_pipeline

    broken, format = BrokenMentions(skip_broken), from_ and from_.value
    documents = list(read_corpus(gold, format, encoding, broken))
    if predicted:
        scores = corpus_scores(
            paired(documents, list(read_corpus(predicted, format, encoding, broken))), singletons
        )
    else:
        nlp = load_pipeline(
            base, ranker_settings(pretrained=pretrained, singletons=singletons or None)
        )
        pairs = predictions(nlp, documents, speakers)
        scores = corpus_scores(progress(pairs, "documents", quiet, len(documents)), singletons)
    report_skipped(broken.skipped)
    print(json.dumps(scores, indent=2) if as_json else score_table(scores))


def train(
    corpus: Corpus,
    output: Annotated[Path, typer.Argument(help="The folder for the weights.", file_okay=False)],
    pretrained: Annotated[str, typer.Option(help="The model to continue from.")] = "fast",
    from_scratch: Annotated[
        bool, typer.Option("--from-scratch", help="Keep only the bundled parser and word tables.")
    ] = False,
    base: Base = BASE,
    epochs: Annotated[int, typer.Option(help="Passes over the corpus.", min=1)] = 10,
    from_: From = None,
    encoding: Encoding = None,
    skip_broken: SkipBroken = False,
) -> None:
    """Train a model on your own corpus, for use with --pretrained.

    \b
    Examples:
      coref-rank train notes.jsonl my-model
      coref-rank train train.spacy my-model --from-scratch --epochs 15
    """
    from spacy.training.initialize import init_nlp
    from spacy.util import load_config

    from ..corpora.document import BrokenMentions
    from ..corpora.files import read_corpus, write_corpus

    broken = BrokenMentions(skip_broken)
    documents = list(read_corpus(corpus, from_ and from_.value, encoding, broken))
    report_skipped(broken.skipped)
    if not any(len(cluster) > 1 for document in documents for cluster in document.clusters):
        raise ValueError(f"{corpus}: no cluster has two mentions, so there is nothing to learn.")
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(Path(folder, "train.spacy"), documents, "spacy")
        overrides = {
            "paths.train": str(Path(folder, "train.spacy")),
            "vars.base": base,
            "vars.epochs": epochs,
            "vars.start": [] if from_scratch else [pretrained],
        }
        if from_scratch:
            overrides["vars.learn_rate"] = 0.002
        nlp = init_nlp(load_config(Path(__file__).parents[1] / "training/own_data.cfg", overrides))
    nlp.get_pipe("coref_ranker").to_disk(output)  # type: ignore[attr-defined]
    say(
        f"Saved to {output}. Use it with --pretrained {output}, "
        f"or config={{'pretrained': {str(output)!r}}}."
    )
