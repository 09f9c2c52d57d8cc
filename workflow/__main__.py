"""The steps of ``project.yml`` that are not ``spacy train``. Not a public interface."""

import json
from pathlib import Path

import spacy
import typer

from spacy_coref_rank.cli.app import run
from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.corpora.files import write_corpus
from spacy_coref_rank.training.parsed_corpus import ParsedCorpus

from . import raw_texts, reproduce, sources, tables
from .drills import drills
from .replacements import calibrate
from .teaching import labelled_by
from .word_tables import build_word_tables

# Folders of training/ and of the package. In this order, a later one's part replaces an earlier's.
BUNDLED_AS = {
    "fast": "fast",
    "taught": "fast",
    "names": "fast",
    "generic-you": "fast",
    "kernels": "kernels",
}
# What a model with an encoder has of its own. Its other parts are those of fast.
OWN_PARTS = {
    "balanced": ("heads", "mixing", "replacements", "quotations", "follow_ups", "context"),
    "accurate": ("heads", "mixing", "replacements"),
}

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


def _checked_data(assets: Path, checksums: Path) -> Path:
    data = sources.data_folder(assets)
    if data == assets:
        sources.unpack(assets, checksums)
    sources.verify(data, checksums)
    return data


@app.command()
def check(assets: Path, checksums: Path, output: Path) -> None:
    """Verify the data, and record its checksums so that the later steps rerun when it changes."""
    data = _checked_data(assets, checksums)
    found = {
        name: sources.checksum(data / name)
        for name in json.loads(checksums.read_text(encoding="utf-8"))
    }
    write_file(output, json.dumps(found, indent=0).encode())


@app.command()
def convert(assets: Path, checksums: Path, output: Path) -> None:
    """Convert the corpora to .spacy."""
    sources.convert(_checked_data(assets, checksums), output)


@app.command()
def texts(assets: Path, checksums: Path, output: Path) -> None:
    """Cut the unlabelled texts into passages, with a file for each kind."""
    for kind, passages in raw_texts.read_kinds(_checked_data(assets, checksums)):
        write_corpus(output / f"{kind}.jsonl", passages, "jsonl")


@app.command(name="drills")
def write_drills(count: int, output: Path) -> None:
    """Generate the drills."""
    write_corpus(output, drills(count), "spacy")


@app.command()
def lexicon(assets: Path, vectors: str, output: Path) -> None:
    """Build the word tables, which a model keeps as its part ``lexicon``."""
    if not spacy.util.is_package(vectors) and not Path(vectors).is_dir():
        raise OSError(
            f"Training needs {vectors}. Run 'make setup-training', or: "
            f"python -m spacy download {vectors}"
        )
    weights = Weights()
    weights.put("lexicon", build_word_tables(sources.data_folder(assets) / "lexicons", vectors))
    weights.to_disk(output, ["lexicon"])


@app.command()
def export(trained: Path, output: Path, parts: list[str]) -> None:
    """Copy some parts of a trained pipeline into a folder of weights."""
    Weights.open(trained).to_disk(output, parts)


@app.command()
def gather(output: Path, files: list[Path]) -> None:
    """Copy files into a folder."""
    for file in files:
        write_file(output / file.name, file.read_bytes())


@app.command()
def teach(
    teacher: str, base: str, cache: str, max_words: int, output: Path, corpora: list[str]
) -> None:
    """Label the texts of the corpora with the clusters of the model TEACHER."""
    write_corpus(output, labelled_by(teacher, corpora, base, cache, max_words), "spacy")


@app.command()
def replacements(
    model: Path, base: str, cache: str, corpora: list[str], least_right: float = 0.83
) -> None:
    """Fit the scores of a model's replacements, on corpora that it was not trained on."""
    calibrate(str(model), corpora, base, cache, model, least_right)


@app.command()
def bundle(training: Path, models: Path) -> None:
    """Copy what has been trained into the package."""
    for name, target in BUNDLED_AS.items():
        gather(models / target, sorted((training / name).glob("*.npz")))
    for name, parts in OWN_PARTS.items():
        files = sorted((training / name).glob("*.npz"))
        gather(models / name, [file for file in files if file.stem in parts])


@app.command()
def score_parser(model: Path, base: str, cache: str, corpora: list[str]) -> None:
    """Labelled bracket scores, from gold tokens and sentences."""
    nlp = spacy.blank("en")
    nlp.add_pipe("constituency_parser", config={"pretrained": str(model)})
    for corpus in corpora:
        scores = nlp.evaluate(list(ParsedCorpus([corpus], [base], ["tokens"], cache)(nlp)))
        print(corpus, *(f"{x.upper()} {100 * scores[f'brackets_{x}']:.1f}" for x in "prf"))


@app.command()
def rahman_ng(model: Path, test: str, base: str, cache: str, output: Path) -> None:
    """Score one of Rahman and Ng's systems."""
    reproduce.score_with_gold_mentions(model, test, base, cache, output)


@app.command()
def kong_zhou(
    domain: str, configs: Path, corpus: Path, base: str, cache: str, folds: int, output: Path
) -> None:
    """Cross-validate Kong and Zhou's systems in one domain."""
    (chosen,) = (name for name in reproduce.DOMAINS if name.startswith(domain))
    corpora = [str(corpus / f"{split}.spacy") for split in sources.SPLITS]
    reproduce.cross_validate(configs, corpora, base, cache, chosen, folds, output)


@app.command(name="tables")
def write_tables(folder: Path, output: Path) -> None:
    """Write the papers' tables."""
    text = (
        f"## Rahman and Ng\n\n{tables.rahman_ng(folder)}\n"
        f"## Kong and Zhou\n\n{tables.kong_zhou(folder)}"
    )
    write_file(output, text.encode())
    print(text)


if __name__ == "__main__":
    run(app)
