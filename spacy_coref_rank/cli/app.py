"""The command's entry point. Status 0: done. 1: bad input or a failure. 2: wrong usage."""

import os
import signal
import sys
import threading
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from .chunks import chunks
from .common import say
from .corpus_commands import convert, evaluate, train
from .listing import entities, mentions, quotes
from .resolve import resolve

_SIGNAL_STATUS = 128  # plus the signal's number, as a shell reports it

app = typer.Typer(
    help="English coreference resolution.\n\n\b\nExamples:\n  coref-rank resolve story.txt\n"
    "  coref-rank entities articles/ -o entities.csv\n"
    "  coref-rank convert corpus.conll corpus.spacy\n  coref-rank evaluate corpus.spacy",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (resolve, entities, mentions, quotes, chunks, convert, evaluate, train):
    app.command()(command)


@contextmanager
def _exit_on_signals() -> Iterator[None]:
    """Make a request to stop unwind the stack, which ends the workers and removes the drafts."""
    is_main = threading.current_thread() is threading.main_thread()
    known = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    fatal = [number for number in known if is_main and signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, lambda number, _: sys.exit(_SIGNAL_STATUS + number))
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)


def run(application: typer.Typer, arguments: list[str] | None = None) -> None:
    """Bad input gets one line on standard error, not a traceback."""
    try:
        with _exit_on_signals(), warnings.catch_warnings():
            warnings.showwarning = lambda message, *_, **__: say(f"warning: {message}")
            application(arguments)
    except BrokenPipeError:  # the reader, such as head, has had enough
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(1)
    except (ValueError, OSError, ImportError) as error:
        say(f"error: {error}")
        sys.exit(1)


def main(arguments: list[str] | None = None) -> None:
    """Run ``coref-rank``."""
    run(app, arguments)
