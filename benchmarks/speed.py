"""Speed and memory beside the base pipeline: ``python -m benchmarks.speed corpus [FIGURE ...]``.

Each figure is measured in a new process, on one thread. Run nothing else meanwhile.
"""

import argparse
import gc
import json
import os
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path
from typing import Any

import psutil
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

import spacy_coref_rank
from spacy_coref_rank.corpora.files import read_corpus

BASE = "en_core_web_sm"
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
WARM_UP = 'Nora Hale bought a lamp. "I like it," she said. Tom and his sister sold theirs.'
Rows = Iterator[tuple[str, ...]]  # a row's name, and its cells

# The tables' headings. Each column has one unit.
TIME = "Texts | Base, words/s | With coreference, words/s | Time ratio"
STAGES = "Stage | Documents, % of base | One call a sentence, % of base"
START = "First result | Base, s | With coreference, s | Added, s"
GROWTH = "Comparison | Base, ratio | Coreference, ratio"
MEMORY = "Memory | Base, MiB | With coreference, MiB | Added, MiB"
FIGURES: dict[str, tuple[str, Callable[[Path], Rows]]] = {}


def figure(table: str) -> Callable[[Callable[[Path], Rows]], None]:
    return lambda measure: FIGURES.update({measure.__name__: (table, measure)})


def instruction_set() -> str:
    """The widest vector instructions that this machine's processor has."""
    from numpy._core._multiarray_umath import __cpu_features__ as features

    names = {"AVX512F": "AVX-512", "AVX2": "AVX2", "NEON": "NEON"}
    return next((name for feature, name in names.items() if features.get(feature)), "other")


def texts(corpus: Path, *names: str) -> list[str]:
    return [d.text for name in names for d in read_corpus(corpus / f"{name}.spacy")]


def sentences(corpus: Path) -> list[str]:
    return [
        d.text[d.words[words[0]][0] : d.words[words[-1]][1]]
        for d in read_corpus(corpus / "ontogum/dev.spacy")
        for words in d.sentence_ranges()
    ]


def pipeline(**config: str) -> Language:
    nlp = spacy.load(BASE)
    nlp.add_pipe("coref_ranker", config=config)
    nlp(WARM_UP)
    return nlp


def timed(work: Callable[[], object], clock: Callable[[], float] = time.process_time) -> float:
    start = clock()
    work()
    return clock() - start


def drain(nlp: Language, batch: Sequence[str], **options: int) -> None:
    for _ in nlp.pipe(batch, **options):  # type: ignore[call-overload]
        pass


def call_each(nlp: Language, batch: Sequence[str]) -> None:
    for text in batch:
        nlp(text)


def resident() -> float:
    return psutil.Process().memory_info().rss / 2**20


def peak(work: Callable[[], object]) -> float:
    """The most resident memory during the work, in MiB, sampled every 2 ms."""
    samples, worker = [resident()], threading.Thread(target=work)
    worker.start()
    while worker.is_alive():
        samples.append(resident())
        time.sleep(0.002)
    return max(samples)


def side_by_side(
    name: str, nlp: Language, inputs: list[str], size: int, run: Callable[..., None] = drain
) -> Rows:
    """The base pipeline and ours take turns on each ``size`` texts."""
    base, seconds = spacy.load(BASE), [0.0, 0.0]
    base(WARM_UP)
    for batch in minibatch(inputs, size):
        for i, each in enumerate((base, nlp)):
            seconds[i] += timed(partial(run, each, batch))
    words = sum(len(text.split()) for text in inputs)
    yield name, *(f"{words / total:,.0f}" for total in seconds), f"{seconds[1] / seconds[0]:.2f}"


@figure(TIME)
def documents(corpus: Path) -> Rows:
    yield from side_by_side("Documents", pipeline(), texts(corpus, "ontogum/dev"), 4)


@figure(TIME)
def batched(corpus: Path) -> Rows:
    yield from side_by_side("Sentences, in batches", pipeline(), sentences(corpus)[:1000], 250)


@figure(TIME)
def single(corpus: Path) -> Rows:
    inputs = sentences(corpus)[::3][:500]
    yield from side_by_side("Sentences, one call each", pipeline(), inputs, 20, call_each)


@figure(TIME)
def accurate(corpus: Path) -> Rows:
    if not find_spec("tokenizers"):
        print("The figure `accurate` needs the extra of that name.", file=sys.stderr)
        return
    inputs = texts(corpus, "ontogum/dev")[::4]
    yield from side_by_side("Documents, `accurate`", pipeline(pretrained="accurate"), inputs, 4)


@figure(STAGES)
def stages(corpus: Path) -> Rows:
    nlp = pipeline()
    ranker = nlp.remove_pipe("coref_ranker")[1]
    long, short = texts(corpus, "ontogum/dev")[::2], sentences(corpus)[::5]
    columns = [Counter[str](), Counter[str]()]
    for batch in minibatch(long, 4):
        columns[0].update(_stage_times(ranker, partial(list, nlp.pipe(batch))))
    for text in short:
        columns[1].update(_stage_times(ranker, partial(list, map(nlp, [text]))))
    for name in list(columns[0])[1:]:
        yield name, *(f"{100 * seconds[name] / seconds['base']:.1f}" for seconds in columns)


def _stage_times(ranker: Any, parse: Callable[[], list[Doc]]) -> dict[str, float]:
    seconds = {}

    def stage(name: str, work: Callable[..., Any], *arguments: object) -> Any:
        start = time.process_time()
        result = work(*arguments)
        seconds[name] = time.process_time() - start
        return result

    docs = stage("base", parse)
    analysis = stage("Reading the Docs", ranker.analyse, docs)
    stage("Constituency parser", lambda: analysis.forest)
    stage("Finding mentions", lambda: analysis.spans)
    stage("Attributes, names and speakers", lambda: analysis.mentions)
    if ranker.ranker.kernel:
        scores = stage("Tree kernel", analysis.anaphoricity, ranker.ranker.kernel)
        analysis.anaphoricity = lambda kernel: scores  # so that ranking does not repeat it
    prediction = stage("Ranking", ranker.rank, analysis, docs)
    stage("Writing the Docs", ranker.set_annotations, docs, prediction)
    return seconds


@figure(START)
def start_up(corpus: Path) -> Rows:
    def seconds(add: str) -> float:
        code = f"import spacy; nlp = spacy.load({BASE!r}); {add}; nlp({WARM_UP!r})"
        run = partial(subprocess.run, [sys.executable, "-c", code], check=True)
        return timed(run, time.perf_counter)

    seconds("pass")  # so that neither side waits for the disk to deliver spaCy
    base, ours = seconds("pass"), seconds("nlp.add_pipe('coref_ranker')")
    yield "In a new process", f"{base:.1f}", f"{ours:.1f}", f"{ours - base:.1f}"


@figure(GROWTH)
def growth(corpus: Path) -> Rows:
    nlp, inputs = pipeline(), texts(corpus, "ontogum/dev")
    parts, whole = ["\n\n".join(inputs[i::10]) for i in range(10)], ["\n\n".join(inputs)]
    ranker, ratios = nlp.remove_pipe("coref_ranker")[1], []
    docs: list[list[Doc]] = [[], []]
    for work in (
        lambda i: docs[i].extend(map(nlp, (parts, whole)[i])),
        lambda i: list(map(ranker, docs[i])),
    ):
        apart, together = (timed(partial(work, i)) for i in range(2))
        ratios.append(f"{together / apart:.2f}")
    yield "Time for one long Doc, over that for its ten parts", *ratios


@figure(GROWTH)
def shapes(corpus: Path) -> Rows:
    nlp = pipeline()
    ranker = nlp.remove_pipe("coref_ranker")[1]
    makers: dict[str, Callable[[int], str]] = {
        "a 5,000-token sentence": lambda n: "the dog saw her and " * (n // 5),
        "a list of 5,000 names": lambda n: ", ".join(f"Anna Hale{i}" for i in range(n)),
        "one name 10,000 times": lambda n: "Anna left. " * 2 * n,
        "5,000 tokens of nesting": lambda n: "the son of " * (n // 3) + "Anna left.",
    }
    for name, make in makers.items():
        base, ours = [], []
        for n in (500, 5000):
            doc = nlp.make_doc(make(n))
            for token in doc if "times" not in name else ():
                token.is_sent_start = token.i == 0
            base.append(timed(partial(nlp, doc)) / n)
            ours.append(timed(lambda doc=doc: ranker(doc)._.coref_resolved) / n)  # type: ignore[misc]
        ratios = (f"{large / small:.2f}" for small, large in (base, ours))
        yield f"Time per token of {name}, over that of a tenth of it", *ratios


@figure(GROWTH)
def processes(corpus: Path) -> Rows:
    inputs, gains = texts(corpus, "ontogum/dev", "ontogum/test"), []
    for nlp in (spacy.load(BASE), pipeline()):
        one, two = (
            timed(partial(drain, nlp, inputs, n_process=n, batch_size=4), time.perf_counter)
            for n in (1, 2)
        )
        gains.append(f"{one / two:.2f}")
    yield "Throughput with `n_process=2`, over that with one", *gains


def memory_row(name: str, base: float, ours: float) -> tuple[str, ...]:
    return name, *(f"{mebibytes:,.0f}" for mebibytes in (base, ours, ours - base))


@figure(MEMORY)
def long_doc(corpus: Path) -> Rows:
    nlp, tokens = spacy.load(BASE), 0
    parts = list(nlp.pipe(texts(corpus, "ontogum/dev"), batch_size=1))
    start, docs = resident(), []
    for part in cycle(parts):
        docs.append(part)
        if (tokens := tokens + len(part)) >= 120_000:
            break
    doc = Doc.from_docs(docs)  # parsed in parts, so that no freed heap hides ours
    held, ranker = resident(), nlp.add_pipe("coref_ranker")
    nlp(WARM_UP)
    loaded = resident()
    yield memory_row("The process with its models", start, start + loaded - held)
    added = peak(lambda: ranker(doc)) - loaded
    assert doc._.has_coref
    yield memory_row(
        "A parsed Doc of 120,000 tokens, at its peak", held - start, held - start + added
    )


@figure(MEMORY)
def stream(corpus: Path) -> Rows:
    inputs, rises = [text for text in sentences(corpus) if len(text) < 70], []
    for nlp in (spacy.load(BASE), pipeline()):
        levels = []
        # Each text has a word that no other has.
        numbered = (f"Zed{i} wrote: {text}" for i, text in enumerate(cycle(inputs)))
        for batch in minibatch(islice(numbered, 50_000), 250):
            with nlp.memory_zone():
                drain(nlp, batch)
            gc.collect(1)
            levels.append(resident())
        rises.append(max(levels[-50:]) - max(levels[50:100]))
    yield memory_row("Rise from the 25,000th to the 50,000th streamed Doc", *rises)


@figure(MEMORY)
def book(corpus: Path) -> Rows:
    nlp, chapters, words = pipeline(), [], 0
    for text in cycle(texts(corpus, "litbank/train", "ontogum/train")):
        chapters.append(text)
        if (words := words + len(text.split())) >= 500_000:
            break
    results = []

    def read_all() -> None:
        reading = spacy_coref_rank.read(nlp, "\n\n".join(chapters))
        results.extend([reading.clusters, reading.resolve().text, reading.entities, reading.quotes])

    most = peak(read_all)
    assert results and all(results)
    yield "The process on a 500,000-word book, at its peak", "", f"{most:,.0f}", ""


def write_row(page: Path, row: str) -> None:
    """Replace the page's row of the same name."""
    name = row[: row.index(" | ") + 2]
    lines = page.read_text(encoding="utf-8").splitlines()
    if not any(line.startswith(name) for line in lines):
        sys.exit(f"{page} has no row {name}")
    lines = [row if line.startswith(name) else line for line in lines]
    page.write_text("\n".join(lines) + "\n", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that the convert step wrote")
    parser.add_argument("figures", nargs="*", help=f"of {', '.join(FIGURES)}; by default all")
    parser.add_argument("--write", type=Path, help="a page whose rows to update: docs/speed.md")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.figures) - set(FIGURES):
        parser.error(f"there is no figure {', '.join(unknown)}; choose from {', '.join(FIGURES)}")
    if options.child:
        print(json.dumps(list(FIGURES[options.figures[0]][1](options.corpus))))
        return
    last_table = None
    for name in options.figures or FIGURES:
        if (table := FIGURES[name][0]) != last_table:
            print(f"\n| {table} | Instructions |\n|{' --- |' * (table.count('|') + 2)}")
            last_table = table
        command = [sys.executable, "-m", "benchmarks.speed", str(options.corpus), name, "--child"]
        for cells in json.loads(subprocess.check_output(command, env={**os.environ, **ONE_THREAD})):
            row = f"| {' | '.join(cells)} | {instruction_set()} |"
            print(row, flush=True)
            if options.write:
                write_row(options.write, row)


if __name__ == "__main__":
    main()
