"""The long texts that we have labels for, and a pipeline that parses each of them only once."""

import hashlib
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc, DocBin

from spacy_coref_rank.core.errors import CorpusError
from spacy_coref_rank.core.files import write_file


def read_long(data: Path, record: Mapping[str, Any]) -> str:
    """Return the text of a record's ``file``, whose SHA-256 must start with its ``sha256``."""
    file = data / record["file"]
    content = file.read_bytes()
    if not hashlib.sha256(content).hexdigest().startswith(record["sha256"]):
        raise CorpusError(f"{file} is not the file that the labels were written for.")
    if "FreshWiki" not in file.parts:
        return content.decode()
    title, _, body = content.decode().partition("\n")  # the title has underscores for its spaces
    return f"{title.replace('_', ' ')}\n{body}"


@Language.factory("cached_parse")
def cached_parse(nlp: Language, name: str, folder: str) -> Callable[[Doc], Doc]:
    """Return a component that runs the pipeline's earlier ones, and keeps their Docs in files."""
    components = [component for _, component in nlp.pipeline]
    model = f"{nlp.meta['name']} {nlp.meta['version']}".encode()

    def parse(doc: Doc) -> Doc:
        tokens = doc.to_array(["ORTH", "SPACY", "NORM", "SENT_START"]).tobytes()
        file = Path(folder) / f"{hashlib.sha256(model + tokens).hexdigest()[:20]}.spacy"
        if not file.exists():
            for component in components:
                doc = component(doc)
            write_file(file, DocBin(docs=[doc]).to_bytes())
        return next(DocBin().from_disk(file).get_docs(nlp.vocab))

    return parse


def cached_pipeline(base: str, pretrained: str, cache: Path) -> Language:
    """Return the base pipeline with a ranker. Its parses are kept in the folder ``cache``."""
    cache.mkdir(parents=True, exist_ok=True)
    nlp = spacy.load(base)
    own = list(nlp.pipe_names)
    nlp.add_pipe("cached_parse", config={"folder": str(cache)})
    nlp.select_pipes(disable=own)
    nlp.add_pipe("coref_ranker", config={"pretrained": pretrained})
    return nlp
