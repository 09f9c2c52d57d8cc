"""The tuning run: its stages, its checkpoints, and its report on the development sets."""

import io
import sys
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from tqdm import tqdm

from ...core.files import atomic
from ...core.weights import Weights
from ...encoder.checkpoint import Checkpoint
from ...encoder.runtime import Transformer
from .heads import Heads
from .layers import Reading, UpperLayers
from .lessons import Corpus, FrozenLayers, Lesson
from .recipe import Recipe, Stage

CHECKPOINT_SECONDS = 60
_WARM_UP_STEPS = 30
_WEIGHT_DECAY = 0.01
_MAX_GRADIENT = 2.0
_PIECES_PER_UNIT_LOSS = 300

Item = tuple[str, int, bool]  # a corpus, one of its documents, and whether that is swapped


class Tuning:
    """A run that keeps its state in ``folder``, and goes on from there if it was interrupted."""

    def __init__(self, recipe: Recipe, folder: Path) -> None:
        torch.manual_seed(recipe.seed)
        torch.set_flush_denormal(True)  # attention is full of tiny numbers, which CPUs are slow on
        self.recipe, shape = recipe, recipe.shape
        self.checkpoint = checkpoint = Checkpoint(shape.encoder)
        self._file = folder / "checkpoint.pt"
        frozen = Transformer(checkpoint, [shape.frozen_layers], int8=True)
        self._frozen = FrozenLayers(frozen, folder / "frozen")
        finder = Weights.open(recipe.finder)
        self._corpora, self._dev = (
            {
                name: Corpus(source, recipe, finder, checkpoint.tokenizer)
                for name, source in sources.items()
            }
            for sources in (recipe.corpora, recipe.dev)
        )
        self.layers = UpperLayers(checkpoint, shape)
        n_channels = 2 * len(shape.tuned_layers) * checkpoint.n_heads
        self.heads = Heads(shape, checkpoint.config["hidden_size"], n_channels, recipe.dropout)
        self._optimizer = torch.optim.AdamW(
            [{"params": self.heads.parameters()}, {"params": self.layers.parameters()}],
            betas=(0.9, 0.99),
            weight_decay=_WEIGHT_DECAY,
            fused=True,
        )
        self._done: dict[str, int] = {}  # by stage, how many of its documents are behind us
        self._readings: dict[Item, Reading] = {}  # while only the heads learn
        if self._file.exists():
            self._restore()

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
        self._done = state["done"]

    def _save(self) -> None:
        buffer = io.BytesIO()
        state = {
            "shape": vars(self.recipe.shape),
            "layers": self.layers.state_dict(),
            "heads": self.heads.state_dict(),
            "optimizer": self._optimizer.state_dict(),
            "random": torch.get_rng_state(),
            "done": self._done,
        }
        torch.save(state, buffer)
        with atomic(self._file) as file:
            file.write(buffer.getvalue())

    def run(self) -> None:
        """Train through the stages that are left."""
        for name, stage in self.recipe.stages.items():
            items = self._items(stage)
            if not self._done:
                self._standardise(items)
            if self._done.get(name, 0) < len(items):
                self._run_stage(name, stage, items)
                self._report(name)

    def _items(self, stage: Stage) -> list[Item]:
        items = [
            (name, *document)
            for name, (start, end) in stage.passes.items()
            for document in self._corpora[name].between(start, end)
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

    def _standardise(self, items: Sequence[Item], n_documents: int = 40) -> None:
        """Let the heads see every dimension at one scale, RoBERTa's outliers too."""
        words = torch.cat([self._fixed_reading(item).words for item in items[:n_documents]])
        self.heads.centre, self.heads.spread = words.mean(0), words.std(0) + 1e-3

    def _batches(self, items: Sequence[Item]) -> Iterator[list[Item]]:
        batch, n_pieces = [], 0
        for item in items:
            batch.append(item)
            n_pieces += self._lesson(item).n_pieces
            if n_pieces >= self.recipe.pieces_per_step:
                yield batch
                batch, n_pieces = [], 0
        if batch:
            yield batch

    def _run_stage(self, name: str, stage: Stage, items: Sequence[Item]) -> None:
        self.heads.train()
        if stage.adapter_rate:
            self._readings.clear()
        done, saved_at, recent_loss = self._done.get(name, 0), time.monotonic(), 0.0
        progress = tqdm(desc=name, total=len(items), initial=done, unit="doc", mininterval=20)
        for batch in self._batches(items[done:]):
            share = float(np.interp(done, [0, len(items)], stage.rate_shares))
            loss = self._step(batch, stage, share)
            self._done[name] = done = done + len(batch)
            recent_loss += (loss - recent_loss) / 30
            progress.set_postfix(loss=f"{recent_loss:.3f}", refresh=False)
            progress.update(len(batch))
            if done == len(items) or time.monotonic() - saved_at > CHECKPOINT_SECONDS:
                self._save()
                saved_at = time.monotonic()
        progress.close()

    def _step(self, batch: Sequence[Item], stage: Stage, share: float) -> float:
        lessons = [self._lesson(item) for item in batch]
        readings = self._read(lessons) if stage.adapter_rate else map(self._fixed_reading, batch)
        losses = [self.heads.loss(*pair) for pair in zip(readings, lessons, strict=True)]
        loss = torch.stack(losses).sum() / _PIECES_PER_UNIT_LOSS
        self._optimizer.zero_grad()
        loss.backward()
        rates = stage.head_rate, stage.adapter_rate
        for group, rate in zip(self._optimizer.param_groups, rates, strict=True):
            steps = int(self._optimizer.state.get(group["params"][0], {}).get("step", 0))
            group["lr"] = rate * share * min(1, (steps + 1) / _WARM_UP_STEPS)
            torch.nn.utils.clip_grad_norm_(group["params"], _MAX_GRADIENT, error_if_nonfinite=True)
        self._optimizer.step()
        return loss.item()

    @torch.no_grad()
    def _report(self, stage: str, n_pieces: int = 15_000) -> None:
        """Print how often the pair head's first choice is right, on a sample of each dev set."""
        self.heads.eval()
        for name, corpus in self._dev.items():
            outcomes, n_read = [], 0
            for number, _ in corpus.between(0, 1):
                lesson = corpus.lesson(number)
                outcomes.append(self._first_choices(lesson))
                if (n_read := n_read + lesson.n_pieces) > n_pieces:
                    break
            right, linked, anaphoric = np.hstack(outcomes).sum(1)
            print(
                f"After {stage}, on {name}: {right / max(linked, 1):.1%} of the links are right, "
                f"and {right / max(anaphoric, 1):.1%} of the anaphors get a right one.",
                file=sys.stderr,
            )

    def _first_choices(self, lesson: Lesson) -> np.ndarray:
        """By mention: whether it is linked rightly, is linked at all, and should be."""
        if not len(lesson.mentions.start):
            return np.zeros((3, 0), bool)
        (reading,), labels = self._read([lesson]), lesson.labels[0]
        links = self.heads.links(self.heads.word_vectors(reading), reading, lesson.mentions)
        same, different = labels.judged_pairs(lesson.mentions)
        antecedents = links.antecedents.numpy()
        judged = np.take_along_axis(same | different, antecedents, 1)
        scores = np.where(judged, links.fine[labels.scheme].numpy(), -np.inf)
        rows = np.arange(len(scores), dtype=np.int64)
        linked = scores.max(1) > 0
        return np.stack(
            [linked & same[rows, antecedents[rows, scores.argmax(1)]], linked, same.any(1)]
        )
