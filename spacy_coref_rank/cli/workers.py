"""Tasks on local processes or on a Dask cluster. Results come as they are ready."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from ..core.errors import missing_extra

T = TypeVar("T")


def _on_one_thread(task: Callable[[], T]) -> T:
    from threadpoolctl import threadpool_limits

    with threadpool_limits(1):
        return task()


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and end with it even if it is killed outright."""

    def wait_and_exit() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=wait_and_exit, daemon=True).start()


def on_processes(tasks: Sequence[Callable[[], T]], workers: int) -> Iterator[T]:
    """Run the tasks on new processes, none of which outlives the iterator."""
    others = set(multiprocessing.active_children())
    context = multiprocessing.get_context("spawn")
    pool = ProcessPoolExecutor(min(workers, len(tasks)), context, _follow_parent)
    try:
        for future in as_completed([pool.submit(_on_one_thread, task) for task in tasks]):
            yield future.result()
    except BrokenProcessPool as error:
        raise OSError(
            "A worker process died, perhaps out of memory. The finished shards are kept: "
            "run the same command again for the rest."
        ) from error
    except BaseException:
        for process in set(multiprocessing.active_children()) - others:
            process.kill()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def on_cluster(
    tasks: Sequence[Callable[[], T]], address: str, if_lost: Callable[[int], T]
) -> Iterator[T]:
    """Run the tasks on Dask. One that kills every worker it gets yields ``if_lost(its index)``.

    Dask gives a lost worker's task to another, so a task must be harmless to repeat.
    """
    try:
        import distributed
    except ImportError as error:
        raise missing_extra("--scheduler", "dask") from error

    # The scheduler unpickles what it is given. A local function is sent as its code and the task
    # as bytes, so that only the workers need this package.
    def coref_rank(payload: bytes) -> Any:
        run, task = pickle.loads(payload)
        return run(task)

    with distributed.Client(address) as client:
        payloads = [pickle.dumps((_on_one_thread, task)) for task in tasks]
        futures = client.map(coref_rank, payloads, pure=False)
        index = {future: i for i, future in enumerate(futures)}
        for future in distributed.as_completed(futures):
            try:
                yield future.result()
            except distributed.KilledWorker:
                yield if_lost(index[future])
            except ImportError as error:
                raise ImportError(
                    f"On a Dask worker: {error}. Every worker needs spacy-coref-rank, "
                    "in the version that this command has."
                ) from error
