"""``coref-rank convert``, ``evaluate`` and ``train``."""

import json
import tempfile
from collections.abc import Iterator
from enum import Enum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from .common import (
    BASE,
    Base,
    CorpusFormat,
    Encoding,
    From,
    KnownFile,
    Pretrained,
    Quiet,
    SkipBroken,
    progress,
    protect_inputs,
    ranker_settings,
    report_skipped,
    say,
)
from .job import UserFiles
from .runs import note_unmatched

if TYPE_CHECKING:
    from ..corpora.document import BrokenMentions, Document

Corpus = Annotated[
    Path, typer.Argument(help="A corpus file, or a folder of them.", exists=True, allow_dash=True)
]


class Match(str, Enum):
    """When a predicted mention counts as a gold one."""

    exact = "exact"
    head = "head"


def _documents(
    corpus: Path,
    format: CorpusFormat | None,
    encoding: str | None,
    broken: "BrokenMentions",
    quiet: bool = True,
    predicted: bool = False,
) -> "list[Document]":
    from ..corpora.files import read_corpus

    read = read_corpus(corpus, format and format.value, encoding, broken, predicted=predicted)
    documents = list(progress(read, "documents", quiet))
    if not any(document.text for document in documents):
        raise ValueError(f"{corpus}: there are no documents in it.")
    return documents


def _report(broken: "BrokenMentions") -> None:
    report_skipped(broken.skipped)
    for rule, places in broken.notes.items():
        more = f" (and in {len(places) - 1} more places)" if len(places) > 1 else ""
        say(f"note: {places[0]}: {rule}{more}")


def _report_left_out(documents: "list[Document]") -> None:
    names = {name for document in documents for name in document.extra}
    names |= {"coverage" for document in documents if document.coverage != "full"}
    if names:
        say(
            f"note: CoNLL-2012 has no place for {', '.join(map(repr, sorted(names)))}; "
            "the other three formats keep such fields"
        )


def _output_format(output: Path, given: CorpusFormat | None, hint: str) -> str:
    from ..corpora.files import FORMATS, format_of

    format = given.value if given else format_of(output)
    if format is None:
        raise typer.BadParameter(
            f"the output's name does not tell the format; end it in .{', .'.join(FORMATS)}.",
            param_hint=hint,
        )
    return format


def _protect(output: Path, corpora: list[Path], format: CorpusFormat | None, hint: str) -> None:
    from ..corpora.files import corpus_files

    files = (file for path in corpora for file in corpus_files(path, format and format.value))
    protect_inputs(output, files, hint)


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
    from ..corpora.files import write_corpus

    format = _output_format(output, to, "--to")
    _protect(output, [corpus], from_, "OUTPUT")
    broken = BrokenMentions(skip_broken)
    documents = _documents(corpus, from_, encoding, broken, quiet)
    write_corpus(output, documents, format)
    _report(broken)
    if format == "conll":
        _report_left_out(documents)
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
    known: KnownFile = None,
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
    match: Annotated[
        Match, typer.Option(help="Match mentions by their exact span, or by head as CorefUD does.")
    ] = Match.exact,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            help="Write the predicted clusters into the gold corpus's own tokens and sentences, "
            "for an official scorer.",
            dir_okay=False,
        ),
    ] = None,
) -> None:
    """Score a model on a corpus, or one corpus against another.

    \b
    Examples:
      coref-rank evaluate dev.spacy --pretrained my-model
      coref-rank evaluate gold.conll system.conll --json
      coref-rank evaluate gold.conllu --match head -o system.conllu
    """
    from ..corpora.alignment import on_whole_words, respaced
    from ..corpora.docs import tokenized
    from ..corpora.document import BrokenMentions
    from ..corpora.files import write_corpus
    from ..scoring.corpus import corpus_scores, paired, score_table

    if known and predicted:
        raise typer.BadParameter("no model is run on a second corpus.", param_hint="--known")
    if output:
        format = _output_format(output, None, "--output")
        protect_inputs(output, [known])
        _protect(output, [gold, predicted] if predicted else [gold], from_, "--output")
    broken = BrokenMentions(skip_broken)
    documents = _documents(gold, from_, encoding, broken)
    if predicted:
        pairs = paired(documents, _documents(predicted, from_, encoding, broken, predicted=True))
    else:
        from ..pipeline.evaluation import predictions
        from .stream import load_pipeline, matched_keys

        files = UserFiles(known=known).settings()
        settings = ranker_settings(pretrained=pretrained, singletons=singletons or None, **files)
        nlp = load_pipeline(base, settings)
        found = predictions(nlp, documents, speakers)
        pairs = list(progress(found, "documents", quiet, len(documents)))
        if known:
            note_unmatched(known, matched_keys(nlp))
    _report(broken)
    if output:
        pairs = [(key, on_whole_words(respaced(ours, tokenized(key)))) for key, ours in pairs]
    if match is Match.head:
        if output:
            _note_missing_heads(gold, documents, format)
        pairs = list(_with_heads(pairs, base))
    if output:
        write_corpus(output, [ours for _, ours in pairs], format)
        if not any(key.clusters for key, _ in pairs):
            say(f"Wrote {output}. {gold} has no clusters to score against.")
            return
    scores = corpus_scores(pairs, singletons, match.value)
    print(json.dumps(scores, indent=2) if as_json else score_table(scores))


def _note_missing_heads(gold: Path, documents: "list[Document]", format: str) -> None:
    from ..corpora.alignment import has_heads

    if format != "conllu":
        say("note: only CoNLL-U holds the mentions' heads; end --output in .conllu for them")
    elif not all(map(has_heads, documents)):
        say(
            f"note: {gold} does not mark every mention's head, and the CorefUD scorer would take "
            "first words. For a key with the heads used here, run: "
            f"coref-rank evaluate {gold} {gold} --match head -o key.conllu"
        )


def _with_heads(
    pairs: "list[tuple[Document, Document]]", base: str
) -> "Iterator[tuple[Document, Document]]":
    """The base pipeline parses a gold document in which a head could not be found otherwise."""
    import spacy

    from ..corpora.alignment import has_heads
    from ..pipeline.evaluation import with_heads

    nlp = None
    for gold, predicted in pairs:
        if "heads" not in gold.columns and not (has_heads(gold) and has_heads(predicted)):
            nlp = nlp or spacy.load(base)
            gold, predicted = with_heads(nlp, gold, predicted)
        yield gold, predicted


def train(
    corpus: Corpus,
    output: Annotated[Path, typer.Argument(help="The folder for the weights.", file_okay=False)],
    pretrained: Annotated[
        str | None, typer.Option(help="The model to continue from. Default: balanced.")
    ] = None,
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

    from ..core.weights import DEFAULT_MODEL, check_destination
    from ..corpora.document import BrokenMentions
    from ..corpora.files import write_corpus

    check_destination(output)
    broken = BrokenMentions(skip_broken)
    documents = _documents(corpus, from_, encoding, broken)
    _report(broken)
    if not any(len(cluster) > 1 for document in documents for cluster in document.clusters):
        raise ValueError(f"{corpus}: no cluster has two mentions, so there is nothing to learn.")
    with tempfile.TemporaryDirectory() as folder:
        write_corpus(Path(folder, "train.spacy"), documents, "spacy")
        overrides = {
            "paths.train": str(Path(folder, "train.spacy")),
            "vars.base": base,
            "vars.epochs": epochs,
            "vars.start": [] if from_scratch else [pretrained or DEFAULT_MODEL],
        }
        if from_scratch:
            overrides["vars.learn_rate"] = 0.002
        nlp = init_nlp(load_config(Path(__file__).parents[1] / "training/own_data.cfg", overrides))
    nlp.get_pipe("coref_ranker").to_disk(output)  # type: ignore[attr-defined]
    say(
        f"Saved to {output}. Use it with --pretrained {output}, "
        f"or config={{'pretrained': {str(output)!r}}}."
    )
