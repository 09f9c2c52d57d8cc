"""The two steps of ``project.yml`` that make the accurate model. Not a public interface."""

from importlib.util import find_spec
from pathlib import Path

import typer

from ..cli.app import run
from ..core.errors import missing_extra
from ..core.files import write_file
from ..core.weights import Weights
from ..encoder.runtime import require_extra
from ..ranking.heads import Mixing
from ..ranking.rank import ranker_parts
from ..training.tuning.mixing import DevSet, search
from ..training.tuning.recipe import Recipe

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)


@app.command()
def tune(config: Path, folder: Path) -> None:
    """Tune the encoder into FOLDER/heads.npz. An interrupted run goes on from its checkpoint."""
    if not find_spec("torch"):
        raise missing_extra("Tuning the encoder", "tune")
    require_extra()
    from ..training.tuning.export import to_part
    from ..training.tuning.loop import Tuning

    tuning = Tuning(Recipe.from_file(config), folder)
    tuning.run()
    part = to_part(tuning.recipe.shape, tuning.layers, tuning.heads)
    write_file(folder / "heads.npz", part.to_bytes())


@app.command()
def mix(config: Path, folder: Path, fast: str, output: Path) -> None:
    """Join FOLDER/heads.npz to the weights FAST, with the mixing that is best on the dev sets."""
    recipe, weights = Recipe.from_file(config), Weights.open(fast)
    weights.put("heads", (folder / "heads.npz").read_bytes())
    dev = {name: DevSet(source, recipe, weights, folder) for name, source in recipe.dev.items()}
    weights.put("mixing", search(dev, Mixing()).to_part())
    weights.to_disk(output, ranker_parts(weights))


if __name__ == "__main__":
    run(app)
