"""Build the word tables from WordNet, first-name counts, gendered words, nicknames and vectors."""

import csv
import json
import re
from collections import Counter, defaultdict
from pathlib import Path
from typing import Any

import numpy as np
import spacy
from tqdm import tqdm

from spacy_coref_rank.core.arrays import Array
from spacy_coref_rank.core.errors import missing_extra
from spacy_coref_rank.core.weights import Part
from spacy_coref_rank.english.word_tables import ENTRY, FEMALE, MALE, SUPERSENSES
from spacy_coref_rank.readers.encoding import read_text

MIN_NAME_COUNT = 30
VECTOR_WIDTH = 48
_FEMALE_SHARES = [0.02, 0.1, 0.35, 0.65, 0.9, 0.98]

Entries = dict[str, dict[str, Any]]  # word to fields; a field that names a row holds the word


def _yaml(path: Path) -> dict[str, Any]:
    try:
        import yaml
    except ImportError as error:
        raise missing_extra("Building the word tables", "train") from error
    return yaml.load(read_text(path), getattr(yaml, "CSafeLoader", yaml.SafeLoader))


def _wordnet(folder: Path, entries: Entries) -> dict[str, Array]:
    synsets = {}
    for path in tqdm(sorted(folder.glob("noun.*.yaml")), desc="WordNet synsets", mininterval=2):
        for key, synset in _yaml(path).items():
            above = synset.get("hypernym") or synset.get("instance_hypernym") or [None]
            supersense = path.name.split(".")[1]
            if supersense == "Tops" and synset["members"][0] in SUPERSENSES:
                supersense = synset["members"][0]
            synsets[key] = (SUPERSENSES.index(supersense), above[0])
    number = {key: i for i, key in enumerate(synsets, 1)}
    for path in tqdm(sorted(folder.glob("entries-*.yaml")), desc="WordNet words", mininterval=2):
        for word, parts in _yaml(path).items():
            word, noun = str(word), parts.get("n") or parts.get("n-1")
            senses = [s["synset"] for s in noun["sense"] if s["synset"] in synsets] if noun else []
            if not senses or word.islower() and " " in word:
                continue
            entry = entries[word.lower()]
            if not word.islower():
                entry.setdefault("name_sense", number[senses[0]])
            if word.islower() or "sense" not in entry:
                entry.update(zip(("sense", "second_sense"), map(number.get, senses), strict=False))
                entry["may_be_person"] = any(
                    SUPERSENSES[synsets[s][0]] == "person" for s in senses[:3]
                )
            for form in noun.get("form", []):
                entries[str(form).lower()].setdefault("singular", word.lower())
    return {
        "supersense": np.array([0, *(s for s, _ in synsets.values())], np.int8),
        "hypernym": np.array([0, *(number.get(h, 0) for _, h in synsets.values())], np.int32),
    }


def _first_names(folder: Path, entries: Entries) -> Counter[str]:
    total: Counter[str] = Counter()
    female: Counter[str] = Counter()
    for path in sorted(folder.glob("yob*.txt")):
        for name, sex, births in csv.reader(read_text(path).split()):
            total[name.lower()] += int(births)
            female[name.lower()] += int(births) * (sex == "F")
    for name, count in total.items():
        if count >= MIN_NAME_COUNT:
            entries[name].update(
                female_share=1 + int(np.searchsorted(_FEMALE_SHARES, female[name] / count)),
                name_frequency=min(len(str(count)) - 1, 5),
            )
    return total


def _gendered_words(path: Path, entries: Entries) -> None:
    """Give each noun the gender of its first sense, and its counterpart of the other gender."""
    seen = set()
    for item in sorted(
        json.loads(read_text(path)), key=lambda i: i.get("wordnet_senseno", "")[-2:]
    ):
        word = item["word"].lower()
        if word not in seen and "_" not in word and item["gender"] in ("m", "f"):
            entries[word]["gender"] = MALE if item["gender"] == "m" else FEMALE
            for counterparts in item.get("gender_map", {}).values():
                entries[word]["opposite"] = counterparts[0]["word"].lower()
        seen.add(word)


def _nicknames(path: Path, entries: Entries, counts: Counter[str]) -> None:
    formal = defaultdict(list)
    for row in csv.DictReader(read_text(path).splitlines()):
        if row["name1"] in entries:
            formal[row["name2"]].append(row["name1"])
    for nickname, names in formal.items():
        names.sort(key=lambda name: -counts[name])
        entries[nickname].update(zip(("formal_1", "formal_2", "formal_3"), names, strict=False))


def _vectors(pipeline: str, entries: Entries) -> Array:
    """Return the pipeline's vectors after PCA, less the two axes that mostly encode frequency."""
    vocab = spacy.load(pipeline).vocab
    if min(vocab.vectors.shape) <= VECTOR_WIDTH + 2:
        return np.zeros((1, VECTOR_WIDTH), np.int8)
    table = np.asarray(vocab.vectors.data, np.float64)
    table -= table.mean(0)
    axes = np.linalg.eigh(table.T @ table)[1][:, ::-1][:, 2 : VECTOR_WIDTH + 2]
    reduced = table @ (axes * np.sign(axes.sum(0)))
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True) + 1e-9
    seen: set[str] = set()
    for key, row in vocab.vectors.key2row.items():  # the most frequent spelling comes first
        word = vocab.strings[key].lower()
        if (
            word not in seen
            and re.fullmatch(r"[a-z]+", word)
            and (word in entries or len(seen) < 40_000)
        ):
            seen.add(word)
            entries[word]["vector"] = row + 1
    return np.round(127 * np.vstack([np.zeros(VECTOR_WIDTH), reduced])).astype(np.int8)


def build_word_tables(folder: Path, vectors: str) -> Part:
    """Return the word tables, from the lexicons in ``folder`` and the pipeline ``vectors``."""
    entries: Entries = defaultdict(dict)
    arrays = _wordnet(folder / "english-wordnet", entries)
    counts = _first_names(folder / "ssa-names", entries)
    _gendered_words(folder / "gendered-words/gendered_words.json", entries)
    _nicknames(folder / "nicknames/names.csv", entries, counts)
    arrays["vectors"] = _vectors(vectors, entries)
    words = ["", *sorted(entries)]
    rows = {word: row for row, word in enumerate(words)}
    for field in ENTRY.names or ():
        values = (entries[word].get(field, 0) for word in words)
        column = np.array([rows.get(v, 0) if isinstance(v, str) else v for v in values], np.int32)
        arrays[field] = column.astype(np.min_scalar_type(column.max()))
    arrays["words"] = np.frombuffer("\n".join(words).encode(), np.uint8)
    return Part({}, arrays)
