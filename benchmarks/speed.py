"""Speed and memory beside the base pipeline: ``python benchmarks/speed.py corpus [FIGURE ...]``.

Each figure is measured in a new process, on one thread. Run nothing else meanwhile.
"""

import gc
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from importlib.util import find_spec
from itertools import cycle, islice
from pathlib import Path

import psutil
import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.util import minibatch

import spacy_coref_rank
from spacy_coref_rank.corpora.files import read_corpus

BASE = "en_core_web_sm"
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL", "NUMBA")}
WARM_UP = 'Nora Hale bought a lamp. "I like it," she said.'
Rows = Iterator[tuple[str, str, str, str]]  # the figure's name, base, ours, and the figure


def texts(corpus: Path, *names: str) -> list[str]:
    return [d.text for name in names for d in read_corpus(corpus / f"{name}.spacy")]


def sentences(corpus: Path) -> list[str]:
    return [
        d.text[d.words[words[0]][0] : d.words[words[-1]][1]]
        for d in read_corpus(corpus / "ontogum/train.spacy")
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


def side_by_side(name: str, nlp: Language, inputs: list[str], size: int) -> Rows:
    base, seconds = spacy.load(BASE), [0.0, 0.0]
    base(WARM_UP)
    for batch in minibatch(inputs, size):
        for i, each in enumerate((base, nlp)):
            seconds[i] += timed(partial(drain, each, batch))
    words = sum(len(text.split()) for text in inputs)
    theirs, ours = (f"{words / total:,.0f} words/s" for total in seconds)
    yield name, theirs, ours, f"{seconds[1] / seconds[0]:.2f}×"


def overhead(corpus: Path) -> Rows:
    yield from side_by_side("Documents", pipeline(), texts(corpus, "ontogum/dev"), 4)


def short(corpus: Path) -> Rows:
    inputs = sentences(corpus)[::5][:2000]
    yield from side_by_side("2,000 one-sentence texts", pipeline(), inputs, 250)
    yield from side_by_side("The same, one call each", pipeline(), inputs[:500], 1)


def accurate(corpus: Path) -> Rows:
    if find_spec("transformers"):
        nlp = pipeline(pretrained="accurate")
        yield from side_by_side("Documents, `accurate`", nlp, texts(corpus, "ontogum/dev"), 4)
    else:
        yield "Documents, `accurate`", "", "", "needs the extra"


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
        ratios.append(f"{together / apart:.2f}×")
    yield "One long Doc over its ten parts", ratios[0], ratios[1], ratios[1]


def long_doc(corpus: Path) -> Rows:
    base, docs, tokens = spacy.load(BASE), [], 0
    start = resident()
    for text in cycle(texts(corpus, "ontogum/train")):
        docs.append(base(text))
        if (tokens := tokens + len(docs[-1])) >= 120_000:
            break
    doc = Doc.from_docs(docs)  # parsed in parts, so that no freed heap hides ours
    held, ranker = resident() - start, base.add_pipe("coref_ranker")
    base(WARM_UP)
    loaded = resident()
    yield "Memory for our model and numba", "", "", f"+{loaded - start - held:.0f} MiB"
    added = peak(lambda: ranker(doc)) - loaded
    assert doc._.has_coref
    name = "Memory for a 120,000-token Doc"
    yield name, f"{held:.0f} MiB", f"{held + added:.0f} MiB", f"+{added:.0f} MiB"


def start_up(corpus: Path) -> Rows:
    with tempfile.TemporaryDirectory() as folder:
        package = Path(folder, "spacy_coref_rank")
        source = Path(spacy_coref_rank.__file__).parent
        shutil.copytree(source, package, ignore=shutil.ignore_patterns("__pycache__"))
        # A file in the way of each cache folder makes the copy read-only, even for root.
        for init in package.rglob("__init__.py"):
            init.with_name("__pycache__").touch()
        env = {**os.environ, "PYTHONPATH": folder, "XDG_CACHE_HOME": f"{folder}/cache"}
        env["PYTHONPYCACHEPREFIX"] = f"{folder}/bytecode"  # pip would have compiled it
        env.pop("PYTHONDONTWRITEBYTECODE", None)
        imports = "import spacy_coref_rank.pipeline.coref_ranker, scipy.linalg"
        subprocess.run([sys.executable, "-c", imports], env=env, cwd=folder, check=True)

        def seconds(add: str, env: dict[str, str] = env) -> float:
            code = f"import spacy; nlp = spacy.load({BASE!r}); {add}; nlp({WARM_UP!r})"
            command = [sys.executable, "-c", code]
            run = partial(subprocess.run, command, env=env, cwd=folder, check=True)
            return timed(run, time.perf_counter)

        base, add = min(seconds("pass") for _ in range(3)), "nlp.add_pipe('coref_ranker')"
        for name, ours in (
            ("First result, once after a read-only install", seconds(add)),
            ("First result after that", min(seconds(add) for _ in range(3))),
        ):
            yield name, f"{base:.1f} s", f"{ours:.1f} s", f"+{ours - base:.1f} s"


def processes(corpus: Path) -> Rows:
    inputs, gains = texts(corpus, "ontogum/train", "ontogum/dev", "ontogum/test") * 2, []
    for nlp in (spacy.load(BASE), pipeline()):
        one, two = (
            timed(partial(drain, nlp, inputs, n_process=n, batch_size=8), time.perf_counter)
            for n in (1, 2)
        )
        gains.append(f"{one / two:.2f}×")
    yield "Speed-up from `n_process=2`", gains[0], gains[1], gains[1]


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
        rises.append(f"{max(levels[-50:]) - max(levels[50:100]):+.0f} MiB")
    yield "Memory from the 25,000th to the 50,000th streamed Doc", rises[0], rises[1], rises[1]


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
        theirs, own = (f"{large / small:.2f}×" for small, large in (base, ours))
        yield f"Cost per token of {name}, over a tenth of it", theirs, own, own


def book(corpus: Path) -> Rows:
    nlp, chapters, words = pipeline(), [], 0
    for text in cycle(texts(corpus, "litbank/train", "ontogum/train")):
        chapters.append(text)
        if (words := words + len(text.split())) >= 500_000:
            break
    results = []
    most = peak(lambda: results.append(spacy_coref_rank.resolve_long(nlp, "\n\n".join(chapters))))
    assert results[0].clusters
    yield "Peak memory for a 500,000-word book", "refuses", f"{most:.0f} MiB", f"{most:.0f} MiB"


def stages(corpus: Path) -> Rows:
    nlp = pipeline()
    ranker = nlp.get_pipe("coref_ranker")
    seconds: dict[str, float] = {}
    for batch in minibatch(texts(corpus, "ontogum/dev"), 4):
        for name, spent in _stage_times(nlp, ranker, batch):
            seconds[name] = seconds.get(name, 0) + spent
    for name, spent in seconds.items():
        yield f"Share of time: {name}", "", "", f"{spent / sum(seconds.values()):.1%}"


def _stage_times(nlp: Language, ranker: object, batch: list[str]) -> Iterator[tuple[str, float]]:
    from spacy_coref_rank.pipeline.coref_ranker import CorefRanker, Ranking
    from spacy_coref_rank.ranking.decoder import decode

    assert isinstance(ranker, CorefRanker) and ranker.ranker.kernel
    last = time.process_time()

    def lap(name: str) -> tuple[str, float]:
        nonlocal last
        before, last = last, time.process_time()
        return name, last - before

    docs = list(nlp.pipe(batch, disable=["coref_ranker"]))
    yield lap("base pipeline")
    analysis = ranker.analyse(docs)
    yield lap("reading the Docs")
    for name, stage in (("parser", "forest"), ("finder", "spans"), ("attributes", "mentions")):
        getattr(analysis, stage)
        yield lap(name)
    scores = analysis.anaphoricity(ranker.ranker.kernel)
    yield lap("tree kernel")
    decisions = decode(ranker.ranker, analysis, anaphoricity=scores)
    yield lap("ranker")
    ranker.set_annotations(docs, Ranking(analysis, scores, decisions))
    yield lap("writing the Docs")


FIGURES = {
    figure.__name__: figure
    for figure in (
        *(overhead, short, accurate, growth, long_doc, start_up),
        *(processes, stream, shapes, book, stages),
    )
}


def main(corpus: str, *names: str) -> None:
    if unknown := set(names) - set(FIGURES):
        sys.exit(f"There is no figure {', '.join(unknown)}; choose from {', '.join(FIGURES)}.")
    if "COREF_BENCHMARK_CHILD" in os.environ:
        print(json.dumps(list(FIGURES[names[0]](Path(corpus)))))
        return
    pipeline()  # compiles, if this is the first run
    print("| Measure | Base pipeline | With coreference | Figure |\n| --- | --- | --- | --- |")
    env = {**os.environ, **ONE_THREAD, "COREF_BENCHMARK_CHILD": "1"}
    for name in names or FIGURES:
        output = subprocess.check_output([sys.executable, __file__, corpus, name], env=env)
        for row in json.loads(output):
            print("|", " | ".join(row), "|", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:] or ["corpus"])
