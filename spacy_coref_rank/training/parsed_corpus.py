"""Training examples whose predicted side a base pipeline has parsed, with the parses cached."""

import hashlib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin
from spacy.training import Example
from spacy.vocab import Vocab
from tqdm import tqdm

from ..annotations import storage
from ..core.files import atomic
from ..corpora.docs import read_docs

GOLD_MENTIONS = "gold_mentions"

load_base = cache(spacy.load)


class ParsedCorpus:
    """Every document of ``paths``, once per base pipeline, or by the first alone if its path is
    in ``parsed_once``.

    ``gold`` lists what the predicted side is given: ``tokens`` (with sentences), ``trees``,
    ``speakers`` and ``mentions`` (as ``doc.spans["gold_mentions"]``).
    """

    def __init__(
        self,
        paths: Sequence[str],
        bases: Sequence[str],
        gold: Sequence[str] = (),
        cache: str | None = None,
        parsed_once: Sequence[str] = (),
    ) -> None:
        if unknown := set(gold) - {"tokens", "trees", "speakers", "mentions"}:
            raise ValueError(
                f"gold has {sorted(unknown)}; choose tokens, trees, speakers, mentions"
            )
        if {"trees", "mentions"} & set(gold) and "tokens" not in gold:
            raise ValueError("Gold trees and mentions need gold tokens: add 'tokens' to gold.")
        self.paths, self.bases, self.gold = [Path(path) for path in paths], bases, gold
        self.cache = Path(cache) if cache else None
        self.parsed_once = set(map(Path, parsed_once))
        self._examples: list[Example] | None = None

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if self._examples is None:
            self._examples = list(self._read(nlp.vocab))
        return iter(self._examples)

    def _read(self, vocab: Vocab) -> Iterator[Example]:
        for path in self.paths:
            references = [doc for doc in read_docs(path, vocab) if len(doc)]
            for base in dict.fromkeys(self.bases[:1] if path in self.parsed_once else self.bases):
                parses = self._parses(references, base, path).get_docs(vocab)
                for predicted, reference in zip(parses, references, strict=True):
                    self._give_gold(predicted, reference)
                    yield Example(predicted, reference)

    def _parses(self, references: list[Doc], base: str, path: Path) -> DocBin:
        tokens = "tokens" in self.gold
        digest = hashlib.sha256(f"{base} {_version(base)} {tokens}".encode())
        for doc in references:
            digest.update(doc.to_array(["ORTH", "SPACY", "SENT_START"]).tobytes())
        cached = self.cache and self.cache / f"{digest.hexdigest()[:20]}.spacy"
        if cached and cached.exists():
            return DocBin().from_disk(cached)
        nlp = load_base(base)
        inputs = (_bare(doc, nlp.vocab) if tokens else doc.text for doc in references)
        parses = DocBin(
            docs=tqdm(
                nlp.pipe(inputs, batch_size=16),
                total=len(references),
                desc=f"Parsing {path} with {base}",
                mininterval=2,
            )
        )
        if cached:
            with atomic(cached) as file:
                file.write(parses.to_bytes())
        return parses

    def _give_gold(self, predicted: Doc, reference: Doc) -> None:
        def copied(spans: list) -> list:
            return [predicted.char_span(s.start_char, s.end_char, label=s.label) for s in spans]

        if "trees" in self.gold:
            storage.put_group(
                predicted, storage.TREES, copied(storage.read_group(reference, storage.TREES))
            )
        if "mentions" in self.gold:
            mentions = [span for cluster in storage.read_clusters(reference) for span in cluster]
            predicted.spans[GOLD_MENTIONS] = copied(mentions)
        if "speakers" in self.gold:
            for turn in storage.read_speakers(reference):
                storage.write_speaker(predicted, *turn)


def _version(base: str) -> str:
    meta = Path(base) / "meta.json"
    return str(meta.stat().st_mtime_ns if meta.exists() else spacy.util.get_package_version(base))


def _bare(doc: Doc, vocab: Vocab) -> Doc:
    return Doc(
        vocab,
        words=[token.text for token in doc],
        spaces=[bool(token.whitespace_) for token in doc],
        sent_starts=[bool(token.is_sent_start) for token in doc],
    )
