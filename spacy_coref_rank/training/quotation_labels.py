"""Turn an excerpt's speakers and addressees into labels for a conversation's candidates."""

from collections import Counter, defaultdict
from typing import NamedTuple

import numpy as np

from ..core.arrays import Array
from ..corpora.litbank_quotations import Excerpt
from ..dialogue.quotations.conversation import Conversation
from ..dialogue.quotations.evidence import Evidence
from ..dialogue.quotations.lattice import ADDRESSEE, SPEAKER
from ..dialogue.quotations.people import NOBODY
from ..mentions import schema as s

# What a candidate is worth beside the right one. The first is for the right person under no name,
# where another cluster has the name. The second allows for faults in the labels and the clusters.
UNNAMED_CREDIT, WRONG_CREDIT = 0.2, 0.01
MIN_SHARE_OF_NAMES = 0.2  # of a cluster's, for it to stand for a second entity
_NO_ENTITY = ""


class Example(NamedTuple):
    """One document's evidence, and how right each candidate is."""

    evidence: Evidence
    credit: Array  # shaped as ``evidence.allowed``, and equal to it where nothing is known
    masked: Array  # [utterance]: whether its tag was deleted

    @property
    def is_labelled(self) -> Array:
        """For each utterance and role, whether the label rules out some candidate."""
        return (self.credit != self.evidence.allowed).any(1)


def example_of(excerpt: Excerpt, talk: Conversation, evidence: Evidence, starts: Array) -> Example:
    """Pair an excerpt's labels with predicted clusters, so that the model meets their faults.

    ``starts`` has the character of the excerpt at which each Doc starts. An utterance's addressee
    is known where the excerpt marks a *you* or a vocative in it.
    """
    words, mentions, people = talk.words, talk.mentions, talk.people
    start_char, end_char = (starts[words.piece] + at for at in (words.start_char, words.end_char))
    entities = _entities_of_mentions(excerpt, mentions, start_char, end_char)
    clusters = _clusters_of_entities(entities, talk)
    labels: dict[tuple[int, int], str] = {}
    masked = np.zeros(len(talk), bool)
    for quotation in excerpt.quotations:
        inside = end_char.searchsorted((quotation.start + quotation.end) // 2, side="right")
        if (number := int(talk.utterance_of[inside])) >= 0:
            labels[number, SPEAKER] = quotation.speaker
            masked[number] |= quotation.start in excerpt.masked
    quoted = mentions[talk.quoted]
    addresses = (quoted["kind"] == s.YOU) | (quoted["role"] == s.VOCATIVE)
    rows, numbers = talk.quoted[addresses].tolist(), talk.quoted_in[addresses].tolist()
    for row, number in zip(rows, numbers, strict=True):
        if excerpt.marks_addressees and row in entities:
            labels.setdefault((number, ADDRESSEE), entities[row])
    for number in np.flatnonzero(talk.tag_listener < 0).tolist() if excerpt.is_news else ():
        if number not in numbers:
            labels[number, ADDRESSEE] = _NO_ENTITY
    credit, is_named = evidence.allowed.astype(np.float32), people.is_named[talk.candidates]
    for (number, role), entity in labels.items():
        allowed, candidates = evidence.allowed[number, :, role], talk.candidates[number]
        fits = allowed & np.isin(candidates, clusters.get(entity, []))
        preferred = fits & is_named[number], fits, allowed & (candidates == NOBODY), allowed
        best = next(chosen for chosen in preferred if chosen.any())
        worth = [1, UNNAMED_CREDIT, WRONG_CREDIT]
        credit[number, :, role] = np.select([best, fits, allowed], worth)
    return Example(evidence, credit, masked)


def _entities_of_mentions(
    excerpt: Excerpt, mentions: Array, start_char: Array, end_char: Array
) -> dict[int, str]:
    """Match each mention to the shortest that ends with its head, or the longest that starts so."""
    by_start: dict[int, str] = {}
    by_end: dict[int, str] = {}
    for (start, end), entity in sorted(excerpt.mentions.items(), key=lambda m: m[0][0] - m[0][1]):
        by_end[end] = entity
        by_start.setdefault(start, entity)
    starts, ends = start_char[mentions["start"]].tolist(), end_char[mentions["head"]].tolist()
    found = (by_end.get(end) or by_start.get(at) for at, end in zip(starts, ends, strict=True))
    return {row: entity for row, entity in enumerate(found) if entity}


def _clusters_of_entities(entities: dict[int, str], talk: Conversation) -> dict[str, list[int]]:
    """Give each cluster to the entity of most of its names, or else of most of its mentions.

    An entity also gets the cluster that has most of its names, since two may be one person's.
    """
    mentions, people = talk.mentions, talk.people
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    named: dict[str, Counter[int]] = defaultdict(Counter)
    for row, entity in entities.items():
        if mentions["quote"][row] and s.IS_PARTICIPANT[mentions["kind"][row]]:
            continue
        cluster, is_naming = int(people.cluster[row]), people.is_naming[row]
        votes[cluster][entity] += len(mentions) if is_naming else 1
        if is_naming:
            named[entity][cluster] += 1
    clusters = defaultdict(list)
    for entity, counts in named.items():
        ((cluster, _),) = counts.most_common(1)
        if votes[cluster][entity] >= MIN_SHARE_OF_NAMES * votes[cluster].total():
            clusters[entity].append(cluster)
    for cluster, tally in votes.items():
        clusters[tally.most_common(1)[0][0]].append(cluster)
    return clusters
