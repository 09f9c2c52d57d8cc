"""A record of the options that the decoder weighed, from which the network is trained."""

from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..core.jit import step
from .options import Options

NO_CLUSTER, UNJUDGED = -1, -2  # in place of a mention's gold cluster

ENTRY = np.dtype(
    [
        *((name, np.int32) for name in ("mention", "nearest", "anchor")),  # NULL has -1 for two
        # Its compared members: of the mention's gold cluster, of any, and not UNJUDGED.
        *((name, np.int32) for name in ("hits", "marked", "judged")),
        ("n_ids", np.int32),
        ("score", np.float32),
    ]
)


class Log(NamedTuple):
    """The allowed options of the wanted mentions. A mention whose link is forced has none."""

    gold: Array  # [mention]: its gold cluster
    wanted: Array  # bool [mention]
    sizes: Array  # the numbers of entries and of ids in use
    entries: Array  # ENTRY
    ids: Array  # int32: each entry's features in turn
    dense: Array  # float32 [entry, dense input]


@step
def keep(k: int, options: Options, dense: Array, log: Log) -> None:
    """Append mention k's options to the log."""
    table, offsets = options.table, options.offsets
    for o in range(options.sizes[0] if log.wanted[k] and table[0].allowed else 0):
        if table[o].allowed:
            entry = log.entries[log.sizes[0]]
            entry.mention, entry.score = k, options.scores[o]
            entry.nearest, entry.anchor = (table[o].nearest, table[o].anchor) if o else (-1, -1)
            entry.hits = entry.marked = entry.judged = 0
            for pair in range(table[o].first_pair, table[o].end_pair):
                gold = log.gold[options.members[pair]]
                entry.hits += (gold >= 0) & (gold == log.gold[k])
                entry.marked += gold >= 0
                entry.judged += gold != UNJUDGED
            entry.n_ids = offsets[o + 1] - offsets[o]
            for i in range(entry.n_ids):
                log.ids[log.sizes[1] + i] = options.ids[offsets[o] + i]
            for column in range(dense.shape[1]):
                log.dense[log.sizes[0], column] = dense[o, column]
            log.sizes[0] += 1
            log.sizes[1] += entry.n_ids


class Recorder:
    """Collects a whole document's log, for which the decoder pauses now and then."""

    STRETCH = 128  # mentions

    def __init__(self, gold: Array, wanted: Array) -> None:
        self.gold, self.wanted = gold, wanted
        self._parts: list[tuple[Array, Array, Array]] = []

    def start(self, options: Options, n_dense: int) -> Log:
        """Allocate a log for one stretch of mentions."""
        n_entries = self.STRETCH * len(options.table)
        self._log = Log(
            self.gold,
            self.wanted,
            np.zeros(2, np.int64),
            np.empty(n_entries, ENTRY),
            np.empty(self.STRETCH * len(options.ids), np.int32),
            np.empty((n_entries, n_dense), np.float32),
        )
        return self._log

    def __call__(self, k: int, options: Options) -> None:
        log, (n, n_ids) = self._log, self._log.sizes
        self._parts.append((log.entries[:n].copy(), log.ids[:n_ids].copy(), log.dense[:n].copy()))
        log.sizes[:] = 0

    def result(self) -> tuple[Array, Array, Array]:
        """Return all entries, their features and their dense inputs."""
        entries, ids, dense = map(np.concatenate, zip(*self._parts, strict=True))
        return entries, ids, dense
