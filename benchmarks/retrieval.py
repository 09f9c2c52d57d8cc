"""Whether chunks that stand alone are easier to find: ``python -m benchmarks.retrieval assets``.

The documents of one half are cut into chunks, which share one index. A question is answered if one
of the best five chunks holds its answer. docs/retrieval.md describes the method.
"""

import argparse
import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from spacy.language import Language
from tqdm import tqdm

from spacy_coref_rank import read
from spacy_coref_rank.core.arrays import Array
from spacy_coref_rank.core.files import write_file
from spacy_coref_rank.core.spans import Offsets
from spacy_coref_rank.core.weights import DEFAULT_MODEL
from spacy_coref_rank.output.context import with_line
from spacy_coref_rank.output.cutting import cut
from spacy_coref_rank.pipeline.reading import Reading
from workflow.long_texts import cached_pipeline
from workflow.sources import data_folder
from workflow.tables import markdown

from .collection import Source, read_half
from .search import MiniLm, bm25

SIZES = (400, 1000)  # the most characters in a chunk
TOP = 5  # chunks that a search returns
SAMPLES = 10_000
PLAIN, TITLE = "plain", "title"
VERSIONS = (PLAIN, TITLE, "`replace`", "`context`", "title and `context`")
_RESULTS = re.compile(r"(?<=<!-- results -->\n).*(?=<!-- end of results -->)", re.DOTALL)

Search = Callable[[Sequence[str], Sequence[str]], Array]
# For each search and size, the number of questions that were answered, as [version, document].
Hits = dict[tuple[str, int], Array]


class Chunk(NamedTuple):
    document: int
    place: Offsets
    texts: tuple[str, ...]  # one for each of VERSIONS


def versions(source: Source, reading: Reading, start: int, end: int) -> tuple[str, ...]:
    """Return a chunk's text in each of ``VERSIONS``, with the settings that the guide gives."""
    plain, title = reading.text[start:end], f"{source.title}\n"
    persons = (1, 2, 3) if source.kind == "meeting" else (3,)
    replaced = reading.chunk(start, end, persons=persons).text
    in_context = with_line(reading.context_line(start, end), plain)
    return plain, title + plain, replaced, in_context, title + in_context


def cut_all(nlp: Language, sources: Sequence[Source]) -> dict[int, list[Chunk]]:
    """Return the chunks of all documents at each size."""
    chunks: dict[int, list[Chunk]] = {size: [] for size in SIZES}
    for number, source in enumerate(tqdm(sources, "Reading", leave=False, disable=None)):
        reading = read(nlp, source.text, source.format)
        for size in SIZES:
            places = cut(reading.mapped, reading.starts, size)
            chunks[size] += [Chunk(number, at, versions(source, reading, *at)) for at in places]
    return chunks


def holds(place: Offsets, answer: Offsets) -> bool:
    """Return whether a chunk and an answer share at least half of the shorter of the two."""
    shared = min(place[1], answer[1]) - max(place[0], answer[0])
    return 2 * shared >= min(place[1] - place[0], answer[1] - answer[0])


def count_hits(search: Search, sources: Sequence[Source], chunks: Sequence[Chunk]) -> Array:
    """Return the number of questions that were answered, as [version, document]."""
    asked = [(number, q) for number, source in enumerate(sources) for q in source.questions]
    hits = np.zeros((len(chunks[0].texts), len(sources)), np.int64)
    for version, row in enumerate(hits):
        scores = search([q.text for _, q in asked], [chunk.texts[version] for chunk in chunks])
        best = np.argsort(-scores, axis=1, kind="stable")[:, :TOP].tolist()
        for (number, question), found in zip(asked, best, strict=True):
            places = [chunks[i].place for i in found if chunks[i].document == number]
            row[number] += any(holds(at, answer) for at in places for answer in question.answers)
    return hits


def gain(hits: Array, rival: Array, questions: Array) -> str:
    """Return the gain in points of recall, with a 95% interval from resampling the documents."""
    drawn = np.random.default_rng(0).integers(len(hits), size=(SAMPLES, len(hits)))
    more = 100 * (hits - rival)
    low, high = np.percentile(more[drawn].sum(1) / questions[drawn].sum(1), [2.5, 97.5])
    return f"{more.sum() / questions.sum():+.1f} ({low:+.1f} to {high:+.1f})".replace("-", "−")


def _recall(hits: Array, questions: Array) -> str:
    return f"{100 * hits.sum() / questions.sum():.1f}"


def _gains(hits: Hits, mean: Array, questions: Array) -> Iterator[list[str]]:
    """Yield a row for each text that is ours, against the two that are not."""
    named = {f"{search}, {size}": table for (search, size), table in hits.items()}
    for setting, table in {**named, "mean": mean}.items():
        for version, row in zip(VERSIONS[2:], table[2:], strict=True):
            yield [setting, version, *(gain(row, rival, questions) for rival in table[:2])]


def report(hits: Hits, sources: Sequence[Source], pretrained: str) -> str:
    """Return the results as Markdown."""
    questions = np.array([len(source.questions) for source in sources], np.int64)
    kinds = np.array([source.kind for source in sources], object)
    mean = np.mean(list(hits.values()), axis=0)
    recalls = [
        [f"{search}, {size}", *(_recall(row, questions) for row in table)]
        for (search, size), table in hits.items()
    ]
    recalls.append(["mean", *(_recall(row, questions) for row in mean)])
    by_kind = [
        [kind, questions[own].sum(), *(_recall(row[own], questions[own]) for row in mean)]
        for kind in dict.fromkeys(kinds)
        for own in [kinds == kind]
    ]
    return "\n".join(
        [
            f"Recall at {TOP} for {questions.sum()} questions on {len(sources)} documents, with "
            f"the `{Path(pretrained).name}` model:\n",
            markdown(["Search, chunk size", *VERSIONS], recalls),
            "The gains in points, with 95% intervals:\n",
            markdown(
                ["Search, chunk size", "Text", "Over plain", "Over the title"],
                _gains(hits, mean, questions),
            ),
            "The mean of the four settings, by the kind of document:\n",
            markdown(["Kind", "Questions", *VERSIONS], by_kind),
        ]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the corpora's folder, unless COREF_DATA names it")
    parser.add_argument("--half", choices=("tune", "test"), default="test")
    parser.add_argument("--base", default="en_core_web_sm")
    parser.add_argument("--pretrained", default=DEFAULT_MODEL)
    parser.add_argument("--cache", type=Path, default=Path("corpus/parsed/long"))
    parser.add_argument("--write", type=Path, metavar="PAGE", help="a page to put the results in")
    args = parser.parse_args()
    page = args.write and args.write.read_text(encoding="utf-8")
    if args.write and not _RESULTS.search(page):
        parser.error(f"{args.write} has no <!-- results --> and <!-- end of results --> lines.")
    args.cache.mkdir(parents=True, exist_ok=True)
    sources = list(read_half(data_folder(args.data), args.half))
    searches: dict[str, Search] = {"BM25": bm25, "MiniLM": MiniLm(args.cache / "vectors.sqlite")}
    chunks = cut_all(cached_pipeline(args.base, args.pretrained, args.cache), sources)
    hits = {
        (name, size): count_hits(search, sources, chunks[size])
        for name, search in searches.items()
        for size in SIZES
    }
    results = report(hits, sources, args.pretrained)
    print(results)
    if args.write:
        write_file(args.write, _RESULTS.sub(lambda _: f"\n{results}\n", page).encode())


if __name__ == "__main__":
    main()
