"""A progress bar for the steps that take long on one long document."""

import multiprocessing
import sys
from contextvars import ContextVar

from tqdm import tqdm

DELAY = 5.0  # seconds before a bar appears
LEAST_WORDS = 2000  # a shorter text is finished before a bar could help
_HIDDEN = ContextVar("hidden", default=False)


def hide(hidden: bool) -> bool:
    """Hide or show these bars from now on, and return the setting."""
    _HIDDEN.set(hidden)
    return hidden


def _is_watched() -> bool:
    """Return whether standard error is likely to be seen by a person rather than logged."""
    from spacy.util import is_in_jupyter  # the command line's help does not wait for spaCy

    if _HIDDEN.get() or multiprocessing.parent_process():
        return False
    return bool(sys.stderr and sys.stderr.isatty()) or is_in_jupyter()


def word_progress(step: str, n_words: int) -> tqdm:
    """Return a bar that appears in a terminal or a notebook, once the step has taken a while."""
    shown = n_words >= LEAST_WORDS and _is_watched()
    return tqdm(
        desc=step, total=n_words, unit=" words", delay=DELAY, leave=False, disable=not shown
    )
