"""The training loop of all three networks: Adam with a decaying rate, and weight averaging."""

from collections.abc import Callable, Iterable

import numpy as np
from thinc.api import Adam, Model
from tqdm import tqdm


def scaled_count(min_count: int, n_rows: int) -> int:
    """Return a feature's minimum count, which is lowered for a small corpus."""
    return min(min_count, 1 + n_rows // 2000)


def optimize(
    model: Model,
    epoch: Callable[[int], Iterable[float]],
    *,
    epochs: int,
    learn_rate: float,
    weight_decay: float = 0.0,
    average: float = 0.0,
    title: str,
) -> None:
    """Train a model. ``epoch`` backpropagates one batch at a time and yields its loss.

    The model ends with the mean of its weights over the last ``average`` share of the epochs.
    """
    optimizer = Adam(learn_rate, L2=weight_decay, grad_clip=0.0, use_averages=False)
    params = [(node, name) for node in model.walk() for name in node.param_names]
    sums, count = [np.zeros_like(node.get_param(name)) for node, name in params], 0
    progress = tqdm(range(epochs), desc=title, unit="epoch")
    for number in progress:
        optimizer.learn_rate = learn_rate * (1 - 0.8 * number / epochs)
        losses = []
        for step, loss in enumerate(epoch(number)):
            model.finish_update(optimizer)
            losses.append(loss)
            if number >= epochs * (1 - average) and step % 10 == 0:
                count += 1
                for total, (node, name) in zip(sums, params, strict=True):
                    total += node.get_param(name)
        progress.set_postfix(loss=f"{np.mean(losses or [0]):.4f}")
    for total, (node, name) in zip(sums, params, strict=True) if count else ():
        node.set_param(name, total / np.float32(count))
