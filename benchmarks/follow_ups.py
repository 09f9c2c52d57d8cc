"""The cost of ``follow_up``, and what it does to small talk: ``python -m benchmarks.follow_ups``.

Run it with ``OMP_NUM_THREADS=1``. A language model wrote standalone_turns.txt, whose 200 turns need
no history. Nothing is trained or tuned on them.
"""

import argparse
import time
from collections.abc import Callable
from itertools import cycle, islice
from pathlib import Path
from statistics import median

import spacy
from spacy.language import Language

from spacy_coref_rank.chat.rewriting import follow_up

REPEATS = 15
# Exchanges of several kinds of application. The stand-alone turns follow each in rotation.
EXCHANGES = [
    ("Where is my parcel?", "Your parcel left our depot this morning and arrives tomorrow."),
    ("Tell me about the Garmin Forerunner 265.", "It is a running watch with a bright screen."),
    ("Who was Rosalind Franklin?", "She was a chemist who worked with Raymond Gosling on DNA."),
    ("What are Go channels?", "Channels are typed pipes between goroutines:\n\n```go\nc <- 1\n```"),
    ("What should I see in Vienna?", "I recommend the Belvedere, which has Klimt's paintings."),
    ("What is gout?", "Gout is a form of arthritis. Crystals of uric acid inflame the joints."),
    ("Who were the Medici?", "They were bankers who ruled Florence and paid Michelangelo."),
    ("I can't open my account page.", "Your session has expired. I have sent you a login link."),
]
DETAIL = "\n- **Point {0}:** Reviewers in Oslo compared the results with those of earlier years."


def chat(exchanges: list[tuple[str, str]], last: str) -> list[tuple[str, str]]:
    said = [
        pair for asked, answer in exchanges for pair in (("user", asked), ("assistant", answer))
    ]
    return [*said, ("user", last)]


def long_chat(n_exchanges: int, n_details: int) -> list[tuple[str, str]]:
    details = "\n" + "".join(map(DETAIL.format, range(n_details)))
    exchanges = list(islice(cycle(EXCHANGES), n_exchanges))[::-1]
    return chat([(asked, answer + details) for asked, answer in exchanges], "When will it be here?")


def milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return 1000 * median(times)


def speed(nlp: Language) -> None:
    """Print the time of one call, also as a ratio to parsing the shortest of these chats."""
    text = " ".join(content for _, content in long_chat(10, 10))
    base = milliseconds(lambda: nlp(text, disable=["coref_ranker"]))
    print(f"The base pipeline parses 20 messages, {len(text.split())} words, in {base:.0f} ms.")
    for n_exchanges, n_details in ((1, 0), (10, 10), (20, 10), (1000, 10), (20, 500)):
        messages = long_chat(n_exchanges, n_details)
        taken = milliseconds(lambda: follow_up(nlp, messages))  # noqa: B023
        words = len(messages[-2][1].split())
        print(
            f"{n_exchanges} exchanges, answers of {words} words: {taken:.0f} ms, {taken / base:.2f}"
        )


def standalone_turns(nlp: Language) -> None:
    """Print how many of the turns are changed, and the changes."""
    turns = Path(__file__).with_name("standalone_turns.txt").read_text("utf-8").splitlines()
    results = [follow_up(nlp, chat([pair], turn)) for turn, pair in zip(turns, cycle(EXCHANGES))]
    changed = [result.text for result in results if result.edits]
    print(f"Of {len(turns)} stand-alone turns, {len(changed)} are changed: {changed}")
    print(f"{sum(bool(result.unresolved) for result in results)} have an unresolved word.")
    print(f"{sum(bool(result.topic) for result in results)} get a topic.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pretrained", default="balanced")
    nlp = spacy.load("en_core_web_sm")
    nlp.add_pipe("coref_ranker", config={"pretrained": parser.parse_args().pretrained})
    standalone_turns(nlp)
    speed(nlp)


if __name__ == "__main__":
    main()
