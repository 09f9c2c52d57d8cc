"""A progress bar for the steps that take long on one long document."""

import multiprocessing
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from spacy.util import is_in_jupyter
from tqdm import tqdm

DELAY = 5.0  # seconds before a bar appears
LEAST_WORDS = 2000  # fewer are done before a bar could help
_HIDDEN = ContextVar("hidden", default=False)


@contextmanager
def hidden(hide: bool = True) -> Iterator[None]:
    """Show none of these bars within the block."""
    token = _HIDDEN.set(hide)
    try:
        yield
    finally:
        _HIDDEN.reset(token)


def _is_watched() -> bool:
    """Whether a person is likely to see standard error, rather than a log."""
    if _HIDDEN.get() or multiprocessing.parent_process():
        return False
    return bool(sys.stderr and sys.stderr.isatty()) or is_in_jupyter()


def word_progress(step: str, n_words: int) -> tqdm:
    """Return a bar that appears in a terminal or a notebook, once the step has taken a while."""
    shown = n_words >= LEAST_WORDS and _is_watched()
    return tqdm(
        desc=step, total=n_words, unit=" words", delay=DELAY, leave=False, disable=not shown
    )
