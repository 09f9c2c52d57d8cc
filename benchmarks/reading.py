"""What the readers cost: ``python -m benchmarks.reading``.

Each source is read at a usual size and at ten times that. Growth is the cost of a character in the
large source over its cost in the small one, so 1 is linear. The share compares reading with
running the base pipeline over the prose that comes out. All times are CPU times of one run.

The last figure is the cost of ``read`` and ``resolve`` on a list of short pages, over their cost on
the same pages as one string.
"""

import argparse
import gc
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import spacy
from spacy.language import Language

from spacy_coref_rank import read
from spacy_coref_rank.pipeline import as_saved
from spacy_coref_rank.readers.formats import read_source
from workflow.tables import markdown

TIMES_LARGER = 10
PAGE, HOUR, LEVELS = 500_000, 900, 100  # the usual characters, cues and depth
PAGES = 1000
PARSED_PIECES = 3  # the base pipeline is timed on this many pieces of the prose
SPEAKERS = ("Mira Solberg", "Tom Varley", "Ines Duarte")
SAID = "I sent the new budget to Owen on Monday, and he said that it was fine."
PARAGRAPH = (
    "Hilda Marsh bought {a_boat} in the spring, and she painted it before the summer came. "
    "Her brother thought that the colour was {wrong}, but he helped her to carry it to the lake. "
    "They ran {code} to find a route, and sailed to the island, where their parents had a house."
)
HTML = (
    "<section class=part><h2 id=boats>Boats &amp; lakes</h2>\n<p>"
    + PARAGRAPH.format(
        a_boat='<a href="/boats">a boat</a>', wrong="<em>wrong</em>", code="<code>plan</code>"
    )
    + "</p>\n<ul><li>She kept the oars.<li>He kept the sail.</ul></section>\n"
)
MARKDOWN = (
    "## Boats & lakes\n\n"
    + PARAGRAPH.format(a_boat="[a boat](/boats)", wrong="*wrong*", code="`plan`")
    + "\n\n- She kept the oars.\n- He kept the sail.\n\n"
)
PLAIN = (
    PARAGRAPH.format(a_boat="a boat", wrong="wrong", code="a plan").replace(". ", ".\n") + "\n\n"
)


class Case(NamedTuple):
    name: str
    format: str
    usual: int
    source: Callable[[int], str]
    is_prose: bool = True


def repeated(unit: str, length: int) -> str:
    return unit * (length // len(unit))


def transcript(turn: str, turns: int) -> str:
    def clock(seconds: int) -> str:
        return time.strftime("%H:%M:%S", time.gmtime(seconds))

    return "".join(
        turn.format(n=n + 1, start=clock(4 * n), end=clock(4 * n + 4), name=SPEAKERS[n % 3])
        + "\n\n"
        for n in range(turns)
    )


def _hostile(format: str, unit: str) -> Case:
    return Case(f"`{unit}` repeated", format, PAGE // 50, partial(repeated, unit), is_prose=False)


CASES = [
    Case("5 MB of text", "text", PAGE, partial(repeated, PLAIN)),
    Case("a 5 MB page", "markdown", PAGE, partial(repeated, MARKDOWN)),
    Case("a 5 MB page", "html", PAGE, partial(repeated, HTML)),
    Case("10 hours", "text", HOUR, partial(transcript, "[{start}] {name}: " + SAID)),
    Case(
        "10 hours", "vtt", HOUR, partial(transcript, "{start}.000 --> {end}.000\n<v {name}>" + SAID)
    ),
    Case(
        "10 hours",
        "srt",
        HOUR,
        partial(transcript, "{n}\n{start},000 --> {end},000\n{name}: " + SAID),
    ),
    Case("1,000 levels", "html", LEVELS, lambda n: f"<div><b>{SAID}" * n + "</b></div>" * n),
    Case(
        "1,000 levels",
        "markdown",
        LEVELS,
        lambda n: "".join(">" * i + f"{SAID}\n" for i in range(n)),
        False,
    ),
    *(_hostile("text", unit) for unit in ("=", "(a)", "A: ", "1:1")),
    *(_hostile("markdown", unit) for unit in ("[a](", "*a ", "<a ")),
    *(_hostile("html", unit) for unit in ("<a ", "<!--", "<b></i>", "&a")),
]


def cost(work: Callable[[], object], repeats: int = 1) -> float:
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) / repeats


def row(nlp: Language, case: Case) -> list[str]:
    small, large = case.source(case.usual), case.source(TIMES_LARGER * case.usual)
    text = read_source(small, case.format)
    small_cost = cost(lambda: read_source(small, case.format), repeats=3) / len(small)
    large_cost = cost(lambda: read_source(large, case.format)) / len(large)
    share = ""
    if case.is_prose:
        pieces = [piece.text for piece in as_saved.pieces_of(text)[:PARSED_PIECES]]
        parsing = cost(lambda: list(nlp.pipe(pieces))) / sum(map(len, pieces)) * len(text.prose)
        share = f"{100 * small_cost * len(small) / parsing:.1f}%"
    return [case.name, case.format, f"{large_cost / small_cost:.1f}", share]


def cost_of_pages(nlp: Language) -> float:
    pages = [
        f"{SPEAKERS[n % 3]} bought {n} boats in May.\nShe sold them in June." for n in range(PAGES)
    ]
    joined = "\n\n".join(pages)
    read(nlp, joined).resolve()  # the first reading also fills the caches

    def resolving(source: str | list[str]) -> float:
        return cost(lambda: read(nlp, source).resolve())

    # In this order, a drift of the machine's speed falls on both alike.
    before, paged, after = resolving(joined), resolving(pages) + resolving(pages), resolving(joined)
    return paged / (before + after)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--base", default="en_core_web_sm")
    parser.add_argument("--pages-only", action="store_true")
    arguments = parser.parse_args()
    nlp = spacy.load(arguments.base)
    nlp(PLAIN)
    gc.freeze()  # else a collection that walks the pipeline would fall on some reader
    if not arguments.pages_only:
        print(markdown(["Source", "Format", "Growth", "Share"], (row(nlp, case) for case in CASES)))
    nlp.add_pipe("coref_ranker")
    print(f"{PAGES:,} pages cost {cost_of_pages(nlp):.2f} times their joined text.")


if __name__ == "__main__":
    main()
