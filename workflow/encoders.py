"""The steps of ``project.yml`` that make a model with an encoder. Not a public interface."""

from importlib.util import find_spec
from pathlib import Path

import typer
from tqdm import tqdm

from spacy_coref_rank.cli.app import run
from spacy_coref_rank.cli.workers import on_processes
from spacy_coref_rank.core.errors import missing_extra
from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.core.weights import Weights
from spacy_coref_rank.encoder.public import require_extra
from spacy_coref_rank.encoder.sessions import allowed_threads
from spacy_coref_rank.ranking.heads import Mixing
from spacy_coref_rank.ranking.rank import ranker_parts
from spacy_coref_rank.training.tuning.mixing import DevSet, search, with_temperature
from spacy_coref_rank.training.tuning.recipe import Recipe
from spacy_coref_rank.training.tuning.teaching import Shard, shards_of

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def label(config: Path) -> None:
    """Have the recipe's teacher label its texts, on every core. Finished shards are kept."""
    recipe, workers = Recipe.from_file(config), allowed_threads()
    shards = [shard for texts in recipe.taught.values() for shard in shards_of(texts, recipe)]
    left = [shard for shard in shards if not shard.file.exists()]
    results = on_processes(left, workers) if workers > 1 and left else map(Shard.__call__, left)
    for _ in tqdm(results, "Labelling", len(shards), initial=len(shards) - len(left), unit="shard"):
        pass


@app.command()
def tune(config: Path, folder: Path) -> None:
    """Tune the encoder into FOLDER/heads.npz. An interrupted run goes on from its checkpoint."""
    if not find_spec("torch"):
        raise missing_extra("Tuning the encoder", "tune")
    require_extra()
    from spacy_coref_rank.training.tuning.export import to_part
    from spacy_coref_rank.training.tuning.loop import Tuning

    tuning = Tuning(Recipe.from_file(config), folder)
    tuning.run()
    part = to_part(tuning.recipe.shape, tuning.layers, tuning.heads)
    write_file(folder / "heads.npz", part.to_bytes())


@app.command()
def mix(config: Path, folder: Path, output: Path) -> None:
    """Join FOLDER/heads.npz to the recipe's finder and ranker, mixed as is best on the dev sets."""
    recipe = Recipe.from_file(config)
    weights = Weights.open(recipe.finder)
    weights.put("heads", (folder / "heads.npz").read_bytes())
    dev = {
        name: DevSet(source, recipe, weights, folder)
        for name, source in recipe.dev.items()
        if source.weight
    }
    mixing = with_temperature(next(iter(dev.values())), search(dev, Mixing()))
    weights.put("mixing", mixing.to_part())
    weights.to_disk(output, ranker_parts(weights))


if __name__ == "__main__":
    run(app)
