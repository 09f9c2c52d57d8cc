"""Speed and memory beside the base pipeline: ``python -m benchmarks.speed corpus [FIGURE ...]``.

Each figure is measured in a new process, on one thread. Run nothing else meanwhile.
"""

import argparse
import gc
import json
import os
import statistics
import subprocess
import sys
import threading
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import cycle, islice
from pathlib import Path
from typing import Any, NamedTuple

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

MODELS = ("fast", "balanced", "accurate")
IN_WHEEL = MODELS[:2]
N_STREAMED = 20_000

# The tables' headings.
TIME = "Time over the base's | Base, words/s | `fast` | `balanced` | `accurate`"
STAGES = "Stage of `balanced` | Documents, % of base | One call a sentence, % of base"
START = "Time over the base's | Base, s | `fast` | `balanced`"
GROWTH = "Ratio | Base | `fast` | `balanced`"
MEMORY = "Memory, MiB | `fast` | `balanced`"


class Figure(NamedTuple):
    """A measurement. One of memory is run once for each model, and gives a column each time."""

    table: str
    measure: Callable[..., Rows]


FIGURES: dict[str, Figure] = {}


def figure(table: str) -> Callable[[Callable[..., Rows]], None]:
    return lambda measure: FIGURES.update({measure.__name__: Figure(table, measure)})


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


def pipeline(model: str | None) -> Language:
    """The base pipeline, with coreference if a model is named."""
    nlp = spacy.load(BASE)
    if model:
        nlp.add_pipe("coref_ranker", config={"pretrained": model})
    nlp(WARM_UP)
    return nlp


def ranker(model: str) -> Any:
    return pipeline(model).get_pipe("coref_ranker")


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


def side_by_side(name: str, inputs: list[str], size: int, run: Callable[..., None] = drain) -> Rows:
    """The base pipeline and the three models take turns on each ``size`` texts."""
    pipelines = [pipeline(model) for model in (None, *MODELS)]
    turns = [
        [timed(partial(run, nlp, batch)) for nlp in pipelines] for batch in minibatch(inputs, size)
    ]
    base, *ours = map(sum, zip(*turns, strict=True))
    words = sum(len(text.split()) for text in inputs)
    yield name, f"{words / base:,.0f}", *(f"{seconds / base:.2f}" for seconds in ours)


@figure(TIME)
def documents(corpus: Path) -> Rows:
    yield from side_by_side("Documents", texts(corpus, "ontogum/dev"), 3)


@figure(TIME)
def batched(corpus: Path) -> Rows:
    yield from side_by_side("Sentences, in batches", sentences(corpus)[::2], 100)


@figure(TIME)
def single(corpus: Path) -> Rows:
    yield from side_by_side("Sentences, one call each", sentences(corpus)[::3], 20, call_each)


@figure(STAGES)
def stages(corpus: Path) -> Rows:
    nlp, balanced = pipeline(None), ranker("balanced")
    long, short = texts(corpus, "ontogum/dev")[::2], sentences(corpus)[::5]
    columns = [Counter[str](), Counter[str]()]
    for batch in minibatch(long, 4):
        columns[0].update(_stage_times(balanced, partial(list, nlp.pipe(batch))))
    for text in short:
        columns[1].update(_stage_times(balanced, partial(list, map(nlp, [text]))))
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
    stage("Encoder", lambda: analysis.encoded)
    stage("Finding mentions", lambda: analysis.spans)
    stage("Attributes, names and speakers", lambda: analysis.mentions)
    stage("Scoring pairs", lambda: analysis.pair_scores)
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

    adds = [f"nlp.add_pipe('coref_ranker', config={{'pretrained': {m!r}}})" for m in IN_WHEEL]
    seconds("pass")  # so that nobody waits for the disk to deliver spaCy
    turns = [[seconds(add) for add in ("pass", *adds)] for _ in range(15)]
    base, *ours = map(statistics.median, zip(*turns, strict=True))
    yield "A new process's first result", f"{base:.1f}", *(f"{each / base:.2f}" for each in ours)


@figure(GROWTH)
def growth(corpus: Path) -> Rows:
    nlp, inputs = pipeline(None), texts(corpus, "ontogum/dev")
    steps = [nlp, *map(ranker, IN_WHEEL)]  # each annotates the Docs in place
    parts = [nlp.make_doc("\n\n".join(inputs[i::10])) for i in range(10)]
    whole = [nlp.make_doc("\n\n".join(inputs))]
    turns = [[timed(partial(list, map(step, docs))) for docs in (parts, whole)] for step in steps]
    ratios = (f"{together / apart:.2f}" for apart, together in turns)
    yield "Time for one long Doc, over that for its ten parts", *ratios


@figure(GROWTH)
def shapes(corpus: Path) -> Rows:
    nlp, rankers = pipeline(None), [ranker(model) for model in IN_WHEEL]
    makers: dict[str, Callable[[int], str]] = {
        "a 5,000-token sentence": lambda n: "the dog saw her and " * (n // 5),
        "a list of 5,000 names": lambda n: ", ".join(f"Anna Hale{i}" for i in range(n)),
        "one name 10,000 times": lambda n: "Anna left. " * 2 * n,
        "5,000 tokens of nesting": lambda n: "the son of " * (n // 3) + "Anna left.",
    }
    for name, make in makers.items():
        by_size = []
        for n in (500, 5000):
            doc = nlp.make_doc(make(n))
            for token in doc if "times" not in name else ():
                token.is_sent_start = token.i == 0
            steps = [partial(_resolved, each, doc) for each in rankers]
            by_size.append([timed(partial(nlp, doc)) / n, *(timed(step) / n for step in steps)])
        ratios = (f"{large / small:.2f}" for small, large in zip(*by_size, strict=True))
        yield f"Time per token of {name}, over that of a tenth of it", *ratios


def _resolved(component: Callable[[Doc], Doc], doc: Doc) -> str:
    return component(doc)._.coref_resolved


@figure(GROWTH)
def processes(corpus: Path) -> Rows:
    inputs, gains = texts(corpus, "ontogum/dev", "ontogum/test"), []
    for nlp in map(pipeline, (None, *IN_WHEEL)):
        one, two = (
            timed(partial(drain, nlp, inputs, n_process=n, batch_size=4), time.perf_counter)
            for n in (1, 2)
        )
        gains.append(f"{one / two:.2f}")
    yield "Throughput with `n_process=2`, over that with one", *gains


@figure(MEMORY)
def loaded(corpus: Path, model: str) -> Rows:
    nlp = pipeline(None)
    start = resident()
    nlp.add_pipe("coref_ranker", config={"pretrained": model})
    nlp(WARM_UP)
    yield "Added to the base pipeline's process", f"{resident() - start:,.0f}"


@figure(MEMORY)
def long_doc(corpus: Path, model: str) -> Rows:
    nlp, tokens = pipeline(model), 0
    component = nlp.remove_pipe("coref_ranker")[1]
    parts = list(nlp.pipe(texts(corpus, "ontogum/dev"), batch_size=1))
    docs = []
    for part in cycle(parts):
        docs.append(part)
        if (tokens := tokens + len(part)) >= 120_000:
            break
    doc = Doc.from_docs(docs)  # parsed in parts, so that no freed heap hides ours
    start = resident()
    added = peak(lambda: component(doc)) - start
    assert doc._.has_coref
    yield "Added for a parsed Doc of 120,000 tokens, at the peak", f"{added:,.0f}"


@figure(MEMORY)
def stream(corpus: Path, model: str) -> Rows:
    nlp, inputs = pipeline(model), [text for text in sentences(corpus) if len(text) < 70]
    # Each text has a word that no other has.
    numbered = (f"Zed{i} wrote: {text}" for i, text in enumerate(cycle(inputs)))
    levels = []
    for batch in minibatch(islice(numbered, N_STREAMED), 250):
        with nlp.memory_zone():
            drain(nlp, batch)
        gc.collect(1)
        levels.append(resident())
    quarter = len(levels) // 4
    rise = max(levels[-quarter:]) - max(levels[quarter : 2 * quarter])
    yield f"Rise over the second half of {N_STREAMED:,} streamed Docs", f"{rise:,.0f}"


@figure(MEMORY)
def book(corpus: Path, model: str) -> Rows:
    nlp, chapters, words = pipeline(model), [], 0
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
    yield "The whole process on a 500,000-word book, at the peak", f"{most:,.0f}"


def write_row(page: Path, row: str) -> None:
    """Replace the page's row of the same name."""
    name = row[: row.index(" | ") + 2]
    lines = page.read_text(encoding="utf-8").splitlines()
    if not any(line.startswith(name) for line in lines):
        sys.exit(f"{page} has no row {name}")
    lines = [row if line.startswith(name) else line for line in lines]
    page.write_text("\n".join(lines) + "\n", encoding="utf-8")


def measured(name: str, corpus: Path) -> list[list[str]]:
    """Return a figure's rows, from one new process or from one for each model."""

    def child(*model: str) -> list[list[str]]:
        command = [sys.executable, "-m", "benchmarks.speed", str(corpus), name, "--child", *model]
        return json.loads(subprocess.check_output(command, env={**os.environ, **ONE_THREAD}))

    if FIGURES[name].table != MEMORY:
        return child()
    rows = zip(*map(child, IN_WHEEL), strict=True)
    return [[row[0][0], *(cell for _, cell in row)] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that the convert step wrote")
    parser.add_argument("figures", nargs="*", help=f"of {', '.join(FIGURES)}; by default all")
    parser.add_argument("--write", type=Path, help="a page whose rows to update: docs/speed.md")
    parser.add_argument("--child", nargs="*", help=argparse.SUPPRESS)
    options = parser.parse_args()
    if unknown := set(options.figures) - set(FIGURES):
        parser.error(f"there is no figure {', '.join(unknown)}; choose from {', '.join(FIGURES)}")
    if options.child is not None:
        rows = FIGURES[options.figures[0]].measure(options.corpus, *options.child)
        print(json.dumps(list(rows)))
        return
    last_table = None
    for name in options.figures or FIGURES:
        if (table := FIGURES[name].table) != last_table:
            print(f"\n| {table} | Instructions |\n|{' --- |' * (table.count('|') + 2)}")
            last_table = table
        for cells in measured(name, options.corpus):
            row = f"| {' | '.join(cells)} | {instruction_set()} |"
            print(row, flush=True)
            if options.write:
                write_row(options.write, row)


if __name__ == "__main__":
    main()
