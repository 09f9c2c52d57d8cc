"""WinoGrande (Sakaguchi et al. 2020), with a pronoun in the blank of each sentence."""

import json
import re
from collections.abc import Iterator
from pathlib import Path

from spacy_coref_rank.corpora.document import Document
from spacy_coref_rank.english.word_tables import WordTables
from spacy_coref_rank.readers.encoding import read_lines

# Only a blank that begins a clause is taken, since the pronoun's case is then known.
_SUBJECT = re.compile(
    r"(?:(?P<stop>[.!?] +)|, +|\b(?:because|so|since|as|but|and|although|though|when|while) +)"
    r"(?P<blank>(?:[Tt]he +)?_) +(?!\w+ing\b)(?P<verb>\w+)"
)
_MALE, _FEMALE = (1, 2), (6, 7)  # values of the word tables' ``female_share``


def read(path: Path, tables: WordTables) -> Iterator[Document]:
    """Yield the sentences whose two options take the same pronoun, marked as GAP's passages are."""
    for _, line in read_lines(path):
        record = json.loads(line)
        sentence, options = record["sentence"], [record["option1"], record["option2"]]
        if not (match := _SUBJECT.search(sentence)):
            continue
        pronouns = {_pronoun(option, match["blank"] != "_", tables) for option in options}
        start, end = match.span("blank")
        places = [
            [m.span() for m in re.finditer(rf"\b{re.escape(option)}\b", sentence[:start], re.I)]
            for option in options
        ]
        if len(pronouns) > 1 or not (pronoun := pronouns.pop()) or not all(places):
            continue
        if any(a < d and c < b for a, b in places[0] for c, d in places[1]):
            continue
        at = start, start + len(pronoun)
        places[int(record["answer"]) - 1].append(at)
        text = sentence[:start] + (pronoun.title() if match["stop"] else pronoun) + sentence[end:]
        yield Document(record["qID"], text, sorted(places), coverage="pairs", extra={"pronoun": at})


def _pronoun(option: str, has_article: bool, tables: WordTables) -> str | None:
    if has_article:
        return "they" if re.search(r"[^su]s$", option) else "it"
    if not option.istitle():
        return None
    share = tables.entry(tables.rows.get(option.lower(), 0)).female_share
    return "he" if share in _MALE else "she" if share in _FEMALE else None
