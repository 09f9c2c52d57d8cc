"""The tuning run: its stages, its checkpoints, and its report on the development sets."""

import io
import sys
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from tqdm import tqdm

from ...core.files import write_file
from ...core.weights import Weights
from ...encoder.checkpoint import Checkpoint
from .dev_scores import f_score, link_counts, name_counts
from .distillation import Teacher
from .frozen_layers import FrozenLayers
from .heads import Heads
from .layers import Reading, TunedLayers
from .lessons import GoldLessons, Lesson, Lessons
from .losses import gold_loss
from .recipe import Recipe, Stage
from .teaching import TaughtLessons

CHECKPOINT_SECONDS = 60
LEAST_GAIN = 0.15  # points on the development sets, below which a stage's rounds end
_WARM_UP_STEPS = 30
_WEIGHT_DECAY = 0.01
_MAX_GRADIENT = 2.0
_PIECES_PER_UNIT_LOSS = 300
_DOCUMENTS_TO_START = 40
_DEV_PIECES = 40_000  # of each development set

Item = tuple[str, int, bool]  # a corpus, one of its documents, and whether that is swapped


class Tuning:
    """A run that keeps its state in ``folder``, and goes on from there if it was interrupted."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        torch.manual_seed(recipe.seed)
        torch.set_flush_denormal(True)  # attention is full of tiny numbers, which CPUs are slow on
        self.recipe, shape = recipe, recipe.shape
        self.checkpoint = checkpoint = Checkpoint(shape.encoder)
        self._file = folder / "checkpoint.pt"
        self._frozen = FrozenLayers(checkpoint, shape.frozen_layers, folder / "frozen")
        finder, tokenizer = Weights.open(recipe.finder), checkpoint.tokenizer
        gold, self._dev = (
            {name: GoldLessons(source, recipe, finder, tokenizer) for name, source in sets.items()}
            for sets in (recipe.corpora, recipe.dev)
        )
        taught = {name: TaughtLessons(t, recipe, tokenizer) for name, t in recipe.taught.items()}
        self._corpora: dict[str, Lessons] = {**gold, **taught}
        self.layers = TunedLayers(checkpoint, shape)
        n_channels = 2 * len(shape.attention_layers) * checkpoint.n_heads
        self.heads = Heads(shape, checkpoint.config["hidden_size"], n_channels, recipe.dropout)
        self._teacher = None
        if recipe.teacher is not None:
            self._teacher = Teacher(Weights.open(recipe.teacher).part("heads"), shape)
        self._optimizer = torch.optim.AdamW(
            [{"params": self.heads.parameters()}, {"params": self.layers.parameters()}],
            betas=(0.9, 0.99),
            weight_decay=_WEIGHT_DECAY,
            fused=True,
        )
        # By each round of a stage: how many of its documents are behind us, and its score on dev.
        self._done: dict[str, int] = {}
        self.scores: dict[str, float] = {}
        self._readings: dict[Item, Reading] = {}  # while only the heads learn
        if self._file.exists():
            self._restore()
        elif recipe.start is not None:
            self._load(recipe.start)

    def _load(self, weights: str) -> None:
        arrays = Weights.open(weights).part("heads").arrays
        try:
            self.layers.load_adapters(arrays)
            self.heads.load_arrays(arrays)
        except (KeyError, RuntimeError) as error:
            raise ValueError(f"{weights} does not have the recipe's [shape]: {error}") from error

    def _restore(self) -> None:
        state = torch.load(self._file, weights_only=True)
        if state["shape"] != vars(self.recipe.shape):
            raise ValueError(
                f"{self._file} is from a run with another [shape]. Delete it to start anew."
            )
        self.layers.load_state_dict(state["layers"])
        self.heads.load_state_dict(state["heads"])
        self._optimizer.load_state_dict(state["optimizer"])
        torch.set_rng_state(state["random"])
        self._done, self.scores = state["done"], state["scores"]

    def _save(self) -> None:
        buffer = io.BytesIO()
        state = {
            "shape": vars(self.recipe.shape),
            "layers": self.layers.state_dict(),
            "heads": self.heads.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "random": torch.get_rng_state(),
            "done": self._done,
            "scores": self.scores,
        }
        torch.save(state, buffer)
        write_file(self._file, buffer.getvalue())

    def run(self) -> None:
        """Train through the stages that are left."""
        passed: Counter[str] = Counter()
        for name, stage in self.recipe.stages.items():
            best = -np.inf
            for number in range(1, stage.rounds + 1):
                round_name = f"{name}, round {number}" if stage.rounds > 1 else name
                if round_name not in self.scores:
                    self._run_round(round_name, stage, self._items(stage, passed))
                passed.update(stage.passes)
                if self.scores[round_name] < best + LEAST_GAIN:
                    break
                best = self.scores[round_name]

    def _items(self, stage: Stage, passed: Counter[str]) -> list[Item]:
        items = [
            (name, *document)
            for name, passes in stage.passes.items()
            for document in self._corpora[name].between(passed[name], passed[name] + passes)
        ]
        random = np.random.default_rng(self.recipe.seed)
        return [items[i] for _ in range(stage.repeats) for i in random.permutation(len(items))]

    def _lesson(self, item: Item) -> Lesson:
        name, number, swap = item
        return self._corpora[name].lesson(number, swap)

    def _read(self, lessons: Sequence[Lesson]) -> list[Reading]:
        state = self._frozen([view for lesson in lessons for view in lesson.views])
        return self.layers(torch.from_numpy(state), [lesson.views for lesson in lessons])

    def _fixed_reading(self, item: Item) -> Reading:
        if item not in self._readings:
            with torch.no_grad():
                ((words, attention, in_window),) = self._read([self._lesson(item)])
            self._readings[item] = Reading(words.half(), attention.half(), in_window)
        words, attention, in_window = self._readings[item]
        return Reading(words.float(), attention.float(), in_window)

    def _start(self, items: Sequence[Item]) -> None:
        """Let the heads see every dimension at one scale, RoBERTa's outliers too."""
        readings = [self._fixed_reading(item) for item in items]
        words = torch.cat([reading.words for reading in readings])
        self.heads.centre, self.heads.spread = words.mean(0), words.std(0) + 1e-3
        if self._teacher:
            self._teacher.start(self.heads, readings, [self._lesson(item) for item in items])

    def _batches(self, items: Sequence[Item]) -> Iterator[dict[int, Lesson]]:
        """Yield each step's lessons, by their places in ``items``."""
        batch, n_pieces = {}, 0
        for place, item in enumerate(items):
            batch[place] = self._lesson(item)
            n_pieces += batch[place].n_pieces
            if n_pieces >= self.recipe.pieces_per_step:
                yield batch
                batch, n_pieces = {}, 0
        if batch:
            yield batch

    def _run_round(self, name: str, stage: Stage, items: Sequence[Item]) -> None:
        if not self._done and self.recipe.start is None:
            self._start(items[:_DOCUMENTS_TO_START])
        self.heads.train()
        if stage.encoder_rate:
            self._readings.clear()
        done, saved_at, recent_loss = self._done.get(name, 0), time.monotonic(), 0.0
        progress = tqdm(desc=name, total=len(items), initial=done, unit="doc", mininterval=20)
        left = items[done:]
        for batch in self._batches(left):
            lessons = list(batch.values())
            if stage.encoder_rate:
                readings = self._read(lessons)
            else:
                readings = [self._fixed_reading(left[place]) for place in batch]
            share = float(np.interp(done, [0, len(items)], stage.rate_shares))
            loss = self._step(readings, lessons, stage, share)
            self._done[name] = done = done + len(batch)
            recent_loss += (loss - recent_loss) / 30
            progress.set_postfix(loss=f"{recent_loss:.3f}", refresh=False)
            progress.update(len(batch))
            if done == len(items) or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self._save()
                saved_at = time.monotonic()
        progress.close()
        self.scores[name] = self._report(name)
        self._save()

    def _loss(self, reading: Reading, lesson: Lesson) -> Tensor:
        if self._teacher and lesson.teacher is not None:
            return self._teacher.loss(self.heads, reading, lesson)
        return gold_loss(self.heads, reading, lesson)

    def _step(
        self, readings: Sequence[Reading], lessons: Sequence[Lesson], stage: Stage, share: float
    ) -> float:
        loss = torch.stack(list(map(self._loss, readings, lessons))).sum() / _PIECES_PER_UNIT_LOSS
        self._optimizer.zero_grad()
        loss.backward()
        rates = stage.head_rate, stage.encoder_rate
        for group, rate in zip(self._optimizer.param_groups, rates, strict=True):
            steps = int(self._optimizer.state.get(group["params"][0], {}).get("step", 0))
            group["lr"] = rate * share * min(1, (steps + 1) / _WARM_UP_STEPS)
            torch.nn.utils.clip_grad_norm_(group["params"], _MAX_GRADIENT, error_if_nonfinite=True)
        self._optimizer.step()
        return loss.item()

    @torch.no_grad()
    def _report(self, stage: str) -> float:
        """Print the heads' own F1 on each development set, and return the links' weighted mean."""
        self.heads.eval()
        total = 0.0
        for name, corpus in self._dev.items():
            counts, n_read = np.zeros((2, 3)), 0
            for number, _ in corpus.between(0, 1):
                lesson = corpus.lesson(number)
                (reading,) = self._read([lesson])
                counts += [
                    count(self.heads, reading, lesson) for count in (link_counts, name_counts)
                ]
                if (n_read := n_read + lesson.n_pieces) > _DEV_PIECES:
                    break
            figures = zip(("links", "names"), counts, strict=True)
            scores = ", ".join(f"{what} {f_score(row):.1f}" for what, row in figures if row.any())
            print(f"After {stage}, F1 on {name}: {scores}", file=sys.stderr)
            total += self.recipe.dev[name].weight * f_score(counts[0])
        return total / max(sum(source.weight for source in self.recipe.dev.values()), 1)
